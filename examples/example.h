/* What the examples share. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <kiln/kiln.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { EXIT_SKIPPED = 77 }; /* tells a test runner that this machine can't run the example */

/* The best device that `selector` matches; NULL stands for any. */
static inline const kiln_device *find_device_or_skip(const char *selector) {
  const kiln_device *device;
  if (kiln_device_find(selector, &device) == KILN_OK) return device;
  fprintf(stderr, "%s\n", kiln_error_message());
  exit(EXIT_SKIPPED);
}

static inline double seconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
