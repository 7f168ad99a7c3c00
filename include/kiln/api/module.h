/* Modules and their kernels. */
#ifndef KILN_API_MODULE_H
#define KILN_API_MODULE_H

#include <kiln/api/signature.h>

typedef enum kiln_language {
  KILN_LANGUAGE_AUTO = 0,     /* from the file's ending, else from the content */
  KILN_LANGUAGE_OPENCL_C = 1, /* runs on every back end */
  KILN_LANGUAGE_CUDA = 2,
  KILN_LANGUAGE_BINARY = 3 /* PTX, cubin, fatbin or a Kiln bundle */
} kiln_language;

typedef struct kiln_module_desc {
  size_t struct_size;
  const char *path; /* a file, or the name that messages give to `source` */
  const void *source;
  size_t source_bytes;        /* 0: NUL-terminated text */
  const char *const *options; /* as in argv; -D, -U, -I, -w, -Werror and -cl-* mean the same on every back end, and
                                 the rest go to the vendor's compiler */
  uint32_t language;          /* a kiln_language */
  uint32_t flags;
} kiln_module_desc;
#ifndef __cplusplus
#define KILN_MODULE_DESC(...) KILN_DESC_(kiln_module_desc, __VA_ARGS__)
#endif

KILN_API kiln_status kiln_module_create(kiln_context context, const kiln_module_desc *desc, kiln_module *out);
KILN_API kiln_status kiln_module_destroy(kiln_module module); /* and its kernels */
KILN_API kiln_status kiln_kernel_find(kiln_module module, const char *name, kiln_kernel *out);

#endif
