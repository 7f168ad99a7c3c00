#include "runner.h"

#include <stdio.h>
#include <stdlib.h>

#include "test.h"
#include "translate/host.h"

static kiln_context context; /* {0} on the host */
static kiln_language language;
static kiln_module modules[KILN_LANGUAGE_CUDA + 1];
static void *host_program;

static struct model loaded; /* with a copy of the pixels */
static kiln_image image;

bool runner_open(const char *place) {
  return strcmp(place, "host") == 0 || kiln_context_create(KILN_CONTEXT_DESC(.device = place), &context) == KILN_OK;
}

void runner_close(void) {
  free(loaded.bytes);
  kiln_context_destroy(context);
}

bool runner_translates(void) {
  return !context.id || strcmp(kiln_context_device(context)->platform->backend, "cuda") == 0;
}

bool runner_is_pocl(void) {
  return context.id && strstr(kiln_context_device(context)->platform->name, "Portable Computing");
}

bool runner_has(const char *extension) {
  if (!context.id) return true;
  for (const char *const *name = kiln_context_device(context)->extensions; *name; name++)
    if (strcmp(*name, extension) == 0) return true;
  return false;
}

bool runner_use(kiln_language wanted) {
  if (wanted == KILN_LANGUAGE_CUDA && !(context.id && runner_translates())) return false;
  language = wanted;
  const char *path = language == KILN_LANGUAGE_CUDA ? "tests/images/kernels.cu" : "tests/images/kernels.cl";
  if (context.id && !modules[language].id)
    assert_ok(
        kiln_module_create(context, KILN_MODULE_DESC(.path = path, .flags = KILN_MODULE_NO_CACHE), &modules[language]));
  if (!context.id && !host_program) {
    struct translation translation;
    assert_ok(translate_source(path, NULL, NULL, &translation));
    assert_non_null(host_program = host_build(&translation));
  }
  return true;
}

static size_t loaded_bytes(void) { return model_pixel_count(&loaded) * model_pixel_bytes(&loaded); }

static kiln_buffer buffer_of(const void *data, size_t bytes) {
  kiln_buffer buffer;
  assert_ok(kiln_buffer_create(context, KILN_BUFFER_DESC(.bytes = bytes), &buffer));
  assert_ok(kiln_upload(kiln_context_stream(context), buffer, 0, data, bytes));
  return buffer;
}

bool runner_load(const struct model *model) {
  free(loaded.bytes);
  loaded = *model;
  loaded.bytes = malloc(loaded_bytes());
  if (!loaded.bytes) abort();
  memcpy(loaded.bytes, model->bytes, loaded_bytes());
  if (!context.id) return true;

  assert_ok(kiln_image_destroy(image));
  image = (kiln_image){0};
  kiln_buffer memory = model->kind == KILN_IMAGE_1D_BUFFER ? buffer_of(model->bytes, loaded_bytes()) : (kiln_buffer){0};
  kiln_status status = kiln_image_create(
      context,
      KILN_IMAGE_DESC(.width = model->size[0], .height = model->size[1], .depth = model->size[2], .kind = model->kind,
                      .channels = model->channels, .pixel = model->pixel, .buffer = memory),
      &image);
  if (status != KILN_ERROR_UNSUPPORTED) assert_ok(status);
  assert_ok(kiln_buffer_destroy(memory));
  if (status != KILN_OK) return false;
  assert_ok(kiln_image_upload(kiln_context_stream(context), image, NULL, model->bytes, (kiln_layout){0}));
  return true;
}

/* Passes the image and the sampler as the CUDA back end does. */
static void run_on_host(const char *name, const struct job *job, const int *numbers) {
  uint64_t row_pitch = loaded.size[0] * model_pixel_bytes(&loaded);
  struct {
    void *pixels;
    uint32_t width, height, depth, format;
    uint64_t row_pitch, slice_pitch;
    int *stray_write;
  } view = {loaded.bytes,
            loaded.size[0],
            loaded.size[1],
            loaded.size[2],
            loaded.pixel | loaded.channels << 8,
            row_pitch,
            row_pitch * loaded.size[1],
            NULL};
  uint32_t flags = job->sampler;
  uint32_t addressing = flags & KILN_SAMPLER_BORDER   ? 4
                        : flags & KILN_SAMPLER_REPEAT ? 6
                        : flags & KILN_SAMPLER_MIRROR ? 8
                                                      : 2;
  uint32_t sampler =
      addressing | (flags & KILN_SAMPLER_NORMALIZED ? 1 : 0) | (flags & KILN_SAMPLER_LINEAR ? 0x20 : 0x10);
  void *places = job->places, *colors = job->colors;
  kiln_grid grid = kiln_blocks(1, 1);
  host_find(host_program, name)(&grid, (void *[]){&view, &sampler, &numbers, &places, &colors});
}

static void run_on_device(const char *name, const struct job *job, const int numbers[3]) {
  kiln_stream stream = kiln_context_stream(context);
  kiln_kernel kernel;
  assert_ok(kiln_kernel_find(modules[language], name, &kernel));
  size_t bytes = job->count * sizeof *job->colors;
  kiln_buffer buffers[] = {buffer_of(numbers, 3 * sizeof *numbers), buffer_of(job->places, bytes),
                           buffer_of(job->colors, bytes)};
  kiln_grid one = kiln_blocks(1, 1);
  if (language == KILN_LANGUAGE_CUDA)
    assert_ok(KILN_LAUNCH(stream, kernel, one, image, buffers[0], buffers[1], buffers[2]));
  else
    assert_ok(
        KILN_LAUNCH(stream, kernel, one, image, kiln_arg_sampler(job->sampler), buffers[0], buffers[1], buffers[2]));
  assert_ok(kiln_download(stream, job->colors, buffers[2], 0, bytes));
  for (size_t i = 0; i < COUNT_OF(buffers); i++) assert_ok(kiln_buffer_destroy(buffers[i]));
}

void runner_run(const struct job *job) {
  static const char *const kinds[] = {
      [KILN_IMAGE_1D] = "1d", [KILN_IMAGE_1D_BUFFER] = "1d_buffer", [KILN_IMAGE_1D_ARRAY] = "1d_array",
      [KILN_IMAGE_2D] = "2d", [KILN_IMAGE_2D_ARRAY] = "2d_array",   [KILN_IMAGE_3D] = "3d"};
  char name[64];
  snprintf(name, sizeof name, "%s%s", job->kernel,
           job->kernel[strlen(job->kernel) - 1] == '_' ? kinds[loaded.kind] : "");
  int numbers[] = {job->access, (int)job->count, (int)job->sampler};
  if (context.id) run_on_device(name, job, numbers);
  else run_on_host(name, job, numbers);
}

void runner_fetch(unsigned char *bytes) {
  if (context.id) assert_ok(kiln_image_download(kiln_context_stream(context), bytes, (kiln_layout){0}, image, NULL));
  else memcpy(bytes, loaded.bytes, loaded_bytes());
}
