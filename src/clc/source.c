#include "clc/source.h"

#include <string.h>

#include "base/error.h"
#include "os/file.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

static void put_utf8(struct text *out, uint32_t code) {
  static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
  int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text_putc(out, (char)(lead[trailing] | code >> 6 * trailing));
  while (trailing--) text_putc(out, (char)(0x80 | (code >> 6 * trailing & 0x3f)));
}

/* The length of the multi-byte character at `at`; 0 if it isn't valid UTF-8. */
static size_t utf8_length(const uint8_t *at, const uint8_t *end) {
  if (at[0] < 0xc2 || at[0] > 0xf4) return 0;
  size_t length = 2 + (at[0] >= 0xe0) + (at[0] >= 0xf0);
  if ((size_t)(end - at) < length) return 0;
  for (size_t i = 1; i < length; i++)
    if ((at[i] & 0xc0) != 0x80) return 0;
  bool overlong = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xf0 && at[1] < 0x90);
  bool unassignable = (at[0] == 0xed && at[1] >= 0xa0) || (at[0] == 0xf4 && at[1] >= 0x90);
  return overlong || unassignable ? 0 : length;
}

static bool starts_with(const uint8_t *bytes, size_t length, const char *mark, size_t mark_length) {
  return length >= mark_length && memcmp(bytes, mark, mark_length) == 0;
}

/* Which byte of each pair is the high one; -1 if this isn't UTF-16. With no mark, two ASCII characters tell. */
static int utf16_high_byte(const uint8_t *bytes, size_t length) {
  if (starts_with(bytes, length, "\xff\xfe", 2)) return 1;
  if (starts_with(bytes, length, "\xfe\xff", 2)) return 0;
  for (int high = 0; high < 2 && length >= 4; high++)
    if (!bytes[high] && !bytes[high + 2] && bytes[1 - high] && bytes[3 - high]) return high;
  return -1;
}

static void decode_utf16(const uint8_t *bytes, size_t length, int high, struct text *out) {
  for (size_t i = 0; i + 1 < length; i += 2) {
    uint32_t code = bytes[i + high] << 8 | bytes[i + 1 - high];
    uint32_t next = i + 3 < length ? bytes[i + 2 + high] << 8 | bytes[i + 3 - high] : 0;
    if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
      code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
      i += 2;
    }
    put_utf8(out, (code & ~0x7ffu) == 0xd800 ? REPLACEMENT_CHARACTER : code);
  }
}

static kiln_status refuse_nul(const char *name, const uint8_t *start, const uint8_t *nul) {
  size_t line = 1;
  for (const uint8_t *at = start; at < nul; at++) line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
  return FAIL(KILN_ERROR_COMPILE, "%s:%zu: error: a NUL byte, so this isn't source text; save it as UTF-8", name, line);
}

static kiln_status clean_bytes(const char *name, const uint8_t *start, size_t length, struct text *out) {
  enum { DOS_END_OF_FILE = 0x1a };
  const uint8_t *at = start, *end = start + length;
  while (end > at && (end[-1] == '\0' || end[-1] == DOS_END_OF_FILE)) end--;
  while (at < end) {
    const uint8_t *run = at;
    while (at < end && *at && *at != '\r' && *at < 0x80) at++;
    text_append(out, run, at - run);
    if (at == end) break;
    if (!*at) return refuse_nul(name, start, at);

    size_t bytes = utf8_length(at, end);
    if (*at == '\r') {
      if (at + 1 == end || at[1] != '\n') text_putc(out, '\n');
    } else if (!bytes) {
      put_utf8(out, *at);
    } else if (!starts_with(at, bytes, "\xef\xbb\xbf", 3)) { /* joined files have marks in the middle too */
      text_append(out, at, bytes);
    }
    at += bytes ? bytes : 1;
  }
  if (!out->length || out->data[out->length - 1] != '\n') text_putc(out, '\n');
  return text_status(out);
}

kiln_status source_clean(const char *name, const void *bytes, size_t length, struct text *out) {
  if (length > SOURCE_MAX_BYTES)
    return FAIL(KILN_ERROR_OUT_OF_RANGE, "%s has %zu bytes, and the limit for a source is %d MiB", name, length,
                (int)(SOURCE_MAX_BYTES / MIB));
  if (starts_with(bytes, length, "\xff\xfe\0\0", 4) || starts_with(bytes, length, "\0\0\xfe\xff", 4))
    return FAIL(KILN_ERROR_COMPILE, "%s:1: error: this file is UTF-32; save it as UTF-8", name);
  int high = utf16_high_byte(bytes, length);
  if (high < 0) return clean_bytes(name, bytes, length, out);

  CLEANUP(text_free) struct text decoded = {0};
  decode_utf16(bytes, length, high, &decoded);
  KILN_TRY(text_status(&decoded));
  return clean_bytes(name, (const uint8_t *)text_string(&decoded), decoded.length, out);
}

kiln_status source_read(const char *path, struct text *out) {
  CLEANUP(text_free) struct text bytes = {0};
  KILN_TRY(file_read(path, SOURCE_MAX_BYTES, &bytes));
  return source_clean(path, text_string(&bytes), bytes.length, out);
}

/* Moves over one character, or over the trigraph that stands for it. */
static char read_character(const char **at, bool trigraphs) {
  static const char marks[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
  const char *start = *at;
  const char *mark = trigraphs && start[0] == '?' && start[1] == '?' && start[2] ? strchr(marks, start[2]) : NULL;
  *at += mark ? 3 : 1;
  return mark ? meanings[mark - marks] : *start;
}

kiln_status source_lexer(const char *text, bool cplusplus, struct arena *arena, struct lexer *out) {
  *out = lexer_start(text);
  out->cplusplus = cplusplus;
  if (!strchr(text, '\\') && !strstr(text, "??")) return KILN_OK;

  size_t lines = 0;
  for (const char *at = text; (at = strchr(at, '\n')); at++) lines++;
  char *joined = arena_alloc(arena, strlen(text) + 1, 1);
  const char **splices = arena_alloc(arena, lines + 1, sizeof *splices);
  if (!joined || !splices) return FAIL_NO_MEMORY();
  out->next = out->line_start = joined;
  out->splices = splices;
  for (const char *at = text; *at;) {
    char character = read_character(&at, !cplusplus);
    const char *line_end = character == '\\' ? at + strspn(at, " \t") : ""; /* unseen blanks don't count */
    if (*line_end == '\n') {
      *splices++ = joined;
      at = line_end + 1;
    } else {
      *joined++ = character;
    }
  }
  return KILN_OK;
}

void source_quote(struct text *out, const char *string) {
  const uint8_t *start = (const uint8_t *)string, *end = start + strlen(string);
  text_putc(out, '"');
  for (const uint8_t *at = start; at < end;) {
    size_t bytes = *at >= ' ' && *at < 0x7f ? 1 : utf8_length(at, end);
    bool could_be_trigraph = *at == '?' && at > start && at[-1] == '?';
    if (*at == '"' || *at == '\\' || could_be_trigraph) text_putc(out, '\\');
    if (bytes) text_append(out, at, bytes);
    else text_printf(out, "\\%03o", *at);
    at += bytes ? bytes : 1;
  }
  text_putc(out, '"');
}
