#include "core/module/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "binary/bundle_format.h"
#include "core/handle/desc.h"
#include "core/handle/intern.h"
#include "os/process.h"

#define DEFAULT_LIMIT_BYTES (512 * MIB)
enum { MAX_ENTRIES = 8192 }; /* every store lists them all */
enum { ABANDONED_AFTER_SECONDS = 3600 };

/* ---- Settings ---- */

/* NOT_FOUND if there is to be no cache. */
static kiln_status locate(const char *chosen, struct text *path) {
  const char *chooser = "the context";
  if (!chosen || !*chosen) {
    chooser = "KILN_CACHE_DIR";
    chosen = process_variable(chooser);
  }
  if (chosen && equal_in_any_case(chosen, "off")) return FAIL(KILN_ERROR_NOT_FOUND, "%s turns it off", chooser);
  if (chosen) text_puts(path, chosen);
  const char *problem = chosen ? NULL : process_cache_folder(path);
  if (problem) return FAIL(KILN_ERROR_NOT_FOUND, "%s, or KILN_CACHE_DIR", problem);
  return text_status(path);
}

static kiln_status read_limit(uint64_t *out) {
  *out = DEFAULT_LIMIT_BYTES;
  const char *setting = process_variable("KILN_CACHE_LIMIT");
  if (!setting) return KILN_OK;
  static const char *const units[] = {"", "K", "M", "G"};
  size_t digits = strspn(setting, "0123456789");
  for (size_t i = 0; digits > 0 && digits < 19 && i < COUNT_OF(units); i++)
    if (equal_in_any_case(setting + digits, units[i]) &&
        !__builtin_mul_overflow(strtoull(setting, NULL, 10), (uint64_t)1 << 10 * i, out))
      return KILN_OK;
  return FAIL(KILN_ERROR_INVALID_ARGUMENT, "KILN_CACHE_LIMIT is \"%s\"; write a size such as 500M or 2G", setting);
}

static kiln_status open_folder(const char *chosen, bool create, struct cache *out) {
  KILN_TRY(locate(chosen, &out->path));
  return private_folder_open(out->path.data, create, &out->folder);
}

bool cache_open(const char *chosen, struct cache *out) {
  ERROR_QUIET();
  return open_folder(chosen, true, out) == KILN_OK;
}

void cache_close(struct cache *cache) {
  private_folder_close(&cache->folder);
  text_free(&cache->path);
}

/* ---- The folder's contents. It may be shared with other files, which are never touched. ---- */

#define ENTRY_ENDING ".kiln-cache"

struct entry_name {
  char text[CACHE_KEY_DIGITS + sizeof ENTRY_ENDING];
};

static struct entry_name entry_name(const struct cache_key *key) {
  struct entry_name name;
  snprintf(name.text, sizeof name.text, "%s" ENTRY_ENDING, key->digits);
  return name;
}

struct survey {
  const struct private_folder *folder;
  double partial_lifetime_seconds;
  ARRAY(struct folder_file) entries;
  uint64_t bytes;
  struct arena names;
};

static kiln_status note_file(const struct folder_file *file, void *user) {
  struct survey *survey = user;
  if (strspn(file->name, "0123456789abcdef") != CACHE_KEY_DIGITS) return KILN_OK;
  const char *ending = file->name + CACHE_KEY_DIGITS;
  if (strncmp(ending, ENTRY_ENDING, strlen(ENTRY_ENDING)) != 0) return KILN_OK;
  if (strcmp(strrchr(ending, '.'), PARTIAL_ENDING) == 0 && file->age_seconds > survey->partial_lifetime_seconds)
    return private_folder_remove(survey->folder, file->name);
  if (strcmp(ending, ENTRY_ENDING) != 0) return KILN_OK;

  struct folder_file entry = *file;
  entry.name = arena_strdup(&survey->names, file->name);
  survey->bytes += file->bytes;
  return entry.name ? ARRAY_PUSH(survey->entries, entry) : FAIL_NO_MEMORY();
}

/* Lists the entries, and removes what killed writers left behind. */
static kiln_status survey_take(const struct cache *cache, double partial_lifetime_seconds, struct survey *out) {
  *out = (struct survey){.folder = &cache->folder, .partial_lifetime_seconds = partial_lifetime_seconds};
  return private_folder_visit(&cache->folder, note_file, out);
}

static void survey_free(struct survey *survey) {
  free(survey->entries.items);
  arena_free(&survey->names);
}

static int youngest_first(const void *a, const void *b) {
  double age_a = ((const struct folder_file *)a)->age_seconds, age_b = ((const struct folder_file *)b)->age_seconds;
  return (age_a > age_b) - (age_a < age_b);
}

