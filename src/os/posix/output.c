#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* ---- Signals that a write raises ----
 * They go to the writing thread, so it can block them and take them back, and the program's handlers stay as set. */

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

struct signal_state {
  sigset_t blocked, pending;
};

#define HOLD_WRITE_SIGNALS() \
  CLEANUP(discard_write_signals) struct signal_state signals_before_ __attribute__((unused)) = block_write_signals()

static struct signal_state block_write_signals(void) {
  struct signal_state before;
  sigset_t signals;
  sigemptyset(&signals);
  for (size_t i = 0; i < COUNT_OF(write_signals); i++) sigaddset(&signals, write_signals[i]);
  pthread_sigmask(SIG_BLOCK, &signals, &before.blocked);
  sigpending(&before.pending);
  return before;
}

static void discard_write_signals(const struct signal_state *before) {
  sigset_t ours;
  sigemptyset(&ours);
  for (size_t i = 0; i < COUNT_OF(write_signals); i++)
    if (!sigismember(&before->pending, write_signals[i])) sigaddset(&ours, write_signals[i]);
  while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0) continue;
  pthread_sigmask(SIG_SETMASK, &before->blocked, NULL);
}

/* ---- Writing ---- */

void output_stderr(const char *format, ...) {
  HOLD_WRITE_SIGNALS();
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fflush(stderr);
}

const char *sink_open(const char *path, struct sink *out) {
  int file;
  do {
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666); /* a named pipe waits here for its reader */
  } while (file < 0 && errno == EINTR);
  if (file < 0) return strerror(errno);
  struct stat facts;
  *out = (struct sink){.handle = file, .is_file = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode)};
  return NULL;
}

const char *sink_write(struct sink sink, uint64_t offset, const char *bytes, size_t length) {
  HOLD_WRITE_SIGNALS();
  int file = (int)sink.handle;
  for (size_t done = 0; done < length;) {
    ssize_t written = sink.is_file ? pwrite(file, bytes + done, length - done, (off_t)(offset + done))
                                   : write(file, bytes + done, length - done);
    if (written < 0 && errno != EINTR) return strerror(errno);
    if (written > 0) done += (size_t)written;
  }
  return NULL;
}

const char *sink_truncate(struct sink sink, uint64_t bytes) {
  return ftruncate((int)sink.handle, (off_t)bytes) == 0 ? NULL : strerror(errno);
}

const char *sink_close(struct sink sink) { return close((int)sink.handle) == 0 ? NULL : strerror(errno); }
