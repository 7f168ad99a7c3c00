/* Signatures. These records belong to the kernel's module, last as long as it does, and may grow. */
#ifndef KILN_API_SIGNATURE_H
#define KILN_API_SIGNATURE_H

#include <kiln/api/types.h>

/* Which arguments a parameter takes. */
typedef enum kiln_parameter_kind {
  KILN_PARAMETER_NUMBER = 0,  /* an integer, enum or floating-point scalar */
  KILN_PARAMETER_POINTER = 1, /* takes a buffer or kiln_arg_null */
  KILN_PARAMETER_SHARED = 2,  /* a `local` pointer: takes kiln_arg_shared */
  KILN_PARAMETER_BYTES = 3,   /* a struct or vector: takes kiln_arg_bytes */
  KILN_PARAMETER_UNKNOWN = 4  /* a foreign binary gave only its size: takes kiln_arg_bytes, or a buffer if 8 bytes */
} kiln_parameter_kind;

/* One entry of kiln_kernel_info.parameters. */
typedef struct kiln_parameter {
  size_t struct_size;
  const char *name;        /* "" if unknown */
  const char *declaration; /* with typedefs resolved: "global const float *x" */
  uint32_t kind;           /* a kiln_parameter_kind */
  uint32_t type;           /* a kiln_type: of a number, a vector's element, or what a pointer points at; else UNTYPED */
  uint64_t bytes;          /* of the value; 0 if the compiler doesn't tell */
} kiln_parameter;

#endif