static kiln_status shrink(struct survey *survey, uint64_t max_bytes, size_t max_entries) {
  if (!survey->entries.count) return KILN_OK;
  qsort(survey->entries.items, survey->entries.count, sizeof *survey->entries.items, youngest_first);
  for (size_t count = survey->entries.count; count > max_entries || survey->bytes > max_bytes; count--) {
    const struct folder_file *oldest = &survey->entries.items[count - 1];
    KILN_TRY(private_folder_remove(survey->folder, oldest->name));
    survey->bytes -= oldest->bytes;
  }
  return KILN_OK;
}

/* ---- Entries ---- */

bool cache_fetch(const struct cache *cache, const struct cache_key *key, struct binary *out) {
  ERROR_QUIET();
  struct entry_name name = entry_name(key);
  CLEANUP(text_free) struct text bytes = {0};
  CLEANUP(bundle_free) struct bundle entry = {0};
  if (private_folder_read(&cache->folder, name.text, BINARY_MAX_BYTES, &bytes) != KILN_OK ||
      bundle_decode(name.text, bytes.data, bytes.length, &entry) != KILN_OK)
    return false;
  if (!entry.key || strcmp(entry.key, key->digits) != 0 || entry.binaries.all.count != 1) return false;
  *out = entry.binaries.all.items[--entry.binaries.all.count];
  return true;
}

void cache_store(const struct cache *cache, const struct cache_key *key, struct binary *binary) {
  ERROR_QUIET();
  struct bundle entry = {.binaries = {.all = {.items = binary, .count = 1}}, .key = key->digits};
  CLEANUP(text_free) struct text bytes = {0};
  uint64_t limit;
  if (read_limit(&limit) != KILN_OK || bundle_encode(&entry, &bytes) != KILN_OK || bytes.length > limit) return;
  CLEANUP(survey_free) struct survey survey;
  if (survey_take(cache, ABANDONED_AFTER_SECONDS, &survey) == KILN_OK &&
      shrink(&survey, limit - bytes.length, MAX_ENTRIES - 1) == KILN_OK)
    private_folder_write(&cache->folder, entry_name(key).text, bytes.data, bytes.length);
}

/* ---- Showing and clearing ---- */

/* Permissions alone say nothing of a full disk or a quota. */
static kiln_status try_writing(const struct cache *cache) {
  static const char page[4096];
  struct cache_key key = {{0}};
  memset(key.digits, '0', CACHE_KEY_DIGITS);
  struct entry_name name = entry_name(&key);
  KILN_TRY(private_folder_write(&cache->folder, name.text, page, sizeof page));
  return private_folder_remove(&cache->folder, name.text);
}

static kiln_status examine(const char *chosen, struct cache *cache, kiln_cache_info *info) {
  kiln_status limit_status = read_limit(&info->limit_bytes);
  KILN_TRY(open_folder(chosen, true, cache));
  CLEANUP(survey_free) struct survey survey;
  KILN_TRY(survey_take(cache, ABANDONED_AFTER_SECONDS, &survey));
  info->entries = survey.entries.count;
  info->bytes = survey.bytes;
  KILN_TRY(limit_status);
  return try_writing(cache);
}

kiln_status kiln_cache_describe(const char *folder, kiln_cache_info *info) {
  ERROR_SCOPE();
  CLEANUP(cache_close) struct cache cache = {0};
  kiln_cache_info facts = {0};
  kiln_status status = examine(folder, &cache, &facts);
  if (status == KILN_ERROR_OUT_OF_MEMORY) return status;
  CLEANUP(text_free) struct text problem = {0};
  if (status != KILN_OK) {
    text_printf(&problem, "%s%s", error_reason(),
                status == KILN_ERROR_IO ? "; KILN_CACHE_DIR chooses another folder" : "");
    error_discard();
  }
  KILN_TRY(text_status(&problem));
  KILN_TRY(intern(problem.data, &facts.problem));
  KILN_TRY(intern(cache.path.data, &facts.folder));
  return INFO_WRITE(info, &facts);
}

kiln_status kiln_cache_clear(const char *folder) {
  ERROR_SCOPE();
  CLEANUP(cache_close) struct cache cache = {0};
  kiln_status status = open_folder(folder, false, &cache);
  if (status == KILN_ERROR_NOT_FOUND) {
    error_discard();
    return KILN_OK;
  }
  KILN_TRY(status);
  CLEANUP(survey_free) struct survey survey;
  KILN_TRY(survey_take(&cache, -ABANDONED_AFTER_SECONDS, &survey));
  return shrink(&survey, 0, 0);
}
