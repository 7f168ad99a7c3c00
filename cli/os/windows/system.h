/* What the files for Windows share. Functions that return bool or a handle leave a failure's cause in the thread's last
 * error. */
#ifndef CLI_OS_WINDOWS_SYSTEM_H
#define CLI_OS_WINDOWS_SYSTEM_H

#include <stdbool.h>
#include <windows.h>

enum { LONGEST_PATH = 32768 };

/* A full path in the form \\?\C:\data or \\?\UNC\server\data, to which the limit of 260 characters doesn't apply. A
 * device has the form \\.\NUL. */
struct full_path {
  wchar_t text[LONGEST_PATH];
};

bool full_path_of(const char *path, struct full_path *out);

/* Opens a file or device that exists, and leaves others free to use it. INVALID_HANDLE_VALUE on failure. */
HANDLE open_existing(const char *path, DWORD access);

/* Such as NUL, CON or \\.\pipe\name. */
bool is_device(const char *path);

/* Reports "can't ACTION PATH" with the last error, and gives an exit code. */
int windows_failure(const char *action, const char *path);

#endif
