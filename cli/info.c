/* kiln info: what this machine has, and what to do about what it lacks. */
#include "arguments.h"
#include "base/json.h"
#include "cache.h"
#include "table.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct {
  uint64_t bit;
  const char *name;
} features[] = {{KILN_FEATURE_MANAGED_MEMORY, "managed_memory"},
                {KILN_FEATURE_HOST_BUFFER_ARGUMENTS, "host_buffer_arguments"},
                {KILN_FEATURE_CUDA_SOURCE, "cuda_source"},
                {KILN_FEATURE_COOPERATIVE_LAUNCH, "cooperative_launch"},
                {KILN_FEATURE_STREAM_PRIORITY, "stream_priority"},
                {KILN_FEATURE_MODULE_GLOBALS, "module_globals"},
                {KILN_FEATURE_OCCUPANCY, "occupancy"},
                {KILN_FEATURE_CACHE_PREFERENCE, "cache_preference"},
                {KILN_FEATURE_EARLY_LAUNCH, "early_launch"},
                {KILN_FEATURE_LINKING, "linking"},
                {KILN_FEATURE_IMAGES, "images"}};

static struct figure format_version(kiln_version version) {
  struct figure figure;
  snprintf(figure.text, sizeof figure.text, version.patch ? "%u.%u.%u" : "%u.%u", version.major, version.minor,
           version.patch);
  return figure;
}

/* These two give NULL if there is no version to tell, and else a text inside `room`. */
static const char *driver_version(const kiln_device *device, struct figure *room) {
  kiln_version version;
  if (kiln_driver_version(device, &version) != KILN_OK) return NULL;
  *room = format_version(version);
  return room->text;
}

static const char *compiler_version(const kiln_backend *backend, struct figure *room) {
  kiln_version version;
  if (!backend->compiler || kiln_toolkit_version(&version) != KILN_OK) return NULL;
  *room = format_version(version);
  return room->text;
}

static const kiln_device *default_device(void) {
  const kiln_device *device;
  return kiln_device_find(NULL, &device) == KILN_OK ? device : NULL;
}

/* ---- For people ---- */

static void add_fact(struct table *table, const char *name, const char *text) {
  if (text) table_cells(table, KILN_LIST(name, text));
}

static void add_features(struct table *table, const kiln_device *device) {
  enum { PER_LINE = 4 };
  char text[COUNT_OF(features) * 32] = "none";
  size_t length = 0, count = 0;
  for (size_t i = 0; i < COUNT_OF(features); i++) {
    if (!(device->features & features[i].bit)) continue;
    const char *separator = count == 0 ? "" : count % PER_LINE ? ", " : ",\n";
    length += snprintf(text + length, sizeof text - length, "%s%s", separator, features[i].name);
    count++;
  }
  add_fact(table, "features", text);
}

static void print_device(const kiln_device *device, bool is_default) {
  printf("\n%s: %s (%s%s)\n", device->id, device->name, device->kind, is_default ? ", the default" : "");
  struct table table = {.align = "ll", .indent = 2};
  add_fact(&table, "platform", device->platform->name);
  table_cell(&table, "version");
  table_cell(&table, "%s %u.%u", strcmp(device->platform->backend, "cuda") ? "OpenCL" : "compute capability",
             device->major, device->minor);
  add_fact(&table, "driver", driver_version(device, &(struct figure){0}));
  table_cell(&table, "memory");
  table_cell(&table, "%s, up to %s in one buffer", format_bytes(device->memory_bytes).text,
             format_bytes(device->max_buffer_bytes).text);
  table_cell(&table, "compute units");
  table_cell(&table, "%u, with warps of %u", device->compute_units, device->warp_size);
  table_cell(&table, "blocks");
  table_cell(&table, "up to %u threads and %s of shared memory", device->max_block_threads,
             format_bytes(device->max_shared_bytes).text);
  add_features(&table, device);
  table_print(&table);
}

static void print_backend(const kiln_backend *backend) {
  printf("\nBack end %s\n", backend->name);
  struct table table = {.align = "ll", .indent = 2};
  add_fact(&table, "driver", backend->library);
  add_fact(&table, "no device", backend->problem);
  for (size_t i = 0; i < kiln_platform_count(); i++) {
    const kiln_platform *platform = kiln_platform_at(i);
    if (strcmp(platform->backend, backend->name) != 0) continue;
    table_cell(&table, "platform");
    table_cell(&table, "%s, by %s\n%s", platform->name, platform->vendor, platform->version);
  }
  add_fact(&table, "compiler", backend->compiler);
  add_fact(&table, "compiler version", compiler_version(backend, &(struct figure){0}));
  add_fact(&table, "no compiler", backend->compiler_problem);
  table_print(&table);
}

