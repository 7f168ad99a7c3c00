#include "core/check/leaks.h"

#include <inttypes.h>
#include <string.h>

#include "core/check/check.h"
#include "core/image/image.h"

enum { MAX_GROUPS = 64 };

/* Objects of one kind and label share a line, so that a leak in a loop doesn't flood the screen. */
struct census {
  const struct context *context;
  bool labelled_only;
  struct group {
    enum object_kind kind;
    const char *label;
    uint64_t count, bytes;
  } groups[MAX_GROUPS];
  size_t group_count, unlisted;
  struct arena labels;
};

static void count(struct census *census, enum object_kind kind, const char *label, uint64_t bytes) {
  struct group *group = census->groups, *end = group + census->group_count;
  while (group < end && (group->kind != kind || strcmp(group->label, label) != 0)) group++;
  if (group == end) {
    const char *copy = census->group_count < MAX_GROUPS ? arena_strdup(&census->labels, label) : NULL;
    if (!copy) {
      census->unlisted++;
      return;
    }
    census->groups[census->group_count++] = (struct group){.kind = kind, .label = copy};
  }
  group->count++;
  group->bytes += bytes;
}

static bool has_memory(enum object_kind kind) { return kind == OBJECT_BUFFER || kind == OBJECT_IMAGE; }

static bool is_internal(uint64_t id) {
  struct object *object = object_acquire(id, id_kind(id));
  bool internal = object && atomic_load(&object->internal);
  if (object) object_release(object);
  return internal;
}

static void visit(uint64_t id, void *argument) {
  struct census *census = argument;
  if (is_internal(id)) return;
  struct object *object = has_memory(id_kind(id)) ? object_acquire(id, id_kind(id)) : NULL;
  if (object) {
    const struct buffer *buffer =
        id_kind(id) == OBJECT_IMAGE ? ((struct image *)object)->pixels : (struct buffer *)object;
    bool labelled = *buffer->label && !buffer->block->owner; /* a module's global got its label from Kiln */
    if (labelled || !census->labelled_only) count(census, id_kind(id), buffer->label, buffer->bytes);
    object_release(object);
  } else if (!census->labelled_only && id_kind(id) != OBJECT_KERNEL && id != census->context->stream.id) {
    count(census, id_kind(id), "", 0);
  }
}

static void report(struct context *context, bool labelled_only) {
  struct census census = {.context = context, .labelled_only = labelled_only};
  if (!labelled_only) count(&census, OBJECT_CONTEXT, "", 0);
  objects_visit(context, visit, &census);
  for (size_t i = 0; i < census.group_count; i++) {
    const struct group *group = &census.groups[i];
    CLEANUP(text_free) struct text line = {0};
    text_printf(&line, "never destroyed on %s: %" PRIu64 " %s%s", context->device->record.id, group->count,
                object_kind_name(group->kind), group->count == 1 ? "" : "s");
    if (*group->label) text_printf(&line, " \"%s\"", group->label);
    if (has_memory(group->kind)) text_printf(&line, " (%" PRIu64 " bytes)", group->bytes);
    if (census.unlisted && i + 1 == census.group_count) text_printf(&line, ", and %zu more", census.unlisted);
    check_print(text_string(&line));
  }
  arena_free(&census.labels);
}

void leaks_report_labelled(struct context *context) { report(context, true); }

static void report_context(uint64_t id, void *unused) {
  (void)unused;
  struct context *context = (struct context *)object_acquire(id, OBJECT_CONTEXT);
  if (!context) return;
  if (context->check_timeline) report(context, false);
  object_release(&context->object);
}

static void report_all(void) { objects_visit(NULL, report_context, NULL); }
static void book_report(void) {
  static struct exit_hook hook = {.run = report_all};
  process_at_very_end(&hook);
}

void leaks_report_at_end(void) {
  static once booked = ONCE_INIT;
  run_once(&booked, book_report);
}
