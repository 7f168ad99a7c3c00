/* The front end from source to CUDA C++, as the CUDA back end drives it. */
#ifndef KILN_TESTS_TRANSLATE_TRANSLATED_H
#define KILN_TESTS_TRANSLATE_TRANSLATED_H

#include "clc/translate.h"

/* Reads `path` if `source` is NULL. `options` ends with NULL, or is NULL. `out` lasts until the next call. */
kiln_status translate_source(const char *path, const char *source, const char *const *options, struct translation *out);

#endif
