#include "os/narrow_path.h"

bool narrow_path(const char *path, struct text *out) {
  text_puts(out, path);
  return true;
}

void narrow_reading(const char *name, struct text *out) { text_puts(out, name); }
