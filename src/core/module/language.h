/* Tells what language an input is in. */
#ifndef KILN_CORE_MODULE_LANGUAGE_H
#define KILN_CORE_MODULE_LANGUAGE_H

#include <kiln/api/module.h>

#include "base/common.h"

/* AUTO if the ending doesn't say. */
kiln_language language_of_path(const char *path);

/* Whether the bytes start as a bundle, cubin or fatbin does. */
bool looks_binary(const void *bytes, size_t length);

/* `text` is clean. One that would suit both source languages is OpenCL C, which runs on more devices. */
kiln_language language_of_text(const char *text);

#endif
