#include "os/names.h"

#include <fnmatch.h>
#include <string.h>

const char *path_after_drive(const char *path) { return path; }

const char *path_file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool paths_are_equal(const char *first, const char *second) { return strcmp(first, second) == 0; }

bool pattern_matches(const char *pattern, const char *name) { return fnmatch(pattern, name, FNM_CASEFOLD) == 0; }
