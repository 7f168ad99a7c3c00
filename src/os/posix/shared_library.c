#include "os/shared_library.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"

void *shared_library_open(const char *path, const char **problem) {
  void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  *problem = library ? NULL : dlerror();
  return library;
}

any_function shared_library_symbol(void *library, const char *name) {
  union {
    void *object;
    any_function function;
  } address = {dlsym(library, name)};
  return address.function;
}

/* False if it doesn't fit. */
static PRINTF_LIKE(2) bool path_format(struct library_path *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(out->text, sizeof out->text, format, arguments);
  va_end(arguments);
  return length >= 0 && (size_t)length < sizeof out->text;
}

static bool find_in_folder(const char *folder, const char *const *names, struct library_path *out) {
  if (folder[0] != '/') return false;
  for (; *names; names++) {
    if (path_format(out, "%s/%s", folder, *names) && file_exists(out->text)) return true;
  }
  return false;
}

static bool find_in_matches(const char *pattern, const char *const *names, struct library_path *out) {
  if (pattern[0] != '/') return false;
  glob_t folders = {0};
  bool found = false;
  if (glob(pattern, 0, NULL, &folders) == 0) {
    for (size_t i = 0; i < folders.gl_pathc && !found; i++) found = find_in_folder(folders.gl_pathv[i], names, out);
  }
  globfree(&folders);
  return found;
}

/* The folder's own name is no pattern, whatever it holds. */
static bool make_pattern(struct library_path *out, const char *folder, size_t folder_length, const char *below) {
  size_t length = 0;
  if (2 * folder_length + strlen(below) + 2 > sizeof out->text) return false;
  for (size_t i = 0; i < folder_length; i++) {
    if (strchr("*?[\\", folder[i])) out->text[length++] = '\\';
    out->text[length++] = folder[i];
  }
  snprintf(out->text + length, sizeof out->text - length, "%s%s", *below && length ? "/" : "", below);
  return true;
}

bool shared_library_find_in(const char *folders, const char *below, const char *const *names,
                            struct library_path *out) {
  while (folders && *folders) {
    size_t length = strcspn(folders, ":");
    struct library_path pattern;
    if (make_pattern(&pattern, folders, length, below) && find_in_matches(pattern.text, names, out)) return true;
    folders += length + (folders[length] == ':');
  }
  return false;
}

static bool find_in_parent(struct library_path *file, const char *const *names, struct library_path *out) {
  char *slash = strrchr(file->text, '/');
  if (slash) *slash = 0;
  return slash && find_in_folder(file->text, names, out);
}

bool shared_library_find_beside(const char *path, const char *const *names, struct library_path *out) {
  struct library_path file;
  if (path_format(&file, "%s", path) && find_in_parent(&file, names, out)) return true;
  return realpath(path, file.text) && find_in_parent(&file, names, out);
}

static bool make_absolute(const char *path, struct library_path *out) {
  return path[0] == '/' ? path_format(out, "%s", path) : realpath(path, out->text) != NULL;
}

static bool path_of(void *library, struct library_path *out) {
  struct link_map *facts;
  return library && dlinfo(library, RTLD_DI_LINKMAP, &facts) == 0 && make_absolute(facts->l_name, out);
}

bool shared_library_find(const char *const *names, struct library_path *out) {
  for (const char *const *name = names; *name; name++)
    if (path_of(dlopen(*name, RTLD_LAZY | RTLD_NOLOAD), out)) return true;
  for (const char *const *name = names; *name; name++) {
    const char *problem;
    if (path_of(shared_library_open(*name, &problem), out)) return true;
    if (problem && name == names) snprintf(out->problem, sizeof out->problem, "%s", problem);
  }
  return false;
}

bool shared_library_find_named(const char *path_or_name, struct library_path *out) {
  if (!strchr(path_or_name, '/')) return shared_library_find((const char *const[]){path_or_name, NULL}, out);
  return file_exists(path_or_name) && make_absolute(path_or_name, out);
}

bool shared_library_find_provider(const char *symbol, struct library_path *out) {
  void *address = dlsym(RTLD_DEFAULT, symbol);
  Dl_info provider;
  if (!address || !dladdr(address, &provider) || !strstr(provider.dli_fname, ".so")) return false;
  return make_absolute(provider.dli_fname, out);
}
