#include "system.h"

#include "command.h"

#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define DEVICE_PREFIX L"\\\\.\\"

static bool starts_with(const wchar_t *text, const wchar_t *start) { return wcsncmp(text, start, wcslen(start)) == 0; }

static void replace_start(struct full_path *path, size_t length, const wchar_t *start) {
  wmemmove(path->text + wcslen(start), path->text + length, wcslen(path->text) - length + 1);
  wmemcpy(path->text, start, wcslen(start));
}

bool full_path_of(const char *path, struct full_path *out) {
  enum { ROOM = LONGEST_PATH - 8 }; /* the rest is for a prefix */
  wchar_t given[LONGEST_PATH];
  if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, given, LONGEST_PATH)) return false;
  DWORD length = GetFullPathNameW(given, ROOM, out->text, NULL);
  if (length >= ROOM) SetLastError(ERROR_FILENAME_EXCED_RANGE);
  if (length == 0 || length >= ROOM) return false;

  if (out->text[1] == L':') {
    replace_start(out, 0, LONG_PREFIX);
  } else if (starts_with(out->text, DEVICE_PREFIX)) {
    bool is_on_drive = length > 6 && out->text[5] == L':'; /* \\.\C:\data */
    if (is_on_drive) replace_start(out, wcslen(DEVICE_PREFIX), LONG_PREFIX);
  } else if (!starts_with(out->text, LONG_PREFIX)) {
    replace_start(out, wcslen(L"\\\\"), LONG_PREFIX L"UNC\\");
  }
  return true;
}

HANDLE open_existing(const char *path, DWORD access) {
  struct full_path full;
  if (!full_path_of(path, &full)) return INVALID_HANDLE_VALUE;
  return CreateFileW(full.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0,
                     NULL);
}

/* The name comes first, because opening a pipe uses up a connection to it. */
bool is_device(const char *path) {
  struct full_path full;
  if (full_path_of(path, &full) && starts_with(full.text, DEVICE_PREFIX)) return true;
  HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
  if (file == INVALID_HANDLE_VALUE) return false;
  bool is_on_disk = GetFileType(file) == FILE_TYPE_DISK;
  CloseHandle(file);
  return !is_on_disk;
}

static bool is_folder(const char *path) {
  struct full_path full;
  DWORD attributes = full_path_of(path, &full) ? GetFileAttributesW(full.text) : INVALID_FILE_ATTRIBUTES;
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

int windows_failure(const char *action, const char *path) {
  DWORD error = GetLastError();
  if (is_folder(path)) return failure("can't %s %s: it is a folder", action, path); /* Windows says "access denied" */

  char cause[1024];
  DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, error, 0, cause,
                                sizeof cause, NULL);
  while (length > 0 && strchr(".\r\n", cause[length - 1])) length--;
  if (length == 0) return failure("can't %s %s: Windows error %lu", action, path, error);
  return failure("can't %s %s: %.*s", action, path, (int)length, cause);
}
