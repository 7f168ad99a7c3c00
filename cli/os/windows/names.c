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

bool paths_are_equal(const char *first, const char *second) {
  struct full_path a, b;
  return full_path_of(first, &a) && full_path_of(second, &b) &&
         CompareStringOrdinal(a.text, -1, b.text, -1, TRUE) == CSTR_EQUAL;
}

/* Windows' patterns have only * and ?. */
bool pattern_matches(const char *pattern, const char *name) {
  if (*pattern == '*')
    return pattern_matches(pattern + strspn(pattern, "*"), name) || (*name && pattern_matches(pattern, name + 1));
  if (!*pattern || !*name) return *pattern == *name;
  bool is_same = *pattern == '?' || tolower((unsigned char)*pattern) == tolower((unsigned char)*name);
  return is_same && pattern_matches(pattern + 1, name + 1);
}
