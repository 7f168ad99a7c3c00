/* Times several ways of doing one thing, which take turns so that a change in the card's clocks touches all alike. */
#ifndef KILN_BENCH_RACE_H
#define KILN_BENCH_RACE_H

#include <kiln/kiln.h>

enum { ROUNDS = 9 };

struct contender {
  kiln_stream stream;
  kiln_kernel kernel;
  kiln_grid grid;
  kiln_arg args[4];
  size_t arg_count;
  double seconds[ROUNDS];
};

double now(void);
double median_ms(double seconds[ROUNDS]);

/* Never from the cache. */
kiln_module build(kiln_context context, const char *source, kiln_language language);

/* Launches, and waits. */
void launch(const struct contender *contender, int times);

/* Fills in `seconds`, for one launch. */
void race(struct contender *contenders, int count);

#endif
