/* A file is a magic string, a version, the length of its header, the header and the data. The header is a Python
 * dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } */
#include "npy.h"

#include "command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')
enum { MAGIC_BYTES = sizeof MAGIC - 1, MAX_HEADER_BYTES = 1 << 20, ALIGNMENT = 64 };

static const struct npy_element elements[] = {
    {"int8", "i8", "i1", 1, KILN_I8},        {"uint8", "u8", "u1", 1, KILN_U8},
    {"int16", "i16", "i2", 2, KILN_I16},     {"uint16", "u16", "u2", 2, KILN_U16},
    {"int32", "i32", "i4", 4, KILN_I32},     {"uint32", "u32", "u4", 4, KILN_U32},
    {"int64", "i64", "i8", 8, KILN_I64},     {"uint64", "u64", "u8", 8, KILN_U64},
    {"float16", "f16", "f2", 2, KILN_F16},   {"float32", "f32", "f4", 4, KILN_F32},
    {"float64", "f64", "f8", 8, KILN_F64},   {"bool", "bool", "b1", 1, KILN_U8},
    {"complex64", "c64", "c8", 8, KILN_F32}, {"complex128", "c128", "c16", 16, KILN_F64}};

const struct npy_element *npy_element_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(elements); i++)
    if (!strcmp(name, elements[i].name) || !strcmp(name, elements[i].short_name)) return &elements[i];
  return NULL;
}

bool npy_measure(struct npy_array *array) {
  int64_t bytes = (int64_t)array->element->bytes;
  bool is_empty = false;
  for (size_t axis = 0; axis < array->rank; axis++) {
    if (array->shape[axis] == 0) is_empty = true;
    else if (__builtin_mul_overflow(bytes, array->shape[axis], &bytes)) return false;
  }
  array->bytes = is_empty ? 0 : (size_t)bytes;
  return true;
}

size_t npy_format_header(const struct npy_array *array, char header[NPY_HEADER_BYTES]) {
  enum { PREFIX_BYTES = MAGIC_BYTES + 4 };
  char *end = header + PREFIX_BYTES;
  end += sprintf(end, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                 array->element->bytes == 1 ? '|' : NATIVE_ORDER, array->element->code);
  for (size_t axis = 0; axis < array->rank; axis++)
    end += sprintf(end, "%s%" PRIu64, axis ? ", " : "", array->shape[axis]);
  end += sprintf(end, "%s), }", array->rank == 1 ? "," : "");
  while ((end + 1 - header) % ALIGNMENT) *end++ = ' ';
  *end++ = '\n';

  size_t length = end - header - PREFIX_BYTES;
  memcpy(header, MAGIC, MAGIC_BYTES);
  memcpy(header + MAGIC_BYTES, (unsigned char[]){1, 0, length & 0xFF, length >> 8}, 4);
  return end - header;
}

/* ---- The header ---- */

struct reader {
  FILE *file;
  char *problem;
  const char *at; /* in the header */
  struct npy_array *array;
  bool is_swapped, is_fortran;
};

PRINTF_LIKE(2) static void explain(struct reader *reader, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(reader->problem, NPY_PROBLEM_BYTES, format, values);
  va_end(values);
}
#define REFUSE(...) (explain(reader, __VA_ARGS__), false)

static bool damaged(struct reader *reader) { return REFUSE("has a damaged header"); }

static bool accept(struct reader *reader, const char *token) {
  reader->at += strspn(reader->at, " \t\r\n");
  if (strncmp(reader->at, token, strlen(token)) != 0) return false;
  reader->at += strlen(token);
  return true;
}

/* A short string of printable ASCII, which is safe to show in a message. */
static bool accept_string(struct reader *reader, char *out, size_t room) {
  if (!accept(reader, "'") && !accept(reader, "\"")) return false;
  size_t length = 0;
  for (char quote = reader->at[-1]; *reader->at != quote; reader->at++) {
    if (*reader->at < ' ' || *reader->at > '~' || length + 1 == room) return false;
    out[length++] = *reader->at;
  }
  out[length] = '\0';
  reader->at++;
  return true;
}

