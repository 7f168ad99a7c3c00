/* What the files in this folder share. Kiln's text is UTF-8, and Windows takes UTF-16. */
#ifndef KILN_OS_WINDOWS_WIN32_H
#define KILN_OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/text.h"

/* These give a string for wide_free, or NULL with the cause in GetLastError. */
wchar_t *wide_allocate(size_t length); /* zeros */
wchar_t *wide_from(const char *bytes, size_t length, UINT code_page, DWORD flags, size_t *wide_length);
wchar_t *wide_string(const char *utf8);
wchar_t *wide_path(const char *path); /* absolute, and in the form that lifts the limit of 260 characters if need be */
void wide_free(wchar_t **string);     /* leaves GetLastError as it is */

void text_append_wide(struct text *text, const wchar_t *characters, size_t length);

/* CreateFileW that takes folders too, and keeps no other program from the file. NULL, with the cause in GetLastError.
 */
HANDLE handle_open(const char *path, DWORD access, DWORD disposition);
void handle_close(HANDLE *handle); /* takes NULL, and leaves GetLastError as it is */

/* FindFirstFileW, with NULL for a failure. */
HANDLE listing_open(const char *pattern, WIN32_FIND_DATAW *first);

/* False leaves the cause in GetLastError. */
bool handle_write(HANDLE handle, const char *bytes, size_t length);
bool handle_real_path(HANDLE handle, struct text *out); /* appends where it is once links are followed */

/* GetLastError in words, which last until this thread's next call. */
const char *last_error_words(void);
bool last_error_is_absence(void);

#endif
