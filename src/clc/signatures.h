/* Reads the kernels' signatures from preprocessed OpenCL C that an OpenCL compiler is going to build.
 *
 * That compiler judges the source, so nothing is refused here. A parameter of a type that Kiln doesn't know is
 * KILN_PARAMETER_UNKNOWN, and a kernel whose declaration it can't read is TRAIT_UNCHECKED. Where Kiln can read the
 * whole source, the signatures also say what each kernel may write and reach. */
#ifndef KILN_CLC_SIGNATURES_H
#define KILN_CLC_SIGNATURES_H

#include "base/arena.h"
#include "base/text.h"
#include "binary/signature.h"

/* `kernel void kiln_probe_sizes(global uint *sizes)`, to be run on one work-item. */
#define SIZE_PROBE_KERNEL "kiln_probe_sizes"

/* `out` lives in `arena`. Fails only when out of memory.
 * `required_block` is left 0, and so is `bytes` for a struct or union passed by value. If there are any of those,
 * `probe` is given the text of SIZE_PROBE_KERNEL, which is to be compiled after `expanded`. */
kiln_status signatures_parse(const char *expanded, struct arena *arena, struct signatures *out, struct text *probe);

/* How many sizes the probe writes. */
size_t signatures_missing_sizes(const struct signatures *signatures);

/* Takes what the probe wrote. */
void signatures_set_sizes(struct signatures *signatures, const uint32_t *sizes);

#endif
