#include "system.h"

#include "os/names.h"
#include "text.h"

#include <string.h>

bool was_filled(DWORD length) {
  if (length >= LONGEST_PATH) SetLastError(ERROR_FILENAME_EXCED_RANGE);
  return length > 0 && length < LONGEST_PATH;
}

static bool is_folder(const char *path) {
  DWORD attributes = GetFileAttributesA(path);
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

int windows_failure(const char *action, const char *path) {
  DWORD error = GetLastError();
  if (error == ERROR_ACCESS_DENIED && is_folder(path)) return failure("can't %s %s: it is a folder", action, path);

  char cause[1024];
  DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, error, 0, cause,
                                sizeof cause, NULL);
  while (length > 0 && strchr(".\r\n", cause[length - 1])) length--;
  if (length == 0) return failure("can't %s %s: Windows error %lu", action, path, error);
  return failure("can't %s %s: %.*s", action, path, (int)length, cause);
}

static bool is_named_as_device(const char *path) {
  char full[LONGEST_PATH];
  if (!was_filled(GetFullPathNameA(path, sizeof full, full, NULL))) return false;
  return strncmp(full, "\\\\.\\", 4) == 0 && path_after_drive(full) == full;
}

/* The name comes first, because opening a pipe uses up a connection to it. */
bool is_device(const char *path) {
  if (is_named_as_device(path)) return true;
  HANDLE file = CreateFileA(path, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) return false;
  bool is_on_disk = GetFileType(file) == FILE_TYPE_DISK;
  CloseHandle(file);
  return !is_on_disk;
}

char *unique_path(const char *folder, const char *name) {
  static unsigned count;
  return text_format("%s%s-%lx-%lx-%x", folder, name, GetCurrentProcessId(), GetTickCount(), count++);
}
