#include "os/narrow_path.h"

#include <string.h>

#include "os/windows/win32.h"

/* NVRTC asks for this one, even in a program whose manifest has made its own code page UTF-8. */
static UINT system_code_page(void) {
  DWORD page = CP_ACP;
  GetLocaleInfoW(LOCALE_SYSTEM_DEFAULT, LOCALE_IDEFAULTANSICODEPAGE | LOCALE_RETURN_NUMBER, (wchar_t *)&page,
                 sizeof page / sizeof(wchar_t));
  return page == CP_ACP ? GetACP() : page;
}

static bool is_ascii(const char *string) {
  while (*string && !(*string & 0x80)) string++;
  return !*string;
}

/* False if the code page lacks one of its characters. */
static bool append_in_code_page(const wchar_t *path, struct text *out) {
  BOOL is_inexact = FALSE;
  int bytes = WideCharToMultiByte(system_code_page(), WC_NO_BEST_FIT_CHARS, path, -1, NULL, 0, NULL, &is_inexact);
  char *to = bytes && !is_inexact ? text_extend(out, (size_t)bytes) : NULL;
  if (!to) return false;
  WideCharToMultiByte(system_code_page(), WC_NO_BEST_FIT_CHARS, path, -1, to, bytes, NULL, NULL);
  text_truncate(out, out->length - 1); /* the NUL */
  return true;
}

/* Such as C:\Users\JOS~1. Only what exists has one, and a volume may keep none. */
static bool append_short_name(const wchar_t *path, struct text *out) {
  DWORD room = GetShortPathNameW(path, NULL, 0);
  CLEANUP(wide_free) wchar_t *name = room ? wide_allocate(room) : NULL;
  DWORD length = name ? GetShortPathNameW(path, name, room) : 0;
  return length && length < room && append_in_code_page(name, out);
}

/* A short name comes first since it is ASCII, which keeps the library's messages valid as UTF-8. */
bool narrow_path(const char *path, struct text *out) {
  if (is_ascii(path) || system_code_page() == CP_UTF8) {
    text_puts(out, path);
    return true;
  }
  CLEANUP(wide_free) wchar_t *wide = wide_string(path);
  if (wide && (append_short_name(wide, out) || append_in_code_page(wide, out))) return true;
  text_puts(out, path);
  return false;
}

void narrow_reading(const char *name, struct text *out) {
  size_t length;
  CLEANUP(wide_free) wchar_t *wide = wide_from(name, strlen(name), system_code_page(), 0, &length);
  if (wide) text_append_wide(out, wide, length);
  else text_puts(out, name);
}
