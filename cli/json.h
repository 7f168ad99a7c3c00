/* Indented JSON on standard output. `key` is NULL for the outermost value and for the items of an array. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>

/* `struct json json = {0};` */
struct json {
  int depth;
  bool has_items; /* the innermost object or array */
};

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* NULL becomes null. A byte that is not part of valid UTF-8 is read as Latin-1, so the result is always valid. */
void json_string(struct json *json, const char *key, const char *text);

/* An array of the strings in a NULL-terminated list. */
void json_strings(struct json *json, const char *key, const char *const *texts);

void json_count(struct json *json, const char *key, uint64_t value);
void json_number(struct json *json, const char *key, double value); /* null unless finite */
void json_bool(struct json *json, const char *key, bool value);

#endif
