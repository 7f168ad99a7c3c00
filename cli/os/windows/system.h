/* What the files for Windows share. They pass UTF-8 to the calls that end in A, as utf8/utf8.manifest allows. */
#ifndef CLI_OS_WINDOWS_SYSTEM_H
#define CLI_OS_WINDOWS_SYSTEM_H

#include <stdbool.h>
#include <windows.h>

enum { LONGEST_PATH = 32768, SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* Takes what a call returned that writes a path into room for LONGEST_PATH. On false, the last error has the cause. */
bool was_filled(DWORD length);

/* Reports "can't ACTION PATH" with the last error, and gives an exit code. */
int windows_failure(const char *action, const char *path);

/* Such as NUL, CON or \\.\pipe\name. */
bool is_device(const char *path);

/* A path that starts with `folder` and `name`, and that no other process makes. `folder` ends with its slash. The
 * caller frees it. */
char *unique_path(const char *folder, const char *name);

#endif
