#include "launch_from_c.h"

void launch_from_c(kiln_stream stream, kiln_kernel kernel, uint64_t threads, kiln_buffer y, kiln_buffer x, int count) {
  for (int i = 0; i < count; i++) KILN_MUST(KILN_LAUNCH(stream, kernel, kiln_threads(threads), y, x, 2.0, i));
}
