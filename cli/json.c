#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* The length of the UTF-8 sequence of several bytes at `text`; 0 if it is cut, overlong, a surrogate or too high. */
static int sequence_bytes(const unsigned char *text) {
  static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (text[0] < 0xC0 || text[0] > 0xF7) return 0;
  int bytes = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
  uint32_t point = text[0] & (0x7F >> bytes);
  for (int i = 1; i < bytes; i++) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    point = point << 6 | (text[i] & 0x3F);
  }
  return point >= lowest[bytes] && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF) ? bytes : 0;
}

static void print_quoted(const char *text) {
  putchar('"');
  for (const unsigned char *at = (const unsigned char *)text; *at;) {
    int bytes = sequence_bytes(at);
    if (bytes) fwrite(at, 1, bytes, stdout);
    else if (*at == '"' || *at == '\\') printf("\\%c", *at);
    else if (*at == '\n') fputs("\\n", stdout);
    else if (*at < ' ' || *at > '~') printf("\\u%04x", *at);
    else putchar(*at);
    at += bytes ? bytes : 1;
  }
  putchar('"');
}

static void begin_value(struct json *json, const char *key) {
  if (json->depth > 0) printf("%s\n%*s", json->has_items ? "," : "", 2 * json->depth, "");
  json->has_items = true;
  if (!key) return;
  print_quoted(key);
  fputs(": ", stdout);
}

static void begin_nest(struct json *json, const char *key, char bracket) {
  begin_value(json, key);
  putchar(bracket);
  json->depth++;
  json->has_items = false;
}

static void end_nest(struct json *json, char bracket) {
  json->depth--;
  if (json->has_items) printf("\n%*s", 2 * json->depth, "");
  json->has_items = true;
  putchar(bracket);
  if (json->depth == 0) putchar('\n');
}

void json_begin_object(struct json *json, const char *key) { begin_nest(json, key, '{'); }
void json_end_object(struct json *json) { end_nest(json, '}'); }
void json_begin_array(struct json *json, const char *key) { begin_nest(json, key, '['); }
void json_end_array(struct json *json) { end_nest(json, ']'); }

void json_string(struct json *json, const char *key, const char *text) {
  begin_value(json, key);
  if (text) print_quoted(text);
  else fputs("null", stdout);
}

void json_strings(struct json *json, const char *key, const char *const *texts) {
  json_begin_array(json, key);
  for (; *texts; texts++) json_string(json, NULL, *texts);
  json_end_array(json);
}

void json_count(struct json *json, const char *key, uint64_t value) {
  begin_value(json, key);
  printf("%" PRIu64, value);
}

void json_number(struct json *json, const char *key, double value) {
  begin_value(json, key);
  if (isfinite(value)) printf("%.6g", value);
  else fputs("null", stdout);
}

void json_bool(struct json *json, const char *key, bool value) {
  begin_value(json, key);
  fputs(value ? "true" : "false", stdout);
}
