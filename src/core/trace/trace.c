#include "core/trace/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "core/trace/summary.h"
#include "os/process.h"
#include "os/thread.h"

#define FILE_END "\n]}\n"
static const double flush_seconds = 0.1;
static const double shortest_call = 5e-6; /* which keeps a polling loop from filling the disk */

_Atomic bool trace_switch;

static struct {
  mutex lock;
  long process;
  double origin, last_flush;
  bool summarises;
  struct summary summary;
  FILE *file;
  bool seekable;
  struct text path, unwritten;
  uint32_t threads, streams;
  size_t missed;
} trace = {.lock = MUTEX_INIT};

/* ---- The file. These run under the lock. ---- */

static void give_up(int cause) {
  fprintf(stderr, "kiln: KILN_TRACE: can't write \"%s\": %s\n", text_string(&trace.path), strerror(cause));
  if (trace.file) fclose(trace.file);
  trace.file = NULL;
}

/* Each flush ends the file properly, and the next writes over that end, so a crash leaves a trace that opens. */
static void flush(bool last) {
  if (trace.file && trace.process == process_id()) {
    bool ends = last || trace.seekable;
    if (ends) text_puts(&trace.unwritten, FILE_END);
    if (trace.unwritten.out_of_memory) give_up(ENOMEM);
    else if (fputs(text_string(&trace.unwritten), trace.file) < 0) give_up(errno);
    else if (ends && !last) fseek(trace.file, -(long)strlen(FILE_END), SEEK_CUR);
  }
  text_truncate(&trace.unwritten, 0);
  trace.last_flush = process_clock();
}

/* Times are written from integers, since %f follows the program's locale. */
static void put_thousandths(const char *key, double value) {
  uint64_t scaled = value > 0 ? (uint64_t)(value * 1e3) : 0;
  text_printf(&trace.unwritten, "\"%s\":%" PRIu64 ".%03u", key, scaled / 1000, (unsigned)(scaled % 1000));
}

static struct text *begin_event(char phase, const char *name, uint32_t track, double time) {
  struct text *out = &trace.unwritten;
  if (out->length > 64 * KIB || time - trace.last_flush > flush_seconds) flush(false);
  text_printf(out, ",\n{\"ph\":\"%c\",\"pid\":%ld,\"tid\":%" PRIu32 ",\"name\":", phase, trace.process, track);
  json_quote(out, name);
  text_putc(out, ',');
  put_thousandths("ts", (time - trace.origin) * 1e6);
  return out;
}

static uint32_t add_track(const char *owner, const char *noun, uint32_t *count) {
  ++*count;
  uint32_t track = trace.threads + trace.streams;
  text_printf(begin_event('M', "thread_name", track, 0), ",\"args\":{\"name\":\"%s %s %" PRIu32 "\"}}", owner, noun,
              *count);
  return track;
}

static uint32_t this_thread(void) {
  static _Thread_local uint32_t track;
  if (!track) track = add_track("host", "thread", &trace.threads);
  return track;
}

/* ---- Events ---- */

void trace_slice(const struct slice *slice) {
  LOCK_SCOPE(&trace.lock);
  if (trace.summarises) summary_add(&trace.summary, slice);
  if (!trace.file) return;
  struct text *out = begin_event('X', slice->name, slice->track ? slice->track : this_thread(), slice->start);
  text_putc(out, ',');
  put_thousandths("dur", slice->seconds * 1e6);
  text_printf(out, ",\"cat\":\"%s\",\"args\":{%s", slice->category, slice->details);
  if (slice->bytes) {
    text_printf(out, "%s\"bytes\":%" PRIu64 ",", *slice->details ? "," : "", slice->bytes);
    put_thousandths("GB/s", slice->seconds > 0 ? (double)slice->bytes / slice->seconds * 1e-9 : 0);
  }
  text_puts(out, "}}");
}

uint32_t trace_add_stream(const char *device_id) {
  LOCK_SCOPE(&trace.lock);
  return add_track(device_id, "stream", &trace.streams);
}

void trace_count_missed(size_t commands) {
  LOCK_SCOPE(&trace.lock);
  trace.missed += commands;
}

void trace_call(const char *name, double began) {
  static _Thread_local bool has_called;
  double seconds = process_clock() - began;
  if (trace.summarises || (has_called && seconds < shortest_call)) return;
  has_called = true;
  trace_slice(&(struct slice){"call", name, .start = began, .seconds = seconds, .details = ""});
}

void trace_build(const char *name, bool from_cache, double began) {
  trace_slice(&(struct slice){"compile", name, .start = began, .seconds = process_clock() - began,
                              .details = from_cache ? "\"cached\":true" : "\"cached\":false"});
}

void trace_range(const char *name) {
  LOCK_SCOPE(&trace.lock);
  text_puts(begin_event(name ? 'B' : 'E', name ? name : "", this_thread(), process_clock()), ",\"cat\":\"range\"}");
}

void trace_pool(const char *device_id, uint32_t number, uint64_t used_bytes, uint64_t idle_bytes) {
  char name[96];
  snprintf(name, sizeof name, "%s pool %" PRIu32, device_id, number);
  LOCK_SCOPE(&trace.lock);
  text_printf(begin_event('C', name, 0, process_clock()),
              ",\"args\":{\"used bytes\":%" PRIu64 ",\"idle bytes\":%" PRIu64 "}}", used_bytes, idle_bytes);
}

void trace_flush(void) {
  LOCK_SCOPE(&trace.lock);
  flush(false);
}

/* ---- Start and end ---- */

static void finish(void) {
  LOCK_SCOPE(&trace.lock);
  if (trace.summarises) summary_print(&trace.summary, stderr);
  flush(true);
  if (trace.file) fclose(trace.file);
  trace.file = NULL;
  if (trace.missed)
    fprintf(stderr, "kiln: KILN_TRACE: %zu commands couldn't be timed, and are left out\n", trace.missed);
}

static void open_file(const char *pattern) {
  for (const char *at = pattern; *at; at++) {
    if (at[0] == '%' && at[1] == 'p') text_printf(&trace.path, "%ld", trace.process);
    else text_putc(&trace.path, *at);
    if (at[0] == '%' && (at[1] == 'p' || at[1] == '%')) at++;
  }
  trace.file = trace.path.out_of_memory ? NULL : fopen(trace.path.data, "we");
  if (!trace.file) {
    give_up(errno);
    return;
  }
  setvbuf(trace.file, NULL, _IONBF, 0); /* or a forked child would write the same bytes again */
  trace.seekable = fseek(trace.file, 0, SEEK_CUR) == 0;
  text_printf(&trace.unwritten,
              "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
              "{\"ph\":\"M\",\"pid\":%ld,\"tid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"Kiln\"}}",
              trace.process);
  flush(false);
}

static void read_variable(void) {
  const char *setting = process_variable("KILN_TRACE");
  if (!setting) return;
  LOCK_SCOPE(&trace.lock);
  trace.process = process_id();
  trace.origin = process_clock();
  trace.summarises = strcmp(setting, "summary") == 0;
  if (!trace.summarises) open_file(setting);
  if (!trace.summarises && !trace.file) return;
  process_at_very_end(finish);
  atomic_store(&trace_switch, true);
}

void trace_start(void) {
  static once started = ONCE_INIT;
  run_once(&started, read_variable);
}
