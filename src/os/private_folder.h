/* A folder that only this user can write, whose files can therefore be trusted. Every failure is IO, and says why. */
#ifndef KILN_OS_PRIVATE_FOLDER_H
#define KILN_OS_PRIVATE_FOLDER_H

#include "base/text.h"

/* It stays the folder that was checked, whatever happens to its path. */
struct private_folder {
  const char *path; /* borrowed; NULL if it isn't open */
  intptr_t handle;
};

/* With `create`, makes it and its parents if they are missing; without, a missing one is NOT_FOUND. */
kiln_status private_folder_open(const char *path, bool create, struct private_folder *out);
void private_folder_close(struct private_folder *folder);

/* Appends a file to `out`, and makes its age 0. */
kiln_status private_folder_read(const struct private_folder *folder, const char *name, uint64_t max_bytes,
                                struct text *out);

/* The file appears whole or not at all. A writer that is killed leaves one called NAME.*PARTIAL_ENDING. */
#define PARTIAL_ENDING ".partial"
kiln_status private_folder_write(const struct private_folder *folder, const char *name, const void *bytes,
                                 size_t length);

/* A file that is gone already counts as removed. */
kiln_status private_folder_remove(const struct private_folder *folder, const char *name);

struct folder_file {
  const char *name;
  uint64_t bytes;
  double age_seconds;
};

/* Calls `visit` for each plain file, until it fails. */
kiln_status private_folder_visit(const struct private_folder *folder,
                                 kiln_status (*visit)(const struct folder_file *file, void *user), void *user);

#endif
