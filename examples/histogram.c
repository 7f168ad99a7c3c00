/* histogram FILE: counts the byte values of any file on the device, and draws them as bars. */
#include "example.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

enum { BINS = 256, BINS_PER_BAR = 8, BAR_COLUMNS = 56, MAX_CHUNK_BYTES = 64 << 20 };

static const char source[] = {
#include "histogram.cl.inc"
};

struct counter {
  kiln_context gpu;
  kiln_kernel kernel;
  kiln_buffer chunk, counts;
  size_t chunk_bytes; /* a file may be larger than any buffer, so it goes through in chunks */
  uint32_t block, run_bytes;
  uint64_t bytes, on_device[BINS], on_cpu[BINS];
  double device_seconds;
};

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

static void count_chunk(struct counter *counter, const uint8_t *data, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) counter->on_cpu[data[i]]++;

  uint32_t counts[BINS];
  kiln_stream stream = kiln_context_stream(counter->gpu);
  kiln_grid grid = kiln_blocks(bytes / counter->run_bytes / counter->block + 1, counter->block);
  double start = seconds_now();
  KILN_MUST(kiln_upload(stream, counter->chunk, 0, data, bytes));
  KILN_MUST(kiln_zero(stream, counter->counts));
  KILN_MUST(KILN_LAUNCH(stream, counter->kernel, grid, counter->counts, counter->chunk, bytes, counter->run_bytes));
  KILN_MUST(KILN_DOWNLOAD(stream, counts, counter->counts, 0, BINS));
  if (bytes > 0) counter->device_seconds += seconds_now() - start;

  for (int bin = 0; bin < BINS; bin++) counter->on_device[bin] += counts[bin];
  counter->bytes += bytes;
}

static void count_file(struct counter *counter, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) QUIT(EXIT_FAILURE, "can't open %s: %s", path, strerror(errno));
  uint8_t *data = allocate(counter->chunk_bytes, 1);
  for (size_t bytes; (bytes = fread(data, 1, counter->chunk_bytes, file)) > 0;) count_chunk(counter, data, bytes);
  if (ferror(file)) QUIT(EXIT_FAILURE, "can't read %s: %s", path, strerror(errno));
  free(data);
  fclose(file);
}

static void draw(const uint64_t bins[BINS], uint64_t total) {
  static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  uint64_t bars[BINS / BINS_PER_BAR] = {0}, longest = 0;
  for (int bin = 0; bin < BINS; bin++) {
    bars[bin / BINS_PER_BAR] += bins[bin];
    if (bars[bin / BINS_PER_BAR] > longest) longest = bars[bin / BINS_PER_BAR];
  }
  for (int bin = 0; bin < BINS; bin += BINS_PER_BAR) {
    uint64_t count = bars[bin / BINS_PER_BAR], length = (count * BAR_COLUMNS * 8 + longest - 1) / longest;
    printf("%02x-%02x %12" PRIu64 " %5.1f%% ", bin, bin + BINS_PER_BAR - 1, count, 100.0 * count / total);
    for (; length >= 8; length -= 8) fputs("█", stdout);
    puts(eighths[length]);
  }
}

int main(int argc, char **argv) {
  if (argc != 2 || !strcmp(argv[1], "--help")) {
    fputs("Usage: histogram FILE\n", argc == 2 ? stdout : stderr);
    return argc == 2 ? EXIT_SUCCESS : EXIT_USAGE;
  }
  const kiln_device *device = find_device_or_skip(NULL);
  bool is_cpu = !strcmp(device->kind, "cpu"); /* atomics are slow there, so each block is one thread with a long run */
  struct counter counter = {.chunk_bytes = smaller(MAX_CHUNK_BYTES, device->max_buffer_bytes / 2),
                            .block = is_cpu ? 1 : smaller(BINS, device->max_block_threads),
                            .run_bytes = is_cpu ? 1 << 16 : 64};
  kiln_module module;
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device->id), &counter.gpu));
  KILN_MUST(kiln_module_create(counter.gpu, KILN_MODULE_DESC(.path = "histogram.cl", .source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "count_bytes", &counter.kernel));
  KILN_MUST(KILN_ALLOC(counter.gpu, uint8_t, counter.chunk_bytes, &counter.chunk));
  KILN_MUST(KILN_ALLOC(counter.gpu, uint32_t, BINS, &counter.counts));

  count_chunk(&counter, (const uint8_t *)"", 0); /* untimed: some drivers finish compiling at the first launch */
  count_file(&counter, argv[1]);
  KILN_MUST(kiln_context_destroy(counter.gpu));

  if (memcmp(counter.on_device, counter.on_cpu, sizeof counter.on_cpu) != 0)
    QUIT(EXIT_FAILURE, "the counts of %s differ from the CPU's", device->name);
  if (counter.bytes > 0) draw(counter.on_device, counter.bytes);
  printf("%" PRIu64 " bytes, uploaded and counted at %.2f GB/s on %s (%s); the CPU agrees\n", counter.bytes,
         counter.bytes ? counter.bytes / counter.device_seconds / 1e9 : 0, device->name, device->id);
  return EXIT_SUCCESS;
}
