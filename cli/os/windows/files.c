#include "os/files.h"

#include "system.h"
#include "text.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

/* Windows has no path for a redirected standard input. The handle is a copy, so closing it leaves that open. */
static HANDLE open_to_read(const char *path) {
  if (strcmp(path, "/dev/stdin") != 0) return open_existing(path, GENERIC_READ);
  HANDLE self = GetCurrentProcess(), copy;
  bool is_copied = DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return is_copied ? copy : INVALID_HANDLE_VALUE;
}

int input_open(const char *path, FILE **out) {
  HANDLE file = open_to_read(path);
  if (file == INVALID_HANDLE_VALUE) return windows_failure("open", path);
  *out = or_exit(_fdopen(_open_osfhandle((intptr_t)file, _O_RDONLY | _O_BINARY), "rb"));
  return EXIT_SUCCESS;
}

size_t input_bytes(FILE *file) {
  HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file));
  LARGE_INTEGER bytes;
  return GetFileType(handle) == FILE_TYPE_DISK && GetFileSizeEx(handle, &bytes) ? (size_t)bytes.QuadPart : SIZE_MAX;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *out) {
  if (is_device(path)) return false;
  HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
  if (file == INVALID_HANDLE_VALUE) return false;
  bool is_known = GetFileInformationByHandle(file, out);
  CloseHandle(file);
  return is_known;
}

bool is_same_file(const char *first, const char *second) {
  BY_HANDLE_FILE_INFORMATION a, b;
  return identify(first, &a) && identify(second, &b) && a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
         a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
}

int temporary_folder_create(const char *name, char **out) {
  char parent[3 * MAX_PATH + 1]; /* in UTF-8, and with its last slash */
  if (!GetTempPathA(sizeof parent, parent)) return windows_failure("find", "%TEMP%");
  char *path = text_format("%s%s-%lx-%lx", parent, name, GetCurrentProcessId(), GetTickCount());
  if (CreateDirectoryA(path, NULL)) {
    *out = path;
    return EXIT_SUCCESS;
  }
  windows_failure("make the folder", path);
  free(path);
  return EXIT_FAILURE;
}

void folder_remove(const char *path) { RemoveDirectoryA(path); }

/* _isatty would count NUL too. */
bool standard_error_is_terminal(void) { return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &(DWORD){0}); }
