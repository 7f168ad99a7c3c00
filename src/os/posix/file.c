#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

static kiln_status fail_reading(const char *path) {
  int cause = errno;
  kiln_status status = cause == ENOENT || cause == ENOTDIR ? KILN_ERROR_NOT_FOUND : KILN_ERROR_IO;
  return FAIL(status, "can't read \"%s\": %s", path, strerror(cause));
}

/* Reads until the end rather than asking for a size, which pipes and /proc don't have. */
static kiln_status read_to_end(int file, const char *path, uint64_t max_bytes, struct text *out) {
  char piece[16 * KIB];
  for (uint64_t total = 0; total <= max_bytes;) {
    ssize_t got = read(file, piece, sizeof piece);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) return fail_reading(path);
    text_append(out, piece, (size_t)got);
    if (got == 0 || out->out_of_memory) return text_status(out);
    total += (uint64_t)got;
  }
  return FAIL(KILN_ERROR_OUT_OF_RANGE, "\"%s\" is larger than the limit of %" PRIu64 " bytes", path, max_bytes);
}

kiln_status file_read(const char *path, uint64_t max_bytes, struct text *out) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return fail_reading(path);
  kiln_status status = read_to_end(file, path, max_bytes, out);
  close(file);
  return status;
}

bool file_identify(const char *path, struct file_identity *out) {
  struct stat facts;
  if (stat(path, &facts) != 0 || S_ISDIR(facts.st_mode)) return false;
  *out = (struct file_identity){facts.st_dev, facts.st_ino};
  return true;
}

bool file_exists(const char *path) { return file_identify(path, &(struct file_identity){0}); }
