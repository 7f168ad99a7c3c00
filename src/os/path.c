#include "os/path.h"

#include <string.h>

bool path_is_separator(char character) { return character && strchr(path_separators, character); }

size_t path_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length && !path_is_separator(path[length - 1])) length--;
  return length;
}
