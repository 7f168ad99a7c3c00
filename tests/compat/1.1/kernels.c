/* Runs kernels.cl, and on CUDA kernels.cu: first from their source, and then from the bundles that 1.1 made of them. */
#include "../1.0/check.h"

#define FOLDER "tests/compat/1.1/"

static kiln_context gpu;
static kiln_stream stream;
static kiln_module module;
static kiln_buffer out;

static kiln_kernel find(const char *name) {
  kiln_kernel kernel;
  KILN_MUST(kiln_kernel_find(module, name, &kernel));
  return kernel;
}

static int integer_at(uint64_t index) {
  int value;
  KILN_MUST(KILN_DOWNLOAD(stream, &value, out, index, 1));
  return value;
}

static void offsets(void) {
  kiln_buffer added;
  KILN_MUST(KILN_ALLOC(gpu, int, 4, &added));
  KILN_MUST(KILN_FILL(stream, int, added, 0, 4, 1000));
  const kiln_launch_desc *desc = KILN_LAUNCH_DESC(.flags = KILN_LAUNCH_ISOLATED, .offset = {50});
  KILN_MUST(KILN_LAUNCH_WITH(stream, find("ids"), desc, kiln_threads(4), out, added));
  CHECK(integer_at(0) == 1050 && integer_at(3) == 1053);
}

static void over_block(void) {
  KILN_MUST(KILN_LAUNCH(stream, find("over_block"), kiln_blocks(1, 4), out));
  CHECK(integer_at(0) == 1 && integer_at(3) == 10);
}

static void images(int takes_sampler) {
  const float pixels[] = {1, 2, 3, 4, 5, 6, 7, 8};
  float blend[4];
  kiln_image from, to;
  KILN_MUST(kiln_image_create(gpu, KILN_IMAGE_DESC(.width = 2, .height = 1), &from));
  KILN_MUST(kiln_image_create(gpu, KILN_IMAGE_DESC(.width = 1, .height = 1), &to));
  KILN_MUST(kiln_image_upload(stream, from, NULL, pixels, (kiln_layout){0}));
  kiln_arg sampler = kiln_arg_sampler(KILN_SAMPLER_LINEAR | KILN_SAMPLER_NORMALIZED);
  if (takes_sampler) {
    REFUSED(INVALID_ARGUMENT, KILN_LAUNCH(stream, find("middle"), kiln_threads(1), to, out, sampler));
    KILN_MUST(KILN_LAUNCH(stream, find("middle"), kiln_threads(1), to, kiln_arg_image(from), sampler));
  } else {
    KILN_MUST(KILN_LAUNCH(stream, find("middle"), kiln_threads(1), to, from));
  }
  KILN_MUST(kiln_image_download(stream, blend, (kiln_layout){0}, to, NULL));
  CHECK(blend[0] == 3 && blend[1] == 4 && blend[2] == 5 && blend[3] == 6);
}

static void newer_language(void) {
  kiln_buffer results;
  float first;
  KILN_MUST(KILN_ALLOC(gpu, float, 4, &results));
  KILN_MUST(KILN_LAUNCH(stream, find("newer_language"), kiln_blocks(1, 4), results, 1.5));
  KILN_MUST(KILN_DOWNLOAD(stream, &first, results, 0, 1));
  CHECK(first == 4 * 1.5f * 1.5f + 3);
}

static void bfloat16(void) {
  kiln_buffer result;
  uint16_t bits;
  KILN_MUST(kiln_buffer_create(gpu, KILN_BUFFER_DESC(.bytes = 2, .type = KILN_BF16), &result));
  KILN_MUST(KILN_LAUNCH(stream, find("store"), kiln_threads(1), result, 1.5));
  KILN_MUST(kiln_download(stream, &bits, result, 0, 2));
  CHECK(bits == 0x3fc0);
}

int main(void) {
  gpu = open_device();
  stream = kiln_context_stream(gpu);
  const kiln_device *device = kiln_context_device(gpu);
  const int is_cuda = (device->features & KILN_FEATURE_CUDA_SOURCE) != 0;
  CHECK(device->features & KILN_FEATURE_IMAGES);
  KILN_MUST(KILN_ALLOC(gpu, int, 4, &out));

  for (const char *const *path = KILN_LIST(FOLDER "kernels.cl", FOLDER "opencl-c.kiln"); *path; path++) {
    KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = *path), &module));
    offsets();
    over_block();
    images(1);
    if (is_cuda) newer_language();
  }
  for (const char *const *path = KILN_LIST(FOLDER "kernels.cu", FOLDER "cuda.kiln"); is_cuda && *path; path++) {
    KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = *path), &module));
    bfloat16();
    over_block();
    images(0);
  }
  return kiln_context_destroy(gpu);
}
