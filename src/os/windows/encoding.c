#include "os/encoding.h"

#include <string.h>

#include "base/error.h"
#include "os/windows/win32.h"

enum { LATIN_1 = 28591 };

static kiln_status append_utf16(const unsigned char *bytes, size_t count, bool big_endian, struct text *out) {
  CLEANUP(wide_free) wchar_t *units = wide_allocate(count);
  if (!units) return FAIL_NO_MEMORY();
  for (size_t i = 0; i < count; i++) {
    unsigned first = bytes[2 * i], second = bytes[2 * i + 1];
    units[i] = (wchar_t)(big_endian ? first << 8 | second : second << 8 | first);
  }
  text_append_wide(out, units, count);
  return text_status(out);
}

kiln_status encoding_to_utf8(const char *encoding, const void *bytes, size_t length, struct text *out) {
  if (strcmp(encoding, "UTF-16LE") == 0) return append_utf16(bytes, length / 2, false, out);
  if (strcmp(encoding, "UTF-16BE") == 0) return append_utf16(bytes, length / 2, true, out);
  UINT code_page = strcmp(encoding, "UTF-8") == 0 ? CP_UTF8 : LATIN_1;
  size_t count;
  CLEANUP(wide_free) wchar_t *units = wide_from(bytes, length, code_page, MB_ERR_INVALID_CHARS, &count);
  if (!units) return GetLastError() == ERROR_NOT_ENOUGH_MEMORY ? FAIL_NO_MEMORY() : KILN_OK;
  text_append_wide(out, units, count);
  return text_status(out);
}
