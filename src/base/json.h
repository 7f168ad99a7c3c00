/* Writes JSON. This is compiled into the kiln command too, so it uses nothing else of the library.
 * `key` is NULL for the outermost value and for the items of an array. */
#ifndef KILN_BASE_JSON_H
#define KILN_BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Set `write` and `destination`, and leave the rest zero for output on one line. */
struct json {
  void (*write)(void *destination, const char *bytes, size_t length);
  void *destination;
  bool indented;
  int depth;
  bool has_items; /* the innermost object or array */
};

/* Indented, for people to read as well. */
struct json json_to_file(FILE *file);

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* NULL becomes null. A byte that is no part of valid UTF-8 is read as Latin-1, so the result is always valid. */
void json_string(struct json *json, const char *key, const char *text);

/* An array of the strings in a NULL-terminated list. */
void json_strings(struct json *json, const char *key, const char *const *texts);

void json_bool(struct json *json, const char *key, bool value);
void json_count(struct json *json, const char *key, uint64_t value);

/* With three decimals, in any locale. A negative value becomes 0. */
void json_fixed(struct json *json, const char *key, double value);

/* With six digits, or null unless finite. It follows the locale, so only a program that sets none can use it. */
void json_number(struct json *json, const char *key, double value);

/* Adds members that another writer has written outside any object. They may be "". */
void json_members(struct json *json, const char *members);

#endif
