#include "os/file.h"

/* Linked in place of file_identify, so that no generated #include opens a real file. */
bool __wrap_file_identify(const char *path, struct file_identity *out);
bool __wrap_file_identify(const char *path, struct file_identity *out) {
  (void)path, (void)out;
  return false;
}
