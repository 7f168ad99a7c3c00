/* A pipeline on three streams: while one chunk is computed, the next goes up and the one before comes down. */
#include "example.h"

#include <string.h>

enum { CHUNKS = 16, CHUNK_WORDS = 1 << 19, WORDS = CHUNKS * CHUNK_WORDS, SLOTS = 3, ROUNDS = 4 };

static const char source[] = {
#include "pipeline.cl.inc"
};

/* The device memory for one chunk on its way through. */
struct slot {
  kiln_buffer in, out;
  kiln_event uploaded, computed, downloaded;
};

struct pipeline {
  kiln_context gpu;
  kiln_kernel scramble;
  kiln_buffer input, output; /* pinned, so copies from and to them don't hold up the caller */
  struct slot slots[SLOTS];
};

static void queue_chunk(const struct pipeline *pipeline, int chunk, kiln_stream up, kiln_stream work,
                        kiln_stream down) {
  const struct slot *slot = &pipeline->slots[chunk % SLOTS];
  KILN_MUST(kiln_stream_wait(up, slot->downloaded)); /* the slot's last chunk; an event never recorded is done */
  KILN_MUST(KILN_COPY(up, uint32_t, slot->in, 0, pipeline->input, chunk * CHUNK_WORDS, CHUNK_WORDS));
  KILN_MUST(kiln_event_record(up, slot->uploaded));

  KILN_MUST(kiln_stream_wait(work, slot->uploaded));
  KILN_MUST(KILN_LAUNCH(work, pipeline->scramble, kiln_threads(CHUNK_WORDS), slot->out, slot->in, ROUNDS));
  KILN_MUST(kiln_event_record(work, slot->computed));

  KILN_MUST(kiln_stream_wait(down, slot->computed));
  KILN_MUST(KILN_COPY(down, uint32_t, pipeline->output, chunk * CHUNK_WORDS, slot->out, 0, CHUNK_WORDS));
  KILN_MUST(kiln_event_record(down, slot->downloaded));
}

static uint32_t *words_of(kiln_buffer buffer) {
  void *words;
  KILN_MUST(kiln_buffer_host(buffer, &words));
  return words;
}

static uint32_t scramble_on_cpu(uint32_t x) {
  for (int i = 0; i < ROUNDS; i++) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  return x;
}

/* Sends all the chunks through, checks them, and gives the seconds that it took. */
static double run(const struct pipeline *pipeline, kiln_stream up, kiln_stream work, kiln_stream down) {
  uint32_t *input = words_of(pipeline->input), *output = words_of(pipeline->output);
  for (uint32_t i = 0; i < WORDS; i++) input[i] = i + 1;
  memset(output, 0, WORDS * sizeof *output);

  double start = seconds_now();
  for (int chunk = 0; chunk < CHUNKS; chunk++) queue_chunk(pipeline, chunk, up, work, down);
  KILN_MUST(kiln_context_sync(pipeline->gpu));
  double seconds = seconds_now() - start;

  for (uint32_t i = 0; i < WORDS; i++)
    if (output[i] != scramble_on_cpu(input[i])) QUIT(EXIT_FAILURE, "word %u differs from the CPU's", i);
  return seconds;
}

static void create_slot(kiln_context gpu, struct slot *slot) {
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, CHUNK_WORDS, &slot->in));
  KILN_MUST(KILN_ALLOC(gpu, uint32_t, CHUNK_WORDS, &slot->out));
  KILN_MUST(kiln_event_create(gpu, &slot->uploaded));
  KILN_MUST(kiln_event_create(gpu, &slot->computed));
  KILN_MUST(kiln_event_create(gpu, &slot->downloaded));
}

int main(void) {
  const kiln_device *device = find_device_or_skip(NULL);
  const kiln_buffer_desc *pinned = KILN_BUFFER_DESC(.bytes = WORDS * sizeof(uint32_t), .memory = KILN_MEMORY_HOST);
  struct pipeline pipeline;
  kiln_module module;
  kiln_stream streams[3];
  KILN_MUST(kiln_context_create(KILN_CONTEXT_DESC(.device = device->id), &pipeline.gpu));
  KILN_MUST(kiln_module_create(pipeline.gpu, KILN_MODULE_DESC(.path = "pipeline.cl", .source = source), &module));
  KILN_MUST(kiln_kernel_find(module, "scramble", &pipeline.scramble));
  KILN_MUST(kiln_buffer_create(pipeline.gpu, pinned, &pipeline.input));
  KILN_MUST(kiln_buffer_create(pipeline.gpu, pinned, &pipeline.output));
  for (int i = 0; i < SLOTS; i++) create_slot(pipeline.gpu, &pipeline.slots[i]);
  for (int i = 0; i < 3; i++) KILN_MUST(kiln_stream_create(pipeline.gpu, &streams[i]));

  run(&pipeline, streams[0], streams[1], streams[2]); /* to warm up */
  double in_turn = run(&pipeline, streams[0], streams[0], streams[0]);
  double overlapped = run(&pipeline, streams[0], streams[1], streams[2]);
  printf("%.2f ms on one stream and %.2f ms on three, on %s (%s); the CPU agrees\n", 1e3 * in_turn, 1e3 * overlapped,
         device->name, device->id);
  KILN_MUST(kiln_context_destroy(pipeline.gpu));
  return EXIT_SUCCESS;
}
