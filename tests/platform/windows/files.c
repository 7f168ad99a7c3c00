#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

#include "platform/windows/wide.h"

#include <sddl.h>

/* In the form that may be longer than 260 characters. */
#define WIDE_PATH(path) long_form(WIDE(path), (wchar_t[WIDE_ROOM]){L"\\\\?\\"})

static wchar_t *long_form(const wchar_t *path, wchar_t *prefix) {
  GetFullPathNameW(path, WIDE_ROOM - wcslen(prefix), prefix + wcslen(prefix), NULL);
  return prefix;
}

FILE *open_file(const char *path, const char *mode) { return _wfopen(WIDE_PATH(path), WIDE(mode)); }

bool make_folder(const char *path) { return CreateDirectoryW(WIDE_PATH(path), NULL); }

bool enter_folder(const char *path) { return SetCurrentDirectoryW(WIDE(path)); }

bool make_temporary_folder(char *path, size_t room) {
  static unsigned serial;
  wchar_t parent[MAX_PATH + 1];
  GetTempPathW(MAX_PATH + 1, parent);
  narrow(parent, path, room);
  size_t length = strlen(path);
  snprintf(path + length, room - length, "kiln-test-%lu-%lu-%u", GetCurrentProcessId(), GetTickCount(), serial++);
  return make_folder(path);
}

bool remove_tree(const char *path) {
  char pattern[WIDE_ROOM];
  snprintf(pattern, sizeof pattern, "%s/*", path);
  struct file_list inside = list_files(pattern);
  for (size_t i = 0; i < inside.count; i++) remove_tree(inside.paths[i]);
  file_list_free(&inside);
  return DeleteFileW(WIDE_PATH(path)) || RemoveDirectoryW(WIDE_PATH(path));
}

bool set_file_time(const char *path, int64_t seconds_since_1970) {
  const int64_t seconds_from_1601_to_1970 = 11644473600, ticks_each_second = 10000000;
  ULARGE_INTEGER ticks = {.QuadPart = (seconds_since_1970 + seconds_from_1601_to_1970) * ticks_each_second};
  HANDLE file = CreateFileW(WIDE_PATH(path), FILE_WRITE_ATTRIBUTES, 0, NULL, OPEN_EXISTING, 0, NULL);
  bool is_set = SetFileTime(file, NULL, NULL, &(FILETIME){ticks.LowPart, ticks.HighPart});
  CloseHandle(file);
  return is_set;
}

bool let_everyone_write(const char *path, bool allowed) {
  /* All access for the owner and the administrators, and all or only reading for the world. */
  const char *rules = allowed ? "D:(A;;FA;;;OW)(A;;FA;;;BA)(A;;FA;;;WD)" : "D:(A;;FA;;;OW)(A;;FA;;;BA)(A;;FR;;;WD)";
  void *descriptor = NULL;
  bool is_set = ConvertStringSecurityDescriptorToSecurityDescriptorA(rules, SDDL_REVISION_1, &descriptor, NULL) &&
                SetFileSecurityW(WIDE_PATH(path), DACL_SECURITY_INFORMATION, descriptor);
  LocalFree(descriptor);
  return is_set;
}

static int by_name(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

struct file_list list_files(const char *pattern) {
  struct file_list list = {0};
  const char *slash = strrchr(pattern, '/');
  size_t folder_length = slash ? (size_t)(slash + 1 - pattern) : 0;
  WIN32_FIND_DATAW entry;
  HANDLE listing = FindFirstFileW(WIDE_PATH(pattern), &entry);
  if (listing == INVALID_HANDLE_VALUE) return list;
  do {
    if (!wcscmp(entry.cFileName, L".") || !wcscmp(entry.cFileName, L"..")) continue;
    char path[WIDE_ROOM];
    memcpy(path, pattern, folder_length);
    narrow(entry.cFileName, path + folder_length, sizeof path - folder_length);
    char **paths = realloc(list.paths, (list.count + 1) * sizeof *paths);
    if (!paths) abort();
    list.paths = paths;
    list.paths[list.count++] = strdup(path);
  } while (FindNextFileW(listing, &entry));
  FindClose(listing);
  if (list.count) qsort(list.paths, list.count, sizeof *list.paths, by_name);
  return list;
}

void file_list_free(struct file_list *list) {
  for (size_t i = 0; i < list->count; i++) free(list->paths[i]);
  free(list->paths);
}