static bool parse_descr(struct reader *reader) {
  char descr[32];
  if (accept(reader, "["))
    return REFUSE("holds a structured array; save its fields apart, or array.view(numpy.uint8) for a struct");
  if (!accept_string(reader, descr, sizeof descr) || !descr[0]) return damaged(reader);
  const char *code = descr + (strchr("<>|=", descr[0]) != NULL);
  reader->is_swapped = strchr("<>", descr[0]) && descr[0] != NATIVE_ORDER;
  for (size_t i = 0; i < COUNT_OF(elements); i++) {
    if (strcmp(code, elements[i].code) != 0) continue;
    reader->array->element = &elements[i];
    return true;
  }
  if (code[0] == 'O') return REFUSE("holds an object array; save numbers, as with array.astype(numpy.float32)");
  return REFUSE("holds the type '%s', which no kernel takes; save integers or floats of up to 64 bits", descr);
}

static bool parse_order(struct reader *reader) {
  reader->is_fortran = accept(reader, "True");
  return reader->is_fortran || accept(reader, "False") || damaged(reader);
}

static bool parse_shape(struct reader *reader) {
  struct npy_array *array = reader->array;
  if (!accept(reader, "(")) return damaged(reader);
  for (array->rank = 0; !accept(reader, ")"); array->rank++) {
    if (array->rank == NPY_MAX_RANK) return REFUSE("has more than %d dimensions", NPY_MAX_RANK);
    if (*reader->at < '0' || *reader->at > '9') return damaged(reader);
    char *end;
    array->shape[array->rank] = strtoull(reader->at, &end, 10); /* npy_measure refuses one that saturates */
    reader->at = end + (*end == 'L');                           /* Python 2 wrote 3L */
    if (!accept(reader, ",") && *reader->at != ')') return damaged(reader);
  }
  return true;
}

static bool parse_header(struct reader *reader) {
  static const struct {
    const char *key;
    bool (*parse)(struct reader *);
  } fields[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};
  unsigned seen = 0;
  if (!accept(reader, "{")) return damaged(reader);
  while (!accept(reader, "}")) {
    char key[16];
    if (!accept_string(reader, key, sizeof key) || !accept(reader, ":")) return damaged(reader);
    size_t i = 0;
    while (i < COUNT_OF(fields) && strcmp(key, fields[i].key) != 0) i++;
    if (i == COUNT_OF(fields)) return damaged(reader);
    if (!fields[i].parse(reader)) return false;
    if (!accept(reader, ",") && *reader->at != '}') return damaged(reader);
    seen |= 1U << i;
  }
  if (seen + 1 != 1U << COUNT_OF(fields)) return damaged(reader);
  return npy_measure(reader->array) || REFUSE("has a shape whose size overflows");
}

static bool unreadable(struct reader *reader) { return REFUSE("can't be read: %s", strerror(errno)); }

static bool read_header_bytes(struct reader *reader, void *to, size_t bytes) {
  if (fread(to, 1, bytes, reader->file) == bytes) return true;
  return ferror(reader->file) ? unreadable(reader) : REFUSE("is cut short, inside its header");
}

static bool read_magic(struct reader *reader) {
  char magic[MAGIC_BYTES];
  size_t bytes = fread(magic, 1, sizeof magic, reader->file);
  if (ferror(reader->file)) return unreadable(reader);
  if (bytes == 0) return REFUSE("is empty, not a .npy file");
  if (bytes >= 2 && !memcmp(magic, "PK", 2))
    return REFUSE("is a .npz archive; unzip it, or save one array with numpy.save");
  return !memcmp(magic, MAGIC, bytes) || REFUSE("is not a .npy file; make one with numpy.save");
}

