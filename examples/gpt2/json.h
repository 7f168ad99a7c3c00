/* Just enough of JSON to read a model's files. Whatever is wrong ends the program with a message. */
#ifndef GPT2_JSON_H
#define GPT2_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct json {
  const char *at, *end;
  const char *path; /* for messages */
};

/* Passes over that character, if it comes next. */
bool json_take(struct json *json, char character);
void json_expect(struct json *json, char character);

/* `while (json_next(json, '}'))` visits each member of an object whose '{' has been taken; ']' serves for arrays. */
bool json_next(struct json *json, char closing);

uint64_t json_count(struct json *json);

/* Reads a string as Unicode code points, keeps up to `room` of them, and gives their full number. */
size_t json_string(struct json *json, uint32_t *out, size_t room);

/* The same for a name in ASCII, which is cut to fit. */
enum { NAME_BYTES = 96 };
void json_name(struct json *json, char out[NAME_BYTES]);

#endif
