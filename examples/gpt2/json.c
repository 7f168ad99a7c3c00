#include "json.h"

#include "../example.h"

#include <ctype.h>

static _Noreturn void refuse(const struct json *json, const char *wanted) {
  QUIT(EXIT_FAILURE, "%s is damaged: its JSON lacks %s, %td bytes before its end", json->path, wanted,
       json->end - json->at);
}

static void skip_spaces(struct json *json) {
  while (json->at < json->end && isspace((unsigned char)*json->at)) json->at++;
}

bool json_take(struct json *json, char character) {
  skip_spaces(json);
  bool found = json->at < json->end && *json->at == character;
  json->at += found;
  return found;
}

void json_expect(struct json *json, char character) {
  if (!json_take(json, character)) refuse(json, (char[]){'\'', character, '\'', 0});
}

bool json_next(struct json *json, char closing) {
  json_take(json, ',');
  return !json_take(json, closing);
}

uint64_t json_count(struct json *json) {
  enum { MAX_DIGITS = 18 };
  skip_spaces(json);
  const char *start = json->at;
  uint64_t count = 0;
  while (json->at < json->end && isdigit((unsigned char)*json->at)) count = 10 * count + (uint64_t)(*json->at++ - '0');
  if (json->at == start || json->at - start > MAX_DIGITS) refuse(json, "a whole number");
  return count;
}

static unsigned char next_byte(struct json *json) {
  if (json->at == json->end) refuse(json, "the end of a string");
  return (unsigned char)*json->at++;
}

static uint32_t read_escape(struct json *json) {
  static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
  unsigned char letter = next_byte(json);
  const char *known = letter ? strchr(letters, letter) : NULL;
  if (letter != 'u') return known ? (uint32_t)meanings[known - letters] : letter;
  char digits[5] = "", *end;
  for (int i = 0; i < 4; i++) digits[i] = (char)next_byte(json);
  uint32_t point = (uint32_t)strtoul(digits, &end, 16);
  if (end != digits + 4) refuse(json, "four hex digits");
  return point;
}

static uint32_t read_utf8(struct json *json, unsigned char first) {
  int more = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
  uint32_t point = more ? first & (0x3fU >> more) : first;
  while (more--) point = point << 6 | (next_byte(json) & 0x3f);
  return point;
}

size_t json_string(struct json *json, uint32_t *out, size_t room) {
  json_expect(json, '"');
  size_t length = 0;
  for (unsigned char byte; (byte = next_byte(json)) != '"'; length++) {
    uint32_t point = byte == '\\' ? read_escape(json) : read_utf8(json, byte);
    if (length < room) out[length] = point;
  }
  return length;
}

void json_name(struct json *json, char out[NAME_BYTES]) {
  uint32_t points[NAME_BYTES] = {0};
  json_string(json, points, NAME_BYTES - 1);
  for (int i = 0; i < NAME_BYTES; i++)
    out[i] = (char)(!points[i] || (points[i] >= ' ' && points[i] <= '~') ? points[i] : '?');
}