static void print_report(const kiln_cache_info *cache) {
  printf("Kiln %s\n", format_library_version().text);
  const kiln_device *chosen = default_device();
  if (kiln_device_count() == 0) puts("\nNo device was found; each back end below says why.");
  else if (!chosen) printf("\nThere is no default device: %s\n", kiln_error_message());
  for (size_t i = 0; i < kiln_device_count(); i++) print_device(kiln_device_at(i), kiln_device_at(i) == chosen);
  for (size_t i = 0; i < kiln_backend_count(); i++) print_backend(kiln_backend_at(i));
  puts("\nKernel cache");
  print_cache(cache, 2);
}

/* ---- For programs ---- */

static void write_device(struct json *json, const kiln_device *device) {
  char uuid[2 * sizeof device->uuid + 1];
  for (size_t i = 0; i < sizeof device->uuid; i++) snprintf(uuid + 2 * i, 3, "%02x", device->uuid[i]);
  json_begin_object(json, NULL);
  json_string(json, "id", device->id);
  json_string(json, "name", device->name);
  json_string(json, "kind", device->kind);
  json_string(json, "backend", device->platform->backend);
  json_string(json, "platform", device->platform->name);
  json_string(json, "uuid", uuid[strspn(uuid, "0")] ? uuid : NULL);
  json_string(json, "driver_version", driver_version(device, &(struct figure){0}));
  json_count(json, "major", device->major);
  json_count(json, "minor", device->minor);
  json_count(json, "memory_bytes", device->memory_bytes);
  json_count(json, "max_buffer_bytes", device->max_buffer_bytes);
  json_count(json, "max_shared_bytes", device->max_shared_bytes);
  json_count(json, "compute_units", device->compute_units);
  json_count(json, "max_block_threads", device->max_block_threads);
  json_count(json, "warp_size", device->warp_size);
  json_count(json, "offset_alignment", device->offset_alignment);
  json_begin_array(json, "features");
  for (size_t i = 0; i < COUNT_OF(features); i++)
    if (device->features & features[i].bit) json_string(json, NULL, features[i].name);
  json_end_array(json);
  json_strings(json, "extensions", device->extensions);
  json_end_object(json);
}

static void write_platform(struct json *json, const kiln_platform *platform) {
  json_begin_object(json, NULL);
  json_string(json, "backend", platform->backend);
  json_string(json, "name", platform->name);
  json_string(json, "vendor", platform->vendor);
  json_string(json, "version", platform->version);
  json_string(json, "profile", platform->profile);
  json_strings(json, "extensions", platform->extensions);
  json_end_object(json);
}

static void write_backend(struct json *json, const kiln_backend *backend) {
  json_begin_object(json, NULL);
  json_string(json, "name", backend->name);
  json_string(json, "library", backend->library);
  json_string(json, "problem", backend->problem);
  json_string(json, "compiler", backend->compiler);
  json_string(json, "compiler_version", compiler_version(backend, &(struct figure){0}));
  json_string(json, "compiler_problem", backend->compiler_problem);
  json_end_object(json);
}

static void write_report(const kiln_cache_info *cache) {
  struct json json = json_to_file(stdout);
  const kiln_device *chosen = default_device();
  json_begin_object(&json, NULL);
  json_string(&json, "version", format_library_version().text);
  json_string(&json, "default_device", chosen ? chosen->id : NULL);
  json_begin_array(&json, "devices");
  for (size_t i = 0; i < kiln_device_count(); i++) write_device(&json, kiln_device_at(i));
  json_end_array(&json);
  json_begin_array(&json, "platforms");
  for (size_t i = 0; i < kiln_platform_count(); i++) write_platform(&json, kiln_platform_at(i));
  json_end_array(&json);
  json_begin_array(&json, "backends");
  for (size_t i = 0; i < kiln_backend_count(); i++) write_backend(&json, kiln_backend_at(i));
  json_end_array(&json);
  write_cache(&json, "cache", cache);
  json_end_object(&json);
}

static int info(const struct arguments *arguments) {
  if (arguments->operand_count > 0) return usage_error("unexpected argument '%s'", arguments->operands[0]);
  kiln_cache_info cache = {.struct_size = sizeof cache};
  TRY_KILN(kiln_cache_describe(NULL, &cache));
  if (option_value(arguments, "--json")) write_report(&cache);
  else print_report(&cache);
  return EXIT_SUCCESS;
}

const struct command info_command = {
    .name = "info",
    .summary = "list the devices, drivers and compilers of this machine",
    .usage = "[--json]",
    .details = "Lists the devices, the drivers and compilers behind them, and the state of the kernel cache.\n"
               "For a back end with no device it says what was tried and what to install, and still exits 0.\n",
    .examples = "  kiln info\n"
                "  kiln info --json | jq -r \".devices[].id\"\n",
    .options = (const struct command_option[]){{.name = "--json", .help = "print JSON, with the extensions too"}, {0}},
    .run = info};
