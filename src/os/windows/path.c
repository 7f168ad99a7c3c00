#include "os/path.h"

const char path_separators[] = "/\\";

bool path_is_absolute(const char *path) { return path_is_separator(path[0]) || (path[0] && path[1] == ':'); }
