/* Translates preprocessed OpenCL C into CUDA C++ for NVRTC. docs/opencl-c.md says what is accepted. */
#ifndef KILN_CLC_TRANSLATE_H
#define KILN_CLC_TRANSLATE_H

#include "binary/signature.h"
#include "clc/options.h"

/* Added to the names of kernels and data, many of which C++ or CUDA would otherwise refuse: `and`, `norm`, `y1`. */
#define TRANSLATE_SUFFIX "_cl"

/* Deeper brackets, statements, declarators or initialisers are refused. */
enum { TRANSLATE_MAX_NESTING = 512 };
/* And so are more operators, or else-ifs, in one chain. */
enum { TRANSLATE_MAX_CHAIN = 4096 };

enum { TRANSLATE_MAX_ASM_OPERANDS = 1024 };

struct translate_input {
  const char *expanded;
  const struct options *options;
  /* For separate compilation: functions and data that aren't static link with those of other translated inputs. */
  bool linkable;
};

struct translation {
  const char *source;               /* includes nothing */
  const char *const *nvrtc_options; /* ends with NULL; the caller adds the architecture, and -rdc=true if linkable */
  /* Complete, with `symbol`, `traits`, `required_block` and every parameter's `bytes`. They don't list the trailing
   * struct launch_extent. A `local` pointer has 4 bytes. */
  struct signatures signatures;
};

/* `out` lives in `arena`. Program-scope data that isn't static is a module global, named with TRANSLATE_SUFFIX.
 * COMPILE for a source that is wrong or that can't be translated, and OUT_OF_RANGE past a limit; the message then reads
 * "file:line:column: error: ...". */
kiln_status translate(const struct translate_input *input, struct arena *arena, struct translation *out);

#endif
