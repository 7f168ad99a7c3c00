#include "core/trace/describe.h"

#include <inttypes.h>

#include "base/json.h"
#include "core/memory/buffer.h"

static const char *label_at(struct place place) {
  const struct buffer *buffer = buffer_at(place);
  if (buffer) return buffer->label;
  return place.memory ? "(host memory)" : "(null)";
}

static void describe_launch(const struct launch *launch, struct description *out) {
  const uint64_t *threads = launch->extent.threads;
  out->category = "kernel";
  text_puts(&out->name, launch->kernel->signature->name);
  text_printf(
      &out->details,
      "\"threads\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "],\"block\":[%u,%u,%u],\"shared bytes\":%u,\"buffers\":[",
      threads[0], threads[1], threads[2], launch->block[0], launch->block[1], launch->block[2], launch->shared_bytes);
  for (uint32_t i = 0, listed = 0; i < launch->argument_count; i++) {
    if (launch->arguments[i].kind != ARGUMENT_PLACE) continue;
    if (listed++) text_putc(&out->details, ',');
    json_quote(&out->details, label_at(launch->arguments[i].place));
  }
  text_putc(&out->details, ']');
}

static void describe_copy(const struct copy *copy, struct description *out) {
  bool to_host = is_on_host(copy->to), from_host = is_on_host(copy->from);
  out->category = "copy";
  out->bytes = copy->row_bytes * copy->rows;
  text_puts(&out->name, to_host == from_host ? "copy" : to_host ? "download" : "upload");
  text_puts(&out->details, "\"to\":");
  json_quote(&out->details, label_at(copy->to));
  text_puts(&out->details, ",\"from\":");
  json_quote(&out->details, label_at(copy->from));
}

static void describe_fill(const struct fill *fill, struct description *out) {
  out->category = "fill";
  out->bytes = fill->bytes;
  text_puts(&out->name, "fill");
  text_puts(&out->details, "\"to\":");
  json_quote(&out->details, label_at(fill->to));
}

void describe_command(const struct command *command, struct description *out) {
  text_free(&out->name);
  text_free(&out->details);
  out->bytes = 0;
  switch (command->kind) {
  case COMMAND_LAUNCH: describe_launch(&command->launch, out); break;
  case COMMAND_COPY: describe_copy(&command->copy, out); break;
  case COMMAND_FILL: describe_fill(&command->fill, out); break;
  }
}
