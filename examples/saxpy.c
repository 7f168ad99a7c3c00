#include <kiln/kiln.h>
#include <stdio.h>

static const char source[] = "kernel void saxpy(global float *y, global const float *x, float a) {\n"
                             "  y[get_global_id(0)] += a * x[get_global_id(0)];\n"
                             "}\n";

int main(void) {
  float host_x[] = {1, 2, 3, 4}, host_y[] = {10, 20, 30, 40};
  kiln_context gpu;
  kiln_module module;
  kiln_kernel saxpy;
  kiln_buffer x, y;
  KILN_MUST(kiln_context_create(NULL, &gpu));
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "saxpy", &saxpy));
  KILN_MUST(KILN_ALLOC(gpu, float, 4, &x));
  KILN_MUST(KILN_ALLOC(gpu, float, 4, &y));

  kiln_stream stream = kiln_context_stream(gpu);
  KILN_MUST(KILN_UPLOAD(stream, x, 0, host_x, 4));
  KILN_MUST(KILN_UPLOAD(stream, y, 0, host_y, 4));
  KILN_MUST(KILN_LAUNCH(stream, saxpy, kiln_threads(4), y, x, 2.0));
  KILN_MUST(KILN_DOWNLOAD(stream, host_y, y, 0, 4));
  printf("%g %g %g %g\n", host_y[0], host_y[1], host_y[2], host_y[3]); /* 12 24 36 48 */
  return kiln_context_destroy(gpu);
}
