/* Facts about the rounds of a loop. */
#ifndef KILN_CLC_ANALYZE_ROUNDS_H
#define KILN_CLC_ANALYZE_ROUNDS_H

#include "clc/tree/tree.h"

/* 0 unless they are known, and only a return can cut them short. The bounds may be constants, or lie at constant
 * distances from one variable, as in for (int i = x - 1; i <= x + 1; i++). */
uint64_t count_whole_rounds(const struct statement *loop);

/* Whether it ends when its counter gets to a limit, and in no other way. So it waits for nobody. */
bool only_counts(const struct statement *loop);

#endif
