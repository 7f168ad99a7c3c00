#include "os/files.h"

#include "text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int input_open(const char *path, FILE **out) {
  *out = fopen(path, "rb");
  return *out ? EXIT_SUCCESS : failure("can't open %s: %s", path, strerror(errno));
}

size_t input_bytes(FILE *file) {
  struct stat status;
  return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : SIZE_MAX;
}

bool is_same_file(const char *first, const char *second) {
  struct stat a, b;
  return stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

int temporary_folder_create(const char *name, char **out) {
  const char *parent = getenv("TMPDIR");
  char *path = text_format("%s/%s-XXXXXX", parent && *parent ? parent : P_tmpdir, name);
  if (mkdtemp(path)) {
    *out = path;
    return EXIT_SUCCESS;
  }
  failure("can't make the folder %s: %s", path, strerror(errno));
  free(path);
  return EXIT_FAILURE;
}

void folder_remove(const char *path) { rmdir(path); }

bool standard_error_is_terminal(void) { return isatty(STDERR_FILENO); }
