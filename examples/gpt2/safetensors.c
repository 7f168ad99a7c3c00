#include "safetensors.h"

#include <stdlib.h>
#include <string.h>

static enum stored_type read_type(struct json *json) {
  static const char *const names[] = {[STORED_F32] = "F32", [STORED_F16] = "F16", [STORED_BF16] = "BF16"};
  char name[NAME_BYTES];
  json_name(json, name);
  enum stored_type type = STORED_F32;
  while (type < STORED_OTHER && strcmp(name, names[type]) != 0) type++;
  return type;
}

/* Keeps the first two numbers of an array, and gives how many it has. */
static uint64_t read_pair(struct json *json, uint64_t out[2]) {
  uint64_t count = 0;
  for (json_expect(json, '['); json_next(json, ']'); count++) {
    uint64_t number = json_count(json);
    if (count < 2) out[count] = number;
  }
  return count;
}

/* Reads an entry of the header, whose other kind is the metadata: strings, which are passed over. */
static struct tensor read_entry(struct json *json, struct mapping data) {
  char name[NAME_BYTES], key[NAME_BYTES];
  json_name(json, name);
  json_expect(json, ':');
  bool is_tensor = strcmp(name, "__metadata__") != 0;
  struct tensor tensor = {.type = STORED_OTHER};
  uint64_t range[2] = {0};
  for (json_expect(json, '{'); json_next(json, '}');) {
    json_name(json, key);
    json_expect(json, ':');
    if (is_tensor && !strcmp(key, "dtype")) tensor.type = read_type(json);
    else if (is_tensor && !strcmp(key, "shape")) tensor.dimensions = read_pair(json, tensor.shape);
    else if (is_tensor && !strcmp(key, "data_offsets")) read_pair(json, range);
    else json_string(json, NULL, 0);
  }
  if (range[0] > range[1] || range[1] > data.length)
    QUIT(EXIT_FAILURE, "%s is cut short: it ends before the tensor %s does", json->path, name);
  tensor.data = data.data + range[0];
  tensor.bytes = range[1] - range[0];

  static const char prefix[] = "transformer.";
  size_t skipped = strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
  memcpy(tensor.name, name + skipped, NAME_BYTES - skipped);
  return tensor;
}

struct safetensors safetensors_open(const char *path) {
  struct safetensors file = {path, map_file(path), NULL, 0};
  const char *start = file.content.data, *end = start + file.content.length;
  uint64_t header_bytes;
  if (file.content.length <= sizeof header_bytes || start[sizeof header_bytes] != '{')
    QUIT(EXIT_FAILURE, "%s is no safetensors file; a clone without Git LFS holds only a note in its place", path);
  memcpy(&header_bytes, start, sizeof header_bytes);
  start += sizeof header_bytes;
  if (header_bytes > (uint64_t)(end - start)) QUIT(EXIT_FAILURE, "%s is cut short: it ends within its header", path);

  struct json json = {start, start + header_bytes, path};
  struct mapping data = {start + header_bytes, (size_t)(end - json.end)};
  size_t most_entries = 0;
  for (const char *at = json.at; at < json.end; at++) most_entries += *at == '{';
  file.tensors = allocate(most_entries, sizeof *file.tensors);
  for (json_expect(&json, '{'); json_next(&json, '}');) file.tensors[file.count++] = read_entry(&json, data);
  return file;
}

void safetensors_close(struct safetensors *file) {
  free(file->tensors);
  unmap_file(file->content);
}

const struct tensor *safetensors_find(const struct safetensors *file, const char *name) {
  for (size_t i = 0; i < file->count; i++)
    if (!strcmp(file->tensors[i].name, name)) return &file->tensors[i];
  return NULL;
}
