#include "os/windows/win32.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* ---- Text ---- */

wchar_t *wide_allocate(size_t length) {
  wchar_t *string = length < INT_MAX ? LocalAlloc(LMEM_ZEROINIT, (length + 1) * sizeof *string) : NULL;
  if (!string) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  return string;
}

void wide_free(wchar_t **string) {
  DWORD cause = GetLastError();
  LocalFree(*string);
  *string = NULL;
  SetLastError(cause);
}

wchar_t *wide_from(const char *bytes, size_t length, UINT code_page, DWORD flags, size_t *wide_length) {
  wchar_t *string = wide_allocate(length);
  *wide_length = 0;
  if (!string || !length) return string;
  *wide_length = (size_t)MultiByteToWideChar(code_page, flags, bytes, (int)length, string, (int)length);
  if (!*wide_length) wide_free(&string);
  return string;
}

wchar_t *wide_string(const char *utf8) {
  return wide_from(utf8, strlen(utf8), CP_UTF8, MB_ERR_INVALID_CHARS, &(size_t){0});
}

void text_append_wide(struct text *text, const wchar_t *characters, size_t length) {
  int bytes = WideCharToMultiByte(CP_UTF8, 0, characters, (int)length, NULL, 0, NULL, NULL);
  char *to = text_extend(text, (size_t)bytes);
  if (to) WideCharToMultiByte(CP_UTF8, 0, characters, (int)length, to, bytes, NULL, NULL);
}

/* ---- Paths ---- */

#define LONG_DRIVE "\\\\?\\"
#define LONG_SHARE "\\\\?\\UNC\\"
#define SHARE "\\\\"

static bool starts(const char *string, const char *prefix) { return strncmp(string, prefix, strlen(prefix)) == 0; }

static wchar_t *with_long_prefix(const wchar_t *full) {
  CLEANUP(text_free) struct text plain = {0}, prefixed = {0};
  text_append_wide(&plain, full, wcslen(full));
  const char *path = text_string(&plain);
  if (starts(path, LONG_DRIVE)) text_puts(&prefixed, path);
  else if (starts(path, SHARE)) text_printf(&prefixed, LONG_SHARE "%s", path + strlen(SHARE));
  else text_printf(&prefixed, LONG_DRIVE "%s", path);
  if (!plain.out_of_memory && !prefixed.out_of_memory) return wide_string(prefixed.data);
  SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  return NULL;
}

wchar_t *wide_path(const char *path) {
  enum { LONGEST_PLAIN_FOLDER = MAX_PATH - 12 };
  CLEANUP(wide_free) wchar_t *given = wide_string(path);
  DWORD room = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
  wchar_t *full = room ? wide_allocate(room) : NULL;
  if (full) GetFullPathNameW(given, room, full, NULL);
  if (!full || room <= LONGEST_PLAIN_FOLDER) return full;
  wchar_t *prefixed = with_long_prefix(full);
  wide_free(&full);
  return prefixed;
}

bool handle_real_path(HANDLE handle, struct text *out) {
  DWORD room = GetFinalPathNameByHandleW(handle, NULL, 0, 0);
  CLEANUP(wide_free) wchar_t *real = room ? wide_allocate(room) : NULL;
  if (!real || !GetFinalPathNameByHandleW(handle, real, room, 0)) return false;
  bool is_share = wcsncmp(real, L"" LONG_SHARE, strlen(LONG_SHARE)) == 0;
  const wchar_t *plain = real + strlen(is_share ? LONG_SHARE : LONG_DRIVE);
  if (is_share) text_puts(out, SHARE);
  text_append_wide(out, plain, wcslen(plain));
  return true;
}

/* ---- Handles ---- */

HANDLE handle_open(const char *path, DWORD access, DWORD disposition) {
  CLEANUP(wide_free) wchar_t *wide = wide_path(path);
  if (!wide) return NULL;
  HANDLE handle = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return handle == INVALID_HANDLE_VALUE ? NULL : handle;
}

void handle_close(HANDLE *handle) {
  DWORD cause = GetLastError();
  if (*handle) CloseHandle(*handle);
  *handle = NULL;
  SetLastError(cause);
}

HANDLE listing_open(const char *pattern, WIN32_FIND_DATAW *first) {
  CLEANUP(wide_free) wchar_t *wide = wide_path(pattern);
  HANDLE listing = wide ? FindFirstFileW(wide, first) : INVALID_HANDLE_VALUE;
  return listing == INVALID_HANDLE_VALUE ? NULL : listing;
}

bool handle_write(HANDLE handle, const char *bytes, size_t length) {
  DWORD written = 0;
  for (size_t done = 0; done < length; done += written)
    if (!WriteFile(handle, bytes + done, (DWORD)min_u64(length - done, 16 * MIB), &written, NULL)) return false;
  return true;
}

/* ---- Errors ---- */

const char *last_error_words(void) {
  enum { MAX_CHARACTERS = 160, MAX_BYTES_EACH = 3 };
  static _Thread_local char words[MAX_CHARACTERS * MAX_BYTES_EACH];
  DWORD cause = GetLastError();
  if (cause == ERROR_NO_UNICODE_TRANSLATION) return "the name isn't UTF-8";
  wchar_t wide[MAX_CHARACTERS];
  DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, cause, 0, wide,
                                COUNT_OF(wide), NULL);
  while (length && wcschr(L". \r\n", wide[length - 1])) wide[--length] = 0;
  if (length) WideCharToMultiByte(CP_UTF8, 0, wide, -1, words, sizeof words, NULL, NULL);
  else snprintf(words, sizeof words, "Windows error %lu", cause);
  return words;
}

bool last_error_is_absence(void) {
  DWORD cause = GetLastError();
  return cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND || cause == ERROR_INVALID_NAME;
}
