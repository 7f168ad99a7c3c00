/* What a framework's custom operation pays for wrapping its stream and three pointers at each launch, on CUDA. */
#include <kiln/cuda.h>
#include <kiln/kiln.h>
#include <stdio.h>
#include <time.h>

enum { POINTERS = 3, BYTES = 4096, TRIES = 15 };

static const char source[] =
    "kernel void add(global int *sum, global int *x, global int *y) { *sum = *x + *y; }\n"
    "kernel void linger(global volatile int *word, int rounds) { while (rounds--) ++*word; }\n";

static kiln_context gpu;
static kiln_kernel add, linger;
static kiln_stream stream;
static kiln_buffer buffers[POINTERS];
static void *native_stream, *pointers[POINTERS];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void launch_plainly(void) {
  KILN_MUST(KILN_LAUNCH(stream, add, kiln_threads(1), buffers[0], buffers[1], buffers[2]));
}

static void launch_wrapped(void) {
  kiln_stream on;
  kiln_buffer wrapped[POINTERS];
  KILN_MUST(kiln_stream_wrap(gpu, native_stream, &on));
  for (int i = 0; i < POINTERS; i++)
    KILN_MUST(kiln_buffer_wrap(gpu, pointers[i], KILN_BUFFER_DESC(.bytes = BYTES), &wrapped[i]));
  KILN_MUST(KILN_LAUNCH(on, add, kiln_threads(1), wrapped[0], wrapped[1], wrapped[2]));
  for (int i = 0; i < POINTERS; i++) KILN_MUST(kiln_buffer_destroy(wrapped[i]));
  KILN_MUST(kiln_stream_destroy(on));
}

/* The device is kept busy, so that it falls `count` launches behind. */
static double seconds_each(void (*launch)(void), int count) {
  KILN_MUST(KILN_LAUNCH(stream, linger, kiln_threads(1), buffers[0], 50 * count));
  double start = now();
  for (int i = 0; i < count; i++) launch();
  double seconds = (now() - start) / count;
  KILN_MUST(kiln_stream_sync(stream));
  return seconds;
}

int main(void) {
  kiln_module module;
  void *context;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = "cuda"), &gpu));
  KILN_MUST(kiln_context_native(gpu, &context));
  KILN_MUST(KILN_CU(cuCtxSetCurrent(context))); /* as a framework has it */
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "add", &add));
  KILN_MUST(kiln_kernel_find(module, "linger", &linger));
  stream = kiln_context_stream(gpu);
  KILN_MUST(kiln_stream_native(stream, &native_stream));
  for (int i = 0; i < POINTERS; i++) {
    KILN_MUST(KILN_ALLOC(gpu, char, BYTES, &buffers[i]));
    KILN_MUST(kiln_buffer_native(buffers[i], stream, &pointers[i]));
  }

  for (int count = 4; count <= 400; count *= 10) {
    double plain = 1, wrapped = 1;
    for (int i = 0; i < TRIES; i++) {
      double a = seconds_each(launch_plainly, count), b = seconds_each(launch_wrapped, count);
      plain = a < plain ? a : plain;
      wrapped = b < wrapped ? b : wrapped;
    }
    printf("%3d launches ahead of the device: %.2f us plain, %.2f us wrapped\n", count, 1e6 * plain, 1e6 * wrapped);
  }
  return kiln_context_destroy(gpu);
}
