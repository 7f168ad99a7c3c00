#include "os/shared_library.h"

#include <stdio.h>
#include <string.h>

#include "os/file.h"
#include "os/file_stamp.h"
#include "os/path.h"
#include "os/process.h"
#include "os/windows/win32.h"

/* ---- Opening ---- */

/* The flags keep Windows out of the working directory, also for the DLLs that this one needs. */
static HMODULE load(const wchar_t *file, DWORD more_places) {
  if (!file) return NULL;
  DWORD mode_before;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode_before); /* or a damaged file would open a dialog */
  HMODULE library = LoadLibraryExW(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | more_places);
  DWORD cause = GetLastError();
  SetThreadErrorMode(mode_before, NULL);
  SetLastError(cause);
  return library;
}

void *shared_library_open(const char *path, const char **problem) {
  CLEANUP(wide_free) wchar_t *wide = wide_path(path);
  HMODULE library = load(wide, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
  if (library) *problem = NULL;
  else if (GetLastError() == ERROR_MOD_NOT_FOUND) *problem = "a DLL that it needs is missing";
  else if (GetLastError() == ERROR_BAD_EXE_FORMAT) *problem = "it is damaged, or isn't a 64-bit DLL";
  else *problem = last_error_words();
  return library;
}

any_function shared_library_symbol(void *library, const char *name) {
  return (any_function)GetProcAddress(library, name);
}

/* ---- Looking in folders ---- */

static bool keep_wide(const wchar_t *path, struct library_path *out) {
  return path && WideCharToMultiByte(CP_UTF8, 0, path, -1, out->text, sizeof out->text, NULL, NULL);
}

static bool keep_if_file(const char *path, struct library_path *out) {
  CLEANUP(wide_free) wchar_t *full = file_exists(path) ? wide_path(path) : NULL;
  return keep_wide(full, out);
}

static bool find_in_folder(const char *folder, const char *const *names, struct library_path *out) {
  for (; *names; names++) {
    CLEANUP(text_free) struct text path = {0};
    text_printf(&path, "%s\\%s", folder, *names);
    if (keep_if_file(text_string(&path), out)) return true;
  }
  return false;
}

/* Follows `below` one part at a time, since Windows takes a wildcard only in a path's last part. */
static bool find_below(const char *folder, const char *below, const char *const *names, struct library_path *out) {
  if (!*below) return find_in_folder(folder, names, out);
  size_t length = strcspn(below, "/");
  CLEANUP(text_free) struct text path = {0};
  text_printf(&path, "%s\\%.*s", folder, (int)length, below);
  WIN32_FIND_DATAW match;
  HANDLE listing = listing_open(text_string(&path), &match);
  if (!listing) return false;
  bool found;
  do {
    text_truncate(&path, strlen(folder) + 1);
    text_append_wide(&path, match.cFileName, wcslen(match.cFileName));
    found = !path.out_of_memory && find_below(path.data, below + length + (below[length] == '/'), names, out);
  } while (!found && FindNextFileW(listing, &match));
  FindClose(listing);
  return found;
}

/* "C:x" and "\x" depend on the working directory too. */
static bool is_fully_qualified(const char *path) {
  if (!path_is_absolute(path)) return false;
  return path_is_separator(path[1] == ':' ? path[2] : path[1]);
}

bool shared_library_find_in(const char *folders, const char *below, const char *const *names,
                            struct library_path *out) {
  while (folders && *folders) {
    CLEANUP(text_free) struct text folder = {0};
    for (bool quoted = false; *folders && (quoted || *folders != ';'); folders++) {
      if (*folders == '"') quoted = !quoted;
      else text_putc(&folder, *folders);
    }
    if (!folder.out_of_memory && is_fully_qualified(text_string(&folder)) && find_below(folder.data, below, names, out))
      return true;
    folders += *folders == ';';
  }
  return false;
}

bool shared_library_find_beside(const char *path, const char *const *names, struct library_path *out) {
  CLEANUP(text_free) struct text folder = {0}, real_folder = {0};
  text_append(&folder, path, path_folder_length(path));
  if (folder.length && find_in_folder(folder.data, names, out)) return true;
  return file_real_folder(path, &real_folder) && real_folder.length && find_in_folder(real_folder.data, names, out);
}

/* ---- The search path ---- */

static bool path_of(HMODULE library, struct library_path *out) {
  wchar_t path[sizeof out->text];
  return library && GetModuleFileNameW(library, path, COUNT_OF(path)) && keep_wide(path, out);
}

/* A plug-in that brings kiln.dll brings NVRTC in the same folder, which isn't the program's. */
static bool find_beside_kiln(const char *const *names, struct library_path *out) {
  HMODULE self = NULL;
  struct library_path own;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     (const wchar_t *)(const void *)path_separators, &self);
  return path_of(self, &own) && shared_library_find_beside(own.text, names, out);
}

bool shared_library_find(const char *const *names, struct library_path *out) {
  for (const char *const *name = names; *name; name++) {
    CLEANUP(wide_free) wchar_t *wide = wide_string(*name);
    if (wide && path_of(GetModuleHandleW(wide), out)) return true;
  }
  for (const char *const *name = names; *name; name++) {
    CLEANUP(wide_free) wchar_t *wide = wide_string(*name);
    if (path_of(load(wide, 0), out)) return true;
    if (name == names) snprintf(out->problem, sizeof out->problem, "%s", last_error_words());
  }
  return find_beside_kiln(names, out) || shared_library_find_in(process_variable("PATH"), "", names, out);
}

bool shared_library_find_named(const char *path_or_name, struct library_path *out) {
  if (path_folder_length(path_or_name) || path_is_absolute(path_or_name)) return keep_if_file(path_or_name, out);
  return shared_library_find((const char *const[]){path_or_name, NULL}, out);
}

/* On Windows a symbol belongs to one DLL, and no other can stand in for it. */
bool shared_library_find_provider(const char *symbol, struct library_path *out) {
  (void)symbol;
  (void)out;
  return false;
}
