/* Makes a module of the embedded kernels, a recipe's settings and the user's expressions. */
#ifndef KILN_ALGORITHMS_COMPILE_H
#define KILN_ALGORITHMS_COMPILE_H

#include "algorithms/programs.h"

/* The module belongs to the context. On failure `out` is left alone. */
kiln_status compile_recipe(const struct context *context, const struct style *style, const struct recipe *recipe,
                           struct kernels *out);

#endif
