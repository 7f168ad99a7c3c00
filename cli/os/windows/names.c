#include "os/names.h"

#include "system.h"

#include <ctype.h>
#include <string.h>

static bool is_slash(char character) { return character == '/' || character == '\\'; }
static bool starts_with_drive(const char *path) { return isalpha((unsigned char)path[0]) && path[1] == ':'; }

const char *path_after_drive(const char *path) {
  bool has_prefix = is_slash(path[0]) && is_slash(path[1]) && (path[2] == '?' || path[2] == '.') && is_slash(path[3]);
  const char *drive = has_prefix ? path + 4 : path; /* as in \\?\C:\data */
  return starts_with_drive(drive) && is_slash(drive[2]) ? drive + 3 : path;
}

const char *path_file_name(const char *path) {
  const char *name = starts_with_drive(path) ? path + 2 : path;
  for (const char *at = name; *at; at++)
    if (is_slash(*at)) name = at + 1;
  return name;
}

static bool to_full_wide_path(const char *path, wchar_t out[LONGEST_PATH]) {
  wchar_t wide[LONGEST_PATH];
  if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH)) return false;
  return was_filled(GetFullPathNameW(wide, LONGEST_PATH, out, NULL));
}

bool paths_are_equal(const char *first, const char *second) {
  wchar_t full[2][LONGEST_PATH];
  return to_full_wide_path(first, full[0]) && to_full_wide_path(second, full[1]) &&
         CompareStringOrdinal(full[0], -1, full[1], -1, TRUE) == CSTR_EQUAL;
}

/* Windows' patterns have only * and ?. */
bool pattern_matches(const char *pattern, const char *name) {
  if (*pattern == '*')
    return pattern_matches(pattern + strspn(pattern, "*"), name) || (*name && pattern_matches(pattern, name + 1));
  if (!*pattern || !*name) return *pattern == *name;
  bool is_same = *pattern == '?' || tolower((unsigned char)*pattern) == tolower((unsigned char)*name);
  return is_same && pattern_matches(pattern + 1, name + 1);
}
