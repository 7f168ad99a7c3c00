/* A source's headers in a form that needs no file system: each is known by the name that #include gives it. */
#ifndef KILN_CLC_NAMED_HEADERS_H
#define KILN_CLC_NAMED_HEADERS_H

#include "clc/includes.h"

/* The header for a file that was found, in includes that aren't ambiguous. Messages still give the file's path.
 * The text lives in `arena`. */
kiln_status named_header(const struct includes *includes, size_t index, struct arena *arena, struct source_header *out);

#endif
