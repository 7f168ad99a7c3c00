/* Whole files. */
#ifndef KILN_OS_FILE_H
#define KILN_OS_FILE_H

#include "base/text.h"

/* Appends the file to `out`. NOT_FOUND if it is missing, OUT_OF_RANGE past `max_bytes`, else IO. */
kiln_status file_read(const char *path, uint64_t max_bytes, struct text *out);

/* True for anything that exists and isn't a folder. */
bool file_exists(const char *path);

/* Equal for two paths to one file. */
struct file_identity {
  uint64_t volume, number;
};
bool file_identify(const char *path, struct file_identity *out); /* false where file_exists is */

#endif
