#include "backend/cuda/inspect/unpack.h"

#include "os/library_files.h"
#include "os/shared_library.h"

static kiln_status load(const struct inspection *fatbin, const struct library_file *file, const char *symbol,
                        any_function *out) {
  struct library_path path = {0};
  const char *problem = path.problem;
  void *library = shared_library_find(file->names, &path) ? shared_library_open(path.text, &problem) : NULL;
  *out = library ? shared_library_symbol(library, symbol) : NULL;
  if (*out) return KILN_OK;
  return FAIL(KILN_ERROR_UNSUPPORTED,
              "%s is compressed, and %s can't be used to unpack it (%s); %s, or build with nvcc --no-compress",
              fatbin->name, file->names[0], problem ? problem : "it lacks a function", file->cure);
}

static kiln_status check_length(const struct inspection *fatbin, size_t got, size_t expected) {
  return got == expected ? KILN_OK : FAIL_DAMAGED(fatbin, "%s", "its code can't be unpacked");
}

kiln_status unpack_lz4(const struct inspection *fatbin, struct packed from, char *to) {
  typedef int decompressor(const char *from, char *to, int from_bytes, int to_bytes);
  any_function decompress;
  KILN_TRY(load(fatbin, &lz4_file, "LZ4_decompress_safe", &decompress));
  int got = ((decompressor *)decompress)(from.bytes, to, (int)from.length, (int)from.unpacked_length);
  return check_length(fatbin, (size_t)got, from.unpacked_length);
}

kiln_status unpack_zstd(const struct inspection *fatbin, struct packed from, char *to) {
  typedef size_t decompressor(void *to, size_t to_bytes, const void *from, size_t from_bytes);
  any_function decompress;
  KILN_TRY(load(fatbin, &zstd_file, "ZSTD_decompress", &decompress));
  size_t got = ((decompressor *)decompress)(to, from.unpacked_length, from.bytes, from.length);
  return check_length(fatbin, got, from.unpacked_length);
}
