#include "os/file.h"

#include <inttypes.h>
#include <string.h>

#include "base/digest.h"
#include "base/error.h"
#include "os/windows/win32.h"

static DWORD attributes_of(const char *path) {
  CLEANUP(wide_free) wchar_t *wide = wide_path(path);
  return wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
}

static kiln_status fail_reading(const char *path) {
  kiln_status status = last_error_is_absence() ? KILN_ERROR_NOT_FOUND : KILN_ERROR_IO;
  const char *cause = last_error_words();
  DWORD attributes = attributes_of(path);
  if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY) cause = "Is a directory";
  return FAIL(status, "can't read \"%s\": %s", path, cause);
}

/* Reads until the end rather than asking for a size, which pipes don't have. */
kiln_status file_read(const char *path, uint64_t max_bytes, struct text *out) {
  CLEANUP(handle_close) HANDLE file = handle_open(path, GENERIC_READ, OPEN_EXISTING);
  if (!file) return fail_reading(path);
  char piece[16 * KIB];
  for (uint64_t total = 0; total <= max_bytes;) {
    DWORD got = 0;
    if (!ReadFile(file, piece, sizeof piece, &got, NULL) && GetLastError() != ERROR_BROKEN_PIPE)
      return fail_reading(path);
    text_append(out, piece, got);
    if (got == 0 || out->out_of_memory) return text_status(out);
    total += got;
  }
  return FAIL(KILN_ERROR_OUT_OF_RANGE, "\"%s\" is larger than the limit of %" PRIu64 " bytes", path, max_bytes);
}

bool file_exists(const char *path) {
  DWORD attributes = attributes_of(path);
  return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

/* By its real path, since ReFS and some servers give different files the same number. */
bool file_identify(const char *path, struct file_identity *out) {
  if (!file_exists(path)) return false;
  CLEANUP(handle_close) HANDLE file = handle_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  CLEANUP(text_free) struct text real = {0};
  const char *name = file && handle_real_path(file, &real) && !real.out_of_memory ? real.data : path;
  memcpy(out, digest_of(name, strlen(name)).bytes, sizeof *out);
  return true;
}
