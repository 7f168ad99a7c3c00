/* Asks NVRTC for what a kernel's symbol doesn't spell: all the parameter types of an extern "C" kernel, enums,
 * dependent types, and the layout of structs. The questions are C++ that is appended to the source.
 *
 * Only compiling tells for sure which kernels there are. So the first run asks about those that skimming the source
 * suggests, and a second, shorter run follows only for a kernel that this missed. */
#ifndef KILN_BACKEND_CUDA_NVRTC_PROBE_H
#define KILN_BACKEND_CUDA_NVRTC_PROBE_H

#include "backend/cuda/module/target.h"
#include "backend/cuda/nvrtc/declarations.h"
#include "backend/cuda/nvrtc/program.h"

struct question {
  const char *scope, *name; /* "outer::" or "", and the rest */
  bool is_guess;            /* so there may be no such kernel */
  bool has_failed;
  char expression[48];
};

/* {0} is empty. */
struct probe {
  ARRAY(struct question) questions;
  ARRAY(const char *) expressions;
  struct text source;
};

/* Runs the program as program_run does, with questions about the declared kernels and about `instances`, which are
 * template kernels to instantiate and may be NULL. The questions leave no trace in the code or the log. */
kiln_status probe_run(struct probe *probe, struct program *program, const struct declarations *declarations,
                      const char *const *instances, struct text *log);

/* Improves the kernels of `binary`, which that run gave. The program is of no further use. A kernel that can't be named
 * from outside its scope keeps what the binary told. */
kiln_status probe_apply(struct probe *probe, struct program *program, const struct compiler *compiler,
                        const struct declarations *declarations, struct binary *binary);

void probe_free(struct probe *probe);

#endif
