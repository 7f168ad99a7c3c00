#include "os/narrow_path.h"

bool narrow_path(const char *path, struct text *out) {
  text_puts(out, path);
  return true;
}
