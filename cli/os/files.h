/* Input files, temporary folders and terminals. Functions that return int report a failure, and give an exit code. */
#ifndef CLI_OS_FILES_H
#define CLI_OS_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Opens a file to read its bytes. /dev/stdin is standard input on every system. */
int input_open(const char *path, FILE **out);

/* How much there is to read in a file that was just opened. SIZE_MAX for a pipe or device, which can't tell. */
size_t input_bytes(FILE *file);

/* Whether both paths lead to one ordinary file. */
bool is_same_file(const char *first, const char *second);

/* Makes a new folder for this user, whose name starts with `name`. The caller frees the path. */
int temporary_folder_create(const char *name, char **out);

/* Does nothing unless the folder is empty. */
void folder_remove(const char *path);

bool standard_error_is_terminal(void);

#endif
