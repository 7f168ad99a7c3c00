/* The algorithms' kernels, compiled for each kind of call on first need and kept with the context. */
#ifndef KILN_ALGORITHMS_PROGRAMS_H
#define KILN_ALGORITHMS_PROGRAMS_H

#include "algorithms/style.h"
#include "core/device/context.h"

enum { MAX_PROGRAM_KERNELS = 7 };
enum expression { EXPRESSION_MAP, EXPRESSION_KEEP, EXPRESSION_COMBINE, EXPRESSION_IDENTITY, EXPRESSIONS };

struct recipe;

/* A file in kernels/, and how to compile it. */
struct source {
  const char *file;
  const char *serial_file; /* takes its place on a CPU, unless it is NULL */
  struct source_kernel {
    const char *name; /* NULL leaves a gap */
    enum { EVERYWHERE, ON_GPUS, WHERE_BLOCKS_WAIT } exists;
  } kernels[MAX_PROGRAM_KERNELS];
  void (*write_settings)(const struct recipe *recipe, const struct style *style, struct text *out);
};

/* A kind of call: all that is compiled in. */
struct recipe {
  const struct source *source;
  struct choices {
    uint8_t from, with, to, kept; /* each a kiln_type; a sort's keys and values are `from` and `with` */
    uint8_t operation;
    bool has_constant, exclusive, descending;
  } choices;
  const char *expressions[EXPRESSIONS]; /* NULL for those that the user left out */
};

/* In the order of the source's list. */
struct kernels {
  kiln_module module;
  kiln_kernel at[MAX_PROGRAM_KERNELS];
};

struct programs;
kiln_status programs_of(struct context *context, struct programs **out);

/* Tests change it before the context's first algorithm, to run one device's kernels on another. */
struct style *programs_style(struct programs *programs);

kiln_status programs_find(struct programs *programs, const struct recipe *recipe, struct kernels *out);

#endif
