/* sharpen PHOTO RESULT.png WIDTH: resizes a JPEG or PNG to that width, sharpens it, and checks the result on the CPU.
 * sharpen --draw PICTURE.png: makes a picture to try that on. */
#include "example.h"

#include <math.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

enum { CHANNELS = 4, ALPHA = 3, MAX_SIDE = 16384 };
enum { TOLERANCE = 4 }; /* in 255ths: a GPU's texture unit rounds its weights, and sharpening magnifies that */
static const float AMOUNT = 1.5f;

static const char source[] = {
#include "sharpen.cl.inc"
};

struct picture {
  int width, height;
  unsigned char *pixels; /* RGBA, row after row */
};

static void *allocate_pixels(int width, int height, size_t channel_bytes) {
  return allocate((size_t)width * height, CHANNELS * channel_bytes);
}

static size_t index_of(const struct picture *picture, int x, int y, int channel) {
  x = x < 0 ? 0 : x < picture->width ? x : picture->width - 1;
  y = y < 0 ? 0 : y < picture->height ? y : picture->height - 1;
  return ((size_t)y * picture->width + x) * CHANNELS + channel;
}

static void save(const char *path, const struct picture *picture) {
  if (!stbi_write_png(path, picture->width, picture->height, CHANNELS, picture->pixels, 0))
    QUIT(EXIT_FAILURE, "can't write %s: %s", path, strerror(errno));
}

/* ---- On the device ---- */

static kiln_image make_image(kiln_context gpu, const struct picture *size, kiln_pixel pixel) {
  kiln_image image;
  KILN_MUST(
      kiln_image_create(gpu, KILN_IMAGE_DESC(.width = size->width, .height = size->height, .pixel = pixel), &image));
  return image;
}

static void process(const kiln_device *device, const struct picture *photo, int taps, struct picture *result) {
  kiln_context gpu;
  kiln_module module;
  kiln_kernel resize, sharpen;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device->id), &gpu));
  KILN_MUST(kiln_module_create(gpu, KILN_MODULE_DESC(.path = "sharpen.cl", .source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "resize", &resize));
  KILN_MUST(kiln_kernel_find(module, "sharpen", &sharpen));

  /* The kernels see floats whatever the format, so the step between them can keep its precision. */
  kiln_image original = make_image(gpu, photo, KILN_PIXEL_UNORM8);
  kiln_image resized = make_image(gpu, result, KILN_PIXEL_F32);
  kiln_image sharp = make_image(gpu, result, KILN_PIXEL_UNORM8);

  kiln_stream stream = kiln_context_stream(gpu);
  kiln_grid each_pixel = kiln_threads_2d(result->width, result->height);
  kiln_arg blending = kiln_arg_sampler(KILN_SAMPLER_LINEAR | KILN_SAMPLER_NORMALIZED);
  KILN_MUST(kiln_image_upload(stream, original, NULL, photo->pixels, (kiln_layout){0}));
  KILN_MUST(KILN_LAUNCH(stream, resize, each_pixel, resized, original, blending, taps));
  KILN_MUST(KILN_LAUNCH(stream, sharpen, each_pixel, sharp, resized, AMOUNT));
  KILN_MUST(kiln_image_download(stream, result->pixels, (kiln_layout){0}, sharp, NULL));
  KILN_MUST(kiln_context_destroy(gpu));
}

/* ---- The same on the CPU ---- */

/* The coordinates run from 0 to 1. */
static double sample(const struct picture *photo, double u, double v, int channel) {
  double x = u * photo->width - 0.5, y = v * photo->height - 0.5, sum = 0;
  for (int row = (int)floor(y); row <= (int)floor(y) + 1; row++)
    for (int column = (int)floor(x); column <= (int)floor(x) + 1; column++)
      sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * photo->pixels[index_of(photo, column, row, channel)];
  return sum;
}

static float resized_value(const struct picture *photo, const struct picture *size, int taps, int x, int y,
                           int channel) {
  double sum = 0;
  for (int row = 0; row < taps; row++)
    for (int column = 0; column < taps; column++)
      sum += sample(photo, (x + (column + 0.5) / taps) / size->width, (y + (row + 0.5) / taps) / size->height, channel);
  return (float)(sum / taps / taps);
}

