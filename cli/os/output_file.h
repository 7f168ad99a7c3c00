/* Files that appear whole or not at all. */
#ifndef CLI_OS_OUTPUT_FILE_H
#define CLI_OS_OUTPUT_FILE_H

#include <stddef.h>

struct output_file {
  const char *path;
  const void *header; /* may be empty */
  size_t header_bytes;
  const void *data;
  size_t bytes;
};

/* Writes each file under a temporary name, and renames them once all are on the disk, so a failure or an interrupt
 * leaves what was there before. A link is followed and a file keeps its permissions; a device or pipe is written
 * directly, and /dev/stdout is standard output on every system. Reports a failure, and gives an exit code. */
int write_output_files(const struct output_file *files, size_t count);

/* Reports a path that plainly can't be written, before time is spent on its content. Gives an exit code. */
int check_output_path(const char *path);

#endif
