/* Who may write to a file or a folder. */
#ifndef KILN_OS_WINDOWS_PERMISSIONS_H
#define KILN_OS_WINDOWS_PERMISSIONS_H

#include "os/windows/win32.h"

/* IO unless only this user, the system and its administrators can. `handle` was opened with READ_CONTROL. */
kiln_status permissions_check_private(HANDLE handle, const char *path);

/* Makes a folder for this user and the system alone, whatever its parent allows. False leaves the cause in
 * GetLastError. */
bool permissions_create_private_folder(const char *path);

#endif
