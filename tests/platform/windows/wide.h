#ifndef KILN_TESTS_PLATFORM_WINDOWS_WIDE_H
#define KILN_TESTS_PLATFORM_WINDOWS_WIDE_H

#include <windows.h>

enum { WIDE_ROOM = 2048 };

/* UTF-8 as UTF-16, which lasts to the end of the block. */
#define WIDE(text) widen(text, (wchar_t[WIDE_ROOM]){0})

static inline wchar_t *widen(const char *text, wchar_t *wide) {
  MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, WIDE_ROOM);
  return wide;
}

static inline void narrow(const wchar_t *wide, char *text, size_t room) {
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)room, NULL, NULL);
}

#endif
