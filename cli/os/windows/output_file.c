/* A temporary file is marked for deletion while it is written. So Windows itself removes it, whether the command is
 * ended by Ctrl-C, by closing its window or from the Task Manager. */
#include "os/output_file.h"

#include "command.h"
#include "system.h"

#include <aclapi.h>
#include <string.h>
#include <wchar.h>

enum { WRITE_BYTES = 16 << 20 }; /* one call can't take 4 GiB, and a network drive may refuse much less */

struct staged_file {
  struct full_path target;          /* the path, with links followed */
  PSECURITY_DESCRIPTOR permissions; /* of the file that is replaced, or NULL */
  struct full_path temporary;       /* empty unless it exists */
  HANDLE handle;                    /* of the temporary file, or NULL */
};

static bool write_all(HANDLE handle, const char *data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    DWORD written;
    if (!WriteFile(handle, data + done, bytes - done < WRITE_BYTES ? (DWORD)(bytes - done) : WRITE_BYTES, &written,
                   NULL))
      return false;
    done += written;
  }
  return true;
}

static bool write_content(HANDLE handle, const struct output_file *file) {
  return write_all(handle, file->header, file->header_bytes) && write_all(handle, file->data, file->bytes);
}

/* ---- Devices and pipes ---- */

/* Windows has no path of its own for a redirected standard output. */
static bool is_standard_output(const char *path) { return strcmp(path, "/dev/stdout") == 0; }
static bool is_written_directly(const char *path) { return is_standard_output(path) || is_device(path); }

static int write_directly(const struct output_file *file) {
  if (is_standard_output(file->path))
    return write_content(GetStdHandle(STD_OUTPUT_HANDLE), file) ? EXIT_SUCCESS : windows_failure("write", file->path);
  HANDLE device = open_existing(file->path, GENERIC_WRITE);
  if (device == INVALID_HANDLE_VALUE) return windows_failure("write", file->path);
  int code = write_content(device, file) ? EXIT_SUCCESS : windows_failure("write", file->path);
  CloseHandle(device);
  return code;
}

/* ---- Ordinary files ---- */

/* Asking for the right to delete shows now that another program holds the file, and not halfway through the renames. */
static bool find_target(const char *path, struct staged_file *staged) {
  if (!full_path_of(path, &staged->target)) return false;
  HANDLE old = open_existing(path, GENERIC_WRITE | DELETE);
  if (old == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_FILE_NOT_FOUND;

  /* Some file systems have no permissions, and no links to follow. Then these calls fail, and change nothing. */
  GetSecurityInfo(old, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL, NULL, &staged->permissions);
  GetFinalPathNameByHandleW(old, staged->target.text, LONGEST_PATH, FILE_NAME_NORMALIZED);
  CloseHandle(old);
  return true;
}

static bool mark_for_deletion(HANDLE handle, bool is_marked) {
  FILE_DISPOSITION_INFO disposition = {is_marked};
  return SetFileInformationByHandle(handle, FileDispositionInfo, &disposition, sizeof disposition);
}

static bool create_temporary(const char *path, struct staged_file *staged) {
  static unsigned count;
  if (!find_target(path, staged)) return false;
  const wchar_t *target = staged->target.text;
  int folder_length = (int)(wcsrchr(target, L'\\') - target);
  struct full_path temporary;
  swprintf(temporary.text, LONGEST_PATH, L"%.*ls\\.kiln-%lx-%lx-%x", folder_length, target, GetCurrentProcessId(),
           GetTickCount(), count++);

  SECURITY_ATTRIBUTES security = {.nLength = sizeof security, .lpSecurityDescriptor = staged->permissions};
  HANDLE handle = CreateFileW(temporary.text, GENERIC_WRITE | DELETE, 0, &security, CREATE_NEW, 0, NULL);
  if (handle == INVALID_HANDLE_VALUE) return false;
  staged->temporary = temporary;
  staged->handle = handle;
  return mark_for_deletion(handle, true);
}

static int stage(const struct output_file *file, struct staged_file *staged) {
  if (is_written_directly(file->path)) return write_directly(file);
  bool is_on_disk =
      create_temporary(file->path, staged) && write_content(staged->handle, file) && FlushFileBuffers(staged->handle);
  return is_on_disk ? EXIT_SUCCESS : windows_failure("write", file->path);
}

static bool replace_target(struct staged_file *staged) {
  if (!mark_for_deletion(staged->handle, false)) return false;
  CloseHandle(staged->handle);
  staged->handle = NULL;
  if (!MoveFileExW(staged->temporary.text, staged->target.text, MOVEFILE_REPLACE_EXISTING)) return false;
  staged->temporary.text[0] = L'\0';
  return true;
}

static void discard(struct staged_file *staged) {
  if (staged->handle) CloseHandle(staged->handle);
  if (staged->temporary.text[0]) DeleteFileW(staged->temporary.text);
  LocalFree(staged->permissions);
}

static BOOL WINAPI ignore_interrupt(DWORD event) { return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT; }

/* By now the command's work is done, so an interrupt may not leave it with only some files replaced. */
static int replace_targets(const struct output_file *files, struct staged_file *staged, size_t count) {
  int code = EXIT_SUCCESS;
  SetConsoleCtrlHandler(ignore_interrupt, TRUE);
  for (size_t i = 0; i < count && code == EXIT_SUCCESS; i++)
    if (staged[i].handle && !replace_target(&staged[i])) code = windows_failure("write", files[i].path);
  SetConsoleCtrlHandler(ignore_interrupt, FALSE);
  return code;
}

int write_output_files(const struct output_file *files, size_t count) {
  if (count == 0) return EXIT_SUCCESS;
  struct staged_file *staged = or_exit(calloc(count, sizeof *staged));
  int code = EXIT_SUCCESS;
  for (size_t i = 0; i < count && code == EXIT_SUCCESS; i++) code = stage(&files[i], &staged[i]);
  if (code == EXIT_SUCCESS) code = replace_targets(files, staged, count);
  for (size_t i = 0; i < count; i++) discard(&staged[i]);
  free(staged);
  return code;
}

int check_output_path(const char *path) {
  if (is_written_directly(path)) return EXIT_SUCCESS;
  struct staged_file staged = {0};
  int code = create_temporary(path, &staged) ? EXIT_SUCCESS : windows_failure("write", path);
  discard(&staged);
  return code;
}
