/* Evaluates expressions in which work-items cooperate, in blocks of many shapes, and compares with a model. */
#ifndef KILN_TESTS_BUILTINS_COLLECTIVE_H
#define KILN_TESTS_BUILTINS_COLLECTIVE_H

#include <kiln/kiln.h>

#include "sweep.h"

/* A work-item, as a check's expression sees it. */
struct item {
  number x;      /* any small whole number that the type holds, or for `long` a large one */
  number factor; /* mostly 1 or -1, so that products stay exact */
  unsigned lane; /* its place among the items that cooperate */
  bool active;   /* it reaches the expression */
};

/* The items that cooperate: a sub-group, or a whole block. */
struct group {
  const struct item *items;
  unsigned size;
  const struct type *type;
};

enum operation { ADD, MUL, MIN, MAX, AND, OR, XOR, LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR };
enum span { WHOLE, INCLUSIVE, EXCLUSIVE };

struct collective {
  /* It may use x, factor, lane, `uint size` and the type T. With `divergent`, also `first`, the lowest active lane. */
  char expression[160];
  number (*model)(const struct group *group, const struct item *self, const struct collective *check);
  const struct type *type;
  bool divergent; /* only some items reach it */

  /* For the model `fold_model`. A `cluster` of 0 is the whole group. */
  enum operation operation;
  enum span span;
  unsigned cluster;
};

/* The model of every reduction and scan. MUL works on `factor`, the logical operations on `x > 0`, and the rest on x.
 */
number fold_model(const struct group *group, const struct item *self, const struct collective *check);

/* Defines a model from an expression in self, size, and X(lane). NAN stands for any result. */
#define MODEL(name, ...)                                                                                   \
  static number name(const struct group *group, const struct item *self, const struct collective *check) { \
    __attribute__((unused)) unsigned size = group->size, lane = self->lane;                                \
    (void)check;                                                                                           \
    return __VA_ARGS__;                                                                                    \
  }
#define X(lane) ((lane) < size && group->items[lane].active ? group->items[lane].x : NAN)

struct collective_program {
  bool over_sub_groups; /* else over the block */
  kiln_language language;
  const char *option;
  const char *header;   /* goes before the kernel; may be NULL */
  const char *prologue; /* goes first in the kernel; may be NULL */
};

/* Reports each check that misses, and then fails the test. */
void check_collectives(const struct collective_program *program, const struct collective *checks, size_t count);

#endif
