/* A file that is mapped for reading, so that a large model takes no memory of its own. C has no call for that, so
 * posix/ and windows/ each have one. Whatever is wrong ends the program with a message. */
#ifndef GPT2_MAPPING_H
#define GPT2_MAPPING_H

#include <stddef.h>

struct mapping {
  const char *data;
  size_t length;
};

struct mapping map_file(const char *path);
void unmap_file(struct mapping file);

#endif
