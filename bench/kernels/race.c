#include "race.h"

#include <stdlib.h>
#include <time.h>

enum { LAUNCHES = 20 };

double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_ms(double seconds[ROUNDS]) {
  qsort(seconds, ROUNDS, sizeof *seconds, by_value);
  return 1e3 * seconds[ROUNDS / 2];
}

kiln_module build(kiln_context context, const char *source, kiln_language language) {
  kiln_module module;
  KILN_MUST(kiln_module_create(
      context, KILN_MODULE_DESC(.source = source, .language = language, .flags = KILN_MODULE_NO_CACHE), &module));
  return module;
}

void launch(const struct contender *contender, int times) {
  while (times--)
    KILN_MUST(
        kiln_launch(contender->stream, contender->kernel, contender->grid, contender->args, contender->arg_count));
  KILN_MUST(kiln_stream_sync(contender->stream));
}

void race(struct contender *contenders, int count) {
  for (int round = 0; round < ROUNDS; round++)
    for (struct contender *each = contenders; each < contenders + count; each++) {
      launch(each, 2);
      double start = now();
      launch(each, LAUNCHES);
      each->seconds[round] = (now() - start) / LAUNCHES;
    }
}
