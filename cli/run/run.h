/* One use of `kiln run`. Functions that return int give an exit code. */
#ifndef CLI_RUN_RUN_H
#define CLI_RUN_RUN_H

#include "arguments.h"
#include "operand.h"

struct run {
  kiln_grid grid;
  kiln_launch_desc launch;
  uint64_t repeats; /* timed runs */
  struct operand *operands;
  size_t operand_count;
  char *source; /* the file's bytes, if it is to be built twice */
  size_t source_bytes;
  kiln_context context;
  kiln_stream stream;
  kiln_module module;
  kiln_kernel kernel;
  kiln_kernel_info kernel_info;
  kiln_module_info module_info;
  kiln_arg *args;
  size_t arg_count;
};

/* grid.c. `block` may be NULL. */
int parse_grid(const struct arguments *arguments, const char *threads, const char *block, struct run *run);

/* bind.c. Checks each operand against its parameter, where a launch would let a mistake through, and fills in `args`.
 */
int bind_operands(struct run *run);

/* ---- execute.c, in the order of their use ---- */

int open_context(const struct arguments *arguments, kiln_adapt adapt, struct run *run);
kiln_status build_kernel(const struct arguments *arguments, const char *const *options, struct run *run);
int check_outputs(const struct run *run); /* that none is a source */

/* Gives what the launch would, without running it. After that, OUT_OF_RANGE from a checked launch means a mistake in
 * the kernel, and not a block that is too large. */
kiln_status try_launch(const struct run *run);

/* On the inputs as they were read. It waits. */
kiln_status run_once(const struct run *run);
const char *advice_on(const struct run *run, kiln_status status); /* a further line for its failure, or "" */

int download_outputs(const struct run *run);
int write_outputs(const struct run *run);

struct times {
  double median, fastest, slowest; /* in seconds */
};
int time_kernel(const struct run *run, struct times *out);

void drop_kernel(struct run *run); /* and what was bound to it */
void close_context(struct run *run);

#endif
