#include "base/json.h"

static bool within(unsigned char byte, int low, int high) { return byte >= low && byte <= high; }

/* The table of well-formed sequences in the Unicode standard. 0 for ASCII too. */
static size_t utf8_length(const unsigned char *at) {
  if (!within(at[0], 0xc2, 0xf4)) return 0;
  int low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
  int high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
  if (!within(at[1], low, high)) return 0;
  if (at[0] < 0xe0) return 2;
  if (!within(at[2], 0x80, 0xbf)) return 0;
  if (at[0] < 0xf0) return 3;
  return within(at[3], 0x80, 0xbf) ? 4 : 0;
}

void json_quote(struct text *out, const char *string) {
  text_putc(out, '"');
  for (const unsigned char *at = (const unsigned char *)string; *at;) {
    size_t length = 0;
    while (within(at[length], ' ', '~') && at[length] != '"' && at[length] != '\\') length++;
    if (!length) length = utf8_length(at);
    if (length) text_append(out, at, length);
    else text_printf(out, "\\u%04x", *at);
    at += length ? length : 1;
  }
  text_putc(out, '"');
}
