#include "base/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void put(struct json *json, const char *text) { json->write(json->destination, text, strlen(text)); }

static void write_to_file(void *file, const char *bytes, size_t length) { fwrite(bytes, 1, length, file); }

struct json json_to_file(FILE *file) {
  return (struct json){.write = write_to_file, .destination = file, .indented = true};
}

/* ---- Strings ---- */

static bool within(unsigned char byte, int low, int high) { return byte >= low && byte <= high; }

/* The length of the character at `at` if JSON takes it as it stands, or else 0. The ranges are those of the Unicode
 * standard's table of well-formed UTF-8. */
static size_t plain_length(const unsigned char *at) {
  if (within(at[0], ' ', '~')) return at[0] == '"' || at[0] == '\\' ? 0 : 1;
  if (!within(at[0], 0xc2, 0xf4)) return 0;
  int low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
  int high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
  if (!within(at[1], low, high)) return 0;
  if (at[0] < 0xe0) return 2;
  if (!within(at[2], 0x80, 0xbf)) return 0;
  if (at[0] < 0xf0) return 3;
  return within(at[3], 0x80, 0xbf) ? 4 : 0;
}

static void put_escaped(struct json *json, unsigned char byte) {
  char escape[8] = "\\n";
  if (byte == '"' || byte == '\\') escape[1] = (char)byte;
  else if (byte != '\n') snprintf(escape, sizeof escape, "\\u%04x", byte);
  put(json, escape);
}

static void put_quoted(struct json *json, const char *text) {
  put(json, "\"");
  for (const unsigned char *at = (const unsigned char *)text; *at;) {
    const unsigned char *start = at;
    while (plain_length(at)) at += plain_length(at);
    json->write(json->destination, (const char *)start, (size_t)(at - start));
    if (*at) put_escaped(json, *at++);
  }
  put(json, "\"");
}

/* ---- Structure ---- */

static void break_line(struct json *json) {
  if (!json->indented) return;
  put(json, "\n");
  for (int level = 0; level < json->depth; level++) put(json, "  ");
}

static void begin_value(struct json *json, const char *key) {
  if (json->has_items) put(json, ",");
  if (json->depth > 0) break_line(json);
  json->has_items = true;
  if (!key) return;
  put_quoted(json, key);
  put(json, json->indented ? ": " : ":");
}

static void begin_nest(struct json *json, const char *key, const char *bracket) {
  begin_value(json, key);
  put(json, bracket);
  json->depth++;
  json->has_items = false;
}

static void end_nest(struct json *json, const char *bracket) {
  json->depth--;
  if (json->has_items) break_line(json);
  json->has_items = true;
  put(json, bracket);
  if (json->depth == 0) break_line(json);
}

void json_begin_object(struct json *json, const char *key) { begin_nest(json, key, "{"); }
void json_end_object(struct json *json) { end_nest(json, "}"); }
void json_begin_array(struct json *json, const char *key) { begin_nest(json, key, "["); }
void json_end_array(struct json *json) { end_nest(json, "]"); }

/* ---- Values ---- */

static void put_value(struct json *json, const char *key, const char *spelling) {
  begin_value(json, key);
  put(json, spelling);
}

void json_string(struct json *json, const char *key, const char *text) {
  begin_value(json, key);
  if (text) put_quoted(json, text);
  else put(json, "null");
}

void json_strings(struct json *json, const char *key, const char *const *texts) {
  json_begin_array(json, key);
  for (; *texts; texts++) json_string(json, NULL, *texts);
  json_end_array(json);
}

void json_bool(struct json *json, const char *key, bool value) { put_value(json, key, value ? "true" : "false"); }

void json_count(struct json *json, const char *key, uint64_t value) {
  char digits[32];
  snprintf(digits, sizeof digits, "%" PRIu64, value);
  put_value(json, key, digits);
}

void json_fixed(struct json *json, const char *key, double value) {
  uint64_t thousandths = value > 0 ? (uint64_t)(value * 1e3) : 0;
  char digits[32];
  snprintf(digits, sizeof digits, "%" PRIu64 ".%03u", thousandths / 1000, (unsigned)(thousandths % 1000));
  put_value(json, key, digits);
}

void json_number(struct json *json, const char *key, double value) {
  char digits[32] = "null";
  if (isfinite(value)) snprintf(digits, sizeof digits, "%.6g", value);
  put_value(json, key, digits);
}

void json_members(struct json *json, const char *members) {
  if (*members) put_value(json, NULL, members);
}
