/* Whole files. */
#ifndef KILN_BASE_FILE_H
#define KILN_BASE_FILE_H

#include "base/text.h"

/* Appends the file to `out`. NOT_FOUND if it is missing, OUT_OF_RANGE past `max_bytes`, else IO. */
kiln_status file_read(const char *path, uint64_t max_bytes, struct text *out);

/* True for anything that exists and isn't a folder. */
bool file_exists(const char *path);

#endif
