/* Reads the part of the Itanium C++ ABI's mangling that kernels use: no local names, operators or arithmetic. */
#ifndef KILN_BACKEND_CUDA_INSPECT_DEMANGLE_H
#define KILN_BACKEND_CUDA_INSPECT_DEMANGLE_H

#include <kiln/api/types.h>

#include "base/arena.h"
#include "binary/binary.h"

struct cxx_type {
  enum cxx_kind {
    CXX_NUMBER,
    CXX_NAMED,     /* a struct, an enum or void */
    CXX_DEPENDENT, /* a member of a template's argument, which only the compiler can resolve */
    CXX_POINTER,   /* or a reference */
    CXX_FUNCTION,
    CXX_LIST /* parameters, or template arguments */
  } kind;
  const char *text;
  kiln_type element;         /* of a number, or of one of CUDA's vectors */
  uint32_t lanes, alignment; /* where there is an `element` */
  uint64_t extent;           /* of an array: how many of the above it holds in all. 0 for anything else */
  bool is_const, is_bool;
  bool is_image_view;           /* of <kiln/image.h> */
  const struct cxx_type *inner; /* what a pointer points at; a function's parameters */
  const struct cxx_type **items;
  size_t count;
};

struct demangled {
  const char *name;                  /* "ns::scale<float>"; NULL if the symbol isn't mangled, or can't be read */
  const struct cxx_type *parameters; /* a list; NULL if it isn't a function, or they can't be read */
};

/* `out` lives in `arena`. Fails only when out of memory. With DATA_MODEL_UNKNOWN, the types whose size depends on it
 * have no `element`. */
kiln_status demangle(const char *symbol, enum data_model model, struct arena *arena, struct demangled *out);

#endif
