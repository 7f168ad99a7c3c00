/* kiln cache: shows or clears the cache of compiled modules. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "arguments.h"
#include "cache.h"
#include "table.h"

void print_cache(const kiln_cache_info *cache, int indent) {
  struct table table = {.align = "ll", .indent = indent};
  if (cache->folder) table_cells(&table, KILN_LIST("folder", cache->folder));
  if (!cache->problem || cache->entries) {
    table_cell(&table, "entries");
    table_cell(&table, "%" PRIu64 ", in %s of at most %s", cache->entries, format_bytes(cache->bytes).text,
               format_bytes(cache->limit_bytes).text);
  }
  if (cache->problem) table_cells(&table, KILN_LIST("not in use", cache->problem));
  table_print(&table);
}

void write_cache(struct json *json, const char *key, const kiln_cache_info *cache) {
  json_begin_object(json, key);
  json_string(json, "folder", cache->folder);
  json_string(json, "problem", cache->problem);
  json_count(json, "entries", cache->entries);
  json_count(json, "bytes", cache->bytes);
  json_count(json, "limit_bytes", cache->limit_bytes);
  json_end_object(json);
}

static int cache(const struct arguments *arguments) {
  const char *action = arguments->operand_count ? arguments->operands[0] : "show";
  bool clear = strcmp(action, "clear") == 0 || option_value(arguments, "--clear");
  if (strcmp(action, "clear") != 0 && strcmp(action, "show") != 0)
    return usage_error("unknown action '%s'; there are show and clear", action);
  if (arguments->operand_count > 1) return usage_error("unexpected argument '%s'", arguments->operands[1]);

  if (clear) TRY_KILN(kiln_cache_clear(NULL));
  kiln_cache_info info = {.struct_size = sizeof info};
  TRY_KILN(kiln_cache_describe(NULL, &info));
  struct json json = json_to_file(stdout);
  if (option_value(arguments, "--json")) write_cache(&json, NULL, &info);
  else print_cache(&info, 0);
  return EXIT_SUCCESS;
}

const struct command cache_command = {
    .name = "cache",
    .summary = "show or clear the cache of compiled kernels",
    .usage = "[show | clear] [--json]",
    .details = "Shows where compiled kernels are kept and how much room they take, or why none are being kept.\n"
               "'clear' first removes the entries, and no other file; programs may be running meanwhile.\n"
               "KILN_CACHE_DIR chooses the folder, or 'off'. KILN_CACHE_LIMIT caps its size, as in 2G.\n",
    .examples = "  kiln cache\n"
                "  kiln cache clear\n",
    .options = (const struct command_option[]){{.name = "--clear", .help = "the same as 'clear'"},
                                               {.name = "--json", .help = "print JSON"},
                                               {0}},
    .run = cache};
