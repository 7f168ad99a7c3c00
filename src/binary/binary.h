/* Code for one target, with what is known of its contents: what a build gives, and what bundles and the cache keep. */
#ifndef KILN_BINARY_BINARY_H
#define KILN_BINARY_BINARY_H

#include "base/arena.h"
#include "base/array.h"
#include "base/text.h"
#include "binary/signature.h"

#define IMAGE_MAX_BYTES GIB

struct global {
  const char *name, *symbol;
};

/* {0} is empty. */
struct image {
  char target[24];           /* "sm_90" or "compute_90"; "" on OpenCL */
  uint32_t compiler_version; /* 1000 * major + 10 * minor of the CUDA toolkit that made it; 0 if unknown */
  struct text binary, log;
  ARRAY(struct signature) kernels;
  ARRAY(struct global) globals;
  struct arena arena; /* under the kernels and globals */
};

struct images {
  ARRAY(struct image) all;
};

/* These copy what they are given. */
kiln_status image_add_kernel(struct image *image, const struct signature *kernel);
kiln_status image_add_global(struct image *image, const char *name, const char *symbol);
kiln_status image_add_contents(struct image *image, const struct image *other); /* its kernels, globals and log */

/* Sorts the kernels by name, and drops those that are listed twice. */
void image_sort(struct image *image);

/* The kernel of exactly that name in a sorted image, or NULL. */
struct signature *image_find(const struct image *image, const char *name);

void image_free(struct image *image);
void images_free(struct images *images);

#endif