static bool read_header(struct reader *reader) {
  unsigned char version[2], length[4] = {0};
  if (!read_magic(reader) || !read_header_bytes(reader, version, sizeof version)) return false;
  if (version[0] < 1 || version[0] > 3 || version[1] != 0)
    return REFUSE("has format version %d.%d; only 1.0 to 3.0 are known", version[0], version[1]);
  if (!read_header_bytes(reader, length, version[0] == 1 ? 2 : 4)) return false;
  size_t bytes = length[0] | length[1] << 8 | length[2] << 16 | (size_t)length[3] << 24;
  if (bytes > MAX_HEADER_BYTES) return REFUSE("has a header of %zu bytes; the limit is %d", bytes, MAX_HEADER_BYTES);

  char *header = calloc(bytes + 1, 1);
  if (!header) return unreadable(reader);
  reader->at = header;
  bool parsed = read_header_bytes(reader, header, bytes) && parse_header(reader);
  free(header);
  return parsed;
}

/* ---- The data ---- */

/* SIZE_MAX for a pipe, which can't tell. */
static size_t bytes_left(FILE *file) {
  off_t here = ftello(file);
  if (here < 0 || fseeko(file, 0, SEEK_END) != 0) return SIZE_MAX;
  off_t end = ftello(file);
  return fseeko(file, here, SEEK_SET) == 0 ? (size_t)(end - here) : 0;
}

static bool out_of_memory(struct reader *reader) {
  return REFUSE("needs %zu bytes, and there isn't that much memory", reader->array->bytes);
}

static bool read_data(struct reader *reader) {
  struct npy_array *array = reader->array;
  size_t present = bytes_left(reader->file);
  if (present >= array->bytes) {
    array->data = malloc(array->bytes + 1);
    if (!array->data) return out_of_memory(reader);
    present = fread(array->data, 1, array->bytes, reader->file);
  }
  if (ferror(reader->file)) return unreadable(reader);
  return present == array->bytes || REFUSE("is cut short: it has %zu of its %zu bytes of data", present, array->bytes);
}

static void swap_bytes(struct npy_array *array) {
  size_t width = array->element->code[0] == 'c' ? array->element->bytes / 2 : array->element->bytes;
  unsigned char *data = array->data;
  for (size_t start = 0; start < array->bytes; start += width) {
    for (size_t low = start, high = start + width - 1; low < high; low++, high--) {
      unsigned char kept = data[low];
      data[low] = data[high];
      data[high] = kept;
    }
  }
}

/* Walks the file's elements, whose first index runs fastest, and keeps `to` at each one's place in C order. */
static bool to_c_order(struct npy_array *array) {
  char *ordered = malloc(array->bytes + 1);
  if (!ordered) return false;
  size_t item = array->element->bytes, index[NPY_MAX_RANK] = {0}, stride[NPY_MAX_RANK];
  for (size_t axis = array->rank, bytes = item; axis-- > 0; bytes *= array->shape[axis]) stride[axis] = bytes;
  for (size_t from = 0, to = 0; from < array->bytes; from += item) {
    memcpy(ordered + to, (char *)array->data + from, item);
    for (size_t axis = 0; axis < array->rank; index[axis++] = 0) {
      to += stride[axis];
      if (++index[axis] < array->shape[axis]) break;
      to -= stride[axis] * array->shape[axis];
    }
  }
  free(array->data);
  array->data = ordered;
  return true;
}

bool npy_read(FILE *file, struct npy_array *array, char problem[NPY_PROBLEM_BYTES]) {
  struct reader reader = {.file = file, .problem = problem, .array = array};
  *array = (struct npy_array){0};
  if (read_header(&reader) && read_data(&reader) &&
      (!reader.is_fortran || to_c_order(array) || out_of_memory(&reader))) {
    if (reader.is_swapped) swap_bytes(array);
    return true;
  }
  free(array->data);
  array->data = NULL;
  return false;
}
