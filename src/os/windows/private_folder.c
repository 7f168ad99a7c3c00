#include "os/private_folder.h"

#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "os/path.h"
#include "os/windows/permissions.h"

static kiln_status fail_to(const char *verb, const char *path) {
  return FAIL(KILN_ERROR_IO, "can't %s \"%s\": %s", verb, path, last_error_words());
}

/* ---- The folder ---- */

static kiln_status create_with_parents(const char *path) {
  if (permissions_create_private_folder(path) || GetLastError() == ERROR_ALREADY_EXISTS) return KILN_OK;
  size_t length = strlen(path);
  while (length && path_is_separator(path[length - 1])) length--;
  while (length && !path_is_separator(path[length - 1])) length--;
  if (GetLastError() != ERROR_PATH_NOT_FOUND || !length) return fail_to("create", path);

  CLEANUP(text_free) struct text parent = {0};
  text_append(&parent, path, length);
  KILN_TRY(text_status(&parent));
  KILN_TRY(create_with_parents(parent.data));
  if (permissions_create_private_folder(path) || GetLastError() == ERROR_ALREADY_EXISTS) return KILN_OK;
  return fail_to("create", path);
}

/* With no FILE_SHARE_DELETE, nobody can move the folder or its parents while it is open. */
static HANDLE hold(const char *path) {
  CLEANUP(wide_free) wchar_t *wide = wide_path(path);
  if (!wide) return NULL;
  HANDLE folder =
      CreateFileW(wide, FILE_LIST_DIRECTORY | FILE_READ_ATTRIBUTES | READ_CONTROL, FILE_SHARE_READ | FILE_SHARE_WRITE,
                  NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  return folder == INVALID_HANDLE_VALUE ? NULL : folder;
}

static kiln_status check_folder(HANDLE handle, const char *path) {
  BY_HANDLE_FILE_INFORMATION facts;
  if (!GetFileInformationByHandle(handle, &facts)) return fail_to("examine", path);
  if (!(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
    return FAIL(KILN_ERROR_IO, "can't open \"%s\": Not a directory", path);
  return permissions_check_private(handle, path);
}

kiln_status private_folder_open(const char *path, bool create, struct private_folder *out) {
  HANDLE handle = hold(path);
  if (!handle && last_error_is_absence()) {
    if (!create) return FAIL(KILN_ERROR_NOT_FOUND, "\"%s\" doesn't exist", path);
    KILN_TRY(create_with_parents(path));
    handle = hold(path);
  }
  if (!handle) return fail_to("open", path);
  *out = (struct private_folder){path, (intptr_t)handle};
  kiln_status status = check_folder(handle, path);
  if (status != KILN_OK) private_folder_close(out);
  return status;
}

void private_folder_close(struct private_folder *folder) {
  if (folder->path) CloseHandle((HANDLE)folder->handle);
  folder->path = NULL;
}

/* ---- Its files ---- */

/* From where the folder really is, since a link on the way to it could be changed. */
static kiln_status path_within(const struct private_folder *folder, const char *name, struct text *out) {
  if (!handle_real_path((HANDLE)folder->handle, out)) return fail_to("examine", folder->path);
  text_printf(out, "\\%s", name);
  return text_status(out);
}

static uint64_t join(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }
static uint64_t ticks_of(FILETIME time) { return join(time.dwHighDateTime, time.dwLowDateTime); }

static FILETIME now(void) {
  FILETIME time;
  GetSystemTimePreciseAsFileTime(&time);
  return time;
}

/* Through a handle of its own, since a file may be read where it can't be changed. */
static void touch(const char *path) {
  CLEANUP(handle_close) HANDLE file = handle_open(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
  FILETIME used = now();
  if (file) SetFileTime(file, NULL, NULL, &used);
}

kiln_status private_folder_read(const struct private_folder *folder, const char *name, uint64_t max_bytes,
                                struct text *out) {
  CLEANUP(text_free) struct text path = {0};
  KILN_TRY(path_within(folder, name, &path));
  CLEANUP(handle_close) HANDLE file = handle_open(path.data, GENERIC_READ, OPEN_EXISTING);
  if (!file) return fail_to("read", name);
  KILN_TRY(permissions_check_private(file, name)); /* it may date from before the folder was private */
  BY_HANDLE_FILE_INFORMATION facts;
  if (!GetFileInformationByHandle(file, &facts)) return fail_to("examine", name);
  uint64_t bytes = join(facts.nFileSizeHigh, facts.nFileSizeLow);
  if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY || bytes > min_u64(max_bytes, MAXDWORD))
    return FAIL(KILN_ERROR_IO, "\"%s\" is too large, or isn't a plain file", name);

  char *to = text_extend(out, bytes);
  if (!to) return FAIL_NO_MEMORY();
  DWORD got;
  if (!ReadFile(file, to, (DWORD)bytes, &got, NULL) || got != bytes) return fail_to("read", name);
  touch(path.data);
  return KILN_OK;
}

static bool write_new(const char *path, const void *bytes, size_t length) {
  CLEANUP(handle_close) HANDLE file = handle_open(path, GENERIC_WRITE, CREATE_NEW);
  return file && handle_write(file, bytes, length);
}

static bool replace(const char *from, const char *to) {
  CLEANUP(wide_free) wchar_t *old = wide_path(from), *new = wide_path(to);
  return old && new &&MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING);
}

static bool remove_file(const char *path) {
  CLEANUP(wide_free) wchar_t *wide = wide_path(path);
  return wide && DeleteFileW(wide);
}

kiln_status private_folder_write(const struct private_folder *folder, const char *name, const void *bytes,
                                 size_t length) {
  static _Atomic unsigned serial;
  CLEANUP(text_free) struct text path = {0}, partial = {0};
  KILN_TRY(path_within(folder, name, &path));
  /* The time tells apart processes that have the same id in different containers. */
  text_printf(&partial, "%s.%lu-%u-%lu" PARTIAL_ENDING, path.data, GetCurrentProcessId(), serial++,
              now().dwLowDateTime);
  KILN_TRY(text_status(&partial));
  if (write_new(partial.data, bytes, length) && replace(partial.data, path.data)) return KILN_OK;
  kiln_status status = fail_to("write to", folder->path);
  remove_file(partial.data);
  return status;
}

kiln_status private_folder_remove(const struct private_folder *folder, const char *name) {
  CLEANUP(text_free) struct text path = {0};
  KILN_TRY(path_within(folder, name, &path));
  return remove_file(path.data) || last_error_is_absence() ? KILN_OK : fail_to("remove a file from", folder->path);
}

static kiln_status visit_entry(const WIN32_FIND_DATAW *entry,
                               kiln_status (*visit)(const struct folder_file *file, void *user), void *user) {
  if (entry->dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) return KILN_OK;
  CLEANUP(text_free) struct text name = {0};
  text_append_wide(&name, entry->cFileName, wcslen(entry->cFileName));
  KILN_TRY(text_status(&name));
  double age_seconds = (double)(int64_t)(ticks_of(now()) - ticks_of(entry->ftLastWriteTime)) * 1e-7;
  return visit(&(struct folder_file){name.data, join(entry->nFileSizeHigh, entry->nFileSizeLow), age_seconds}, user);
}

kiln_status private_folder_visit(const struct private_folder *folder,
                                 kiln_status (*visit)(const struct folder_file *file, void *user), void *user) {
  CLEANUP(text_free) struct text pattern = {0};
  KILN_TRY(path_within(folder, "*", &pattern));
  WIN32_FIND_DATAW entry;
  HANDLE listing = listing_open(pattern.data, &entry);
  if (!listing) return last_error_is_absence() ? KILN_OK : fail_to("list", folder->path);
  kiln_status status;
  do {
    status = visit_entry(&entry, visit, user);
  } while (status == KILN_OK && FindNextFileW(listing, &entry));
  FindClose(listing);
  return status;
}
