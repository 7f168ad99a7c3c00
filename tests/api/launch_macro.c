/* Only ever compiled: with -DARGUMENT=buffer it must, and with -DARGUMENT=pointer it must not. */
#include <kiln/kiln.h>

kiln_status launch(kiln_stream stream, kiln_kernel kernel, kiln_buffer buffer, float *pointer) {
  return KILN_LAUNCH(stream, kernel, kiln_threads(1), ARGUMENT);
}
