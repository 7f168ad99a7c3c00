/* One call of each algorithm, which between them set every option. */
#include "../1.0/check.h"

enum { COUNT = 4 };

static kiln_context gpu;
static kiln_stream stream;

static kiln_buffer buffer_of(int a, int b, int c, int d) {
  kiln_buffer buffer;
  KILN_MUST(KILN_ALLOC(gpu, int, COUNT, &buffer));
  KILN_MUST(KILN_UPLOAD(stream, buffer, 0, ((const int[]){a, b, c, d}), COUNT));
  return buffer;
}

static int holds(kiln_buffer buffer, int a, int b, int c, int d) {
  int values[COUNT];
  KILN_MUST(KILN_DOWNLOAD(stream, values, buffer, 0, COUNT));
  return values[0] == a && values[1] == b && values[2] == c && values[3] == d;
}

int main(void) {
  gpu = open_device();
  stream = kiln_context_stream(gpu);
  kiln_buffer x = buffer_of(3, 1, 4, 2), y = buffer_of(1, 10, 0, 1);
  kiln_buffer out = buffer_of(0, 0, 0, 0), kept = buffer_of(0, 0, 0, 0);

  const kiln_fold_desc *largest =
      KILN_FOLD_DESC(.operation = KILN_MAX, .map = "x * y + c", .with = y, .constant = kiln_arg_int(5));
  KILN_MUST(kiln_reduce(stream, out, x, COUNT, largest));
  CHECK(holds(out, 15, 0, 0, 0));
  REFUSED(OUT_OF_RANGE, kiln_reduce(stream, out, x, COUNT + 1, NULL));

  const kiln_fold_desc *products = KILN_FOLD_DESC(.flags = KILN_FOLD_EXCLUSIVE, .combine = "a * b", .identity = "1");
  KILN_MUST(kiln_scan(stream, out, x, COUNT, products));
  CHECK(holds(out, 1, 3, 3, 12));

  const kiln_select_desc *indices =
      KILN_SELECT_DESC(.keep = "y == c", .map = "i", .with = y, .constant = kiln_arg_int(1));
  KILN_MUST(kiln_select(stream, out, kept, x, COUNT, indices));
  CHECK(holds(out, 0, 3, 3, 12) && holds(kept, 2, 0, 0, 0));

  KILN_MUST(kiln_sort(stream, x, COUNT, KILN_SORT_DESC(.flags = KILN_SORT_DESCENDING, .values = y)));
  CHECK(holds(x, 4, 3, 2, 1) && holds(y, 0, 1, 1, 10));
  return kiln_context_destroy(gpu);
}
