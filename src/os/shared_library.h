/* Finds and opens shared libraries. Nothing is ever closed, and nothing here touches the last error. */
#ifndef KILN_OS_SHARED_LIBRARY_H
#define KILN_OS_SHARED_LIBRARY_H

#include "base/common.h"

struct library_path {
  char text[4096];
  char problem[256]; /* the dynamic linker's words, if shared_library_find had no luck */
};

/* The type that any function's address is kept in, and cast back from. */
typedef void (*any_function)(void);

/* Opens a file that was found by a function below. NULL on failure, with the reason in `problem`, which lasts until
 * this thread's next call here. */
void *shared_library_open(const char *path, const char **problem);
any_function shared_library_symbol(void *library, const char *name); /* NULL if it has none */

/* In the functions below, `names` ends with NULL, and an earlier name wins. */

/* Takes a library that the process has loaded already, or else finds and loads one on the system's search path. On
 * Windows that is the program's folder, the system's, Kiln's own and PATH, but never the working directory. */
bool shared_library_find(const char *const *names, struct library_path *out);

/* Looks in FOLDER/BELOW for each folder in a list like PATH, which may be NULL. `below` may hold wildcards.
 * It loads nothing, and passes over relative folders, which would lead to the working directory. */
bool shared_library_find_in(const char *folders, const char *below, const char *const *names, struct library_path *out);

/* Looks in the folder of `path`, and in the folder of the file that it links to. */
bool shared_library_find_beside(const char *path, const char *const *names, struct library_path *out);

/* The file that a user means: a path, which is made absolute, or a bare name to find as above. */
bool shared_library_find_named(const char *path_or_name, struct library_path *out);

/* The library, linked or preloaded, that already gives the whole process `symbol`. */
bool shared_library_find_provider(const char *symbol, struct library_path *out);

#endif
