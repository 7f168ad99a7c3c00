/* For a pass that needs some statements to have one way in and one way out. */
#ifndef KILN_CLC_PASSES_JUMPS_H
#define KILN_CLC_PASSES_JUMPS_H

#include "clc/passes/rewrite.h"

/* The jumps from elsewhere in a function into the statements that have been counted. */
struct entries {
  size_t count;
  const struct rewriter *rewriter;
  struct dictionary labels;
};

static inline struct entries start_counting_entries(const struct rewriter *rewriter) {
  return (struct entries){.rewriter = rewriter};
}
void count_entries(struct entries *entries, struct statement *statement);

/* Gives a list that runs the list `body`, and then `finally`, even where `body` jumps away. If it does, the list goes
 * on past `finally`, and the function needs allow_jumps. */
struct statement *with_finally(struct rewriter *rewriter, struct statement *body, struct statement *finally);

#endif