static float sharpened_value(const float *resized, const struct picture *size, int x, int y, int channel) {
  float own = resized[index_of(size, x, y, channel)], sum = 0;
  for (int row = y - 2; row <= y + 2; row++)
    for (int column = x - 2; column <= x + 2; column++) sum += resized[index_of(size, column, row, channel)];
  return channel == ALPHA ? own : fminf(fmaxf(own + AMOUNT * (own - sum / 25), 0), 255);
}

static void check_on_cpu(const struct picture *photo, int taps, const struct picture *result) {
  float *resized = allocate_pixels(result->width, result->height, sizeof *resized);
  for (int y = 0; y < result->height; y++)
    for (int x = 0; x < result->width; x++)
      for (int channel = 0; channel < CHANNELS; channel++)
        resized[index_of(result, x, y, channel)] = resized_value(photo, result, taps, x, y, channel);
  for (int y = 0; y < result->height; y++)
    for (int x = 0; x < result->width; x++)
      for (int channel = 0; channel < CHANNELS; channel++)
        if (fabsf(sharpened_value(resized, result, x, y, channel) - result->pixels[index_of(result, x, y, channel)]) >
            TOLERANCE)
          QUIT(EXIT_FAILURE, "pixel %d, %d differs from the CPU's", x, y);
  free(resized);
}

/* ---- A picture of our own: a Julia set ---- */

/* From 0 to 1: how long the point lasts before it flies off. */
static double julia(double real, double imaginary) {
  enum { STEPS = 120 };
  for (int step = 0; step < STEPS; step++) {
    double size = real * real + imaginary * imaginary, next = real * real - imaginary * imaginary - 0.8;
    if (size > 256) return sqrt(fmax(step - log2(log2(size) / 8), 0) / STEPS);
    imaginary = 2 * real * imaginary + 0.17;
    real = next;
  }
  return 1;
}

static void draw(const char *path) {
  enum { WIDTH = 240, HEIGHT = 135, SAMPLES = 4 };
  struct picture picture = {WIDTH, HEIGHT, allocate_pixels(WIDTH, HEIGHT, 1)};
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      double heat = 0, step = 3.2 / WIDTH / SAMPLES;
      for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++)
          heat += julia(step * (x * SAMPLES + column) - 1.6, step * (y * SAMPLES + row) - 0.9) / (SAMPLES * SAMPLES);
      for (int channel = 0; channel < CHANNELS; channel++)
        picture.pixels[index_of(&picture, x, y, channel)] =
            channel == ALPHA ? 255 : (unsigned char)(255 * fmin(fmax(2.6 * heat - 0.4 - 0.7 * channel, 0), 1));
    }
  }
  save(path, &picture);
  free(picture.pixels);
}

int main(int argc, char **argv) {
  if (argc == 3 && strcmp(argv[1], "--draw") == 0) {
    draw(argv[2]);
    return EXIT_SUCCESS;
  }
  char *end = NULL;
  long long width = argc == 4 ? strtoll(argv[3], &end, 10) : 0;
  if (width < 1 || width > MAX_SIDE || *end)
    QUIT(EXIT_USAGE, "usage: sharpen PHOTO RESULT.png WIDTH, with a width up to %d; or sharpen --draw PICTURE.png",
         MAX_SIDE);

  struct picture photo;
  photo.pixels = stbi_load(argv[1], &photo.width, &photo.height, NULL, CHANNELS);
  if (!photo.pixels) QUIT(EXIT_FAILURE, "can't read %s as a JPEG or PNG: %s", argv[1], stbi_failure_reason());
  double scale = (double)width / photo.width, height = fmax(round(photo.height * scale), 1);
  if (height > MAX_SIDE) QUIT(EXIT_FAILURE, "the result would be more than %d pixels high", MAX_SIDE);

  const kiln_device *device = find_device_or_skip(NULL);
  struct picture result = {(int)width, (int)height, allocate_pixels((int)width, (int)height, 1)};
  int taps = (int)ceil(1 / scale);
  process(device, &photo, taps, &result);
  check_on_cpu(&photo, taps, &result);
  save(argv[2], &result);
  printf("wrote %s, %d x %d, on %s; the CPU agrees\n", argv[2], result.width, result.height, device->name);
  stbi_image_free(photo.pixels);
  free(result.pixels);
  return EXIT_SUCCESS;
}
