/* The spelling of paths. Nothing here looks at the disk. Paths are UTF-8, and "/" joins their parts on every system. */
#ifndef KILN_OS_PATH_H
#define KILN_OS_PATH_H

#include "base/common.h"

/* The characters that end a part of a path, for strcspn and its kin. */
extern const char path_separators[];
bool path_is_separator(char character);

/* True if a folder can't be put in front of it: "/usr", and on Windows also "C:\Users", "C:x" and "\\server\share". */
bool path_is_absolute(const char *path);

/* How much of `path` is its folder, with the final separator: 2 for "a/b", and 0 for a bare name. */
size_t path_folder_length(const char *path);

#endif
