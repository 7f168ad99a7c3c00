#include "../mapping.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../example.h"

struct mapping map_file(const char *path) {
  struct stat facts;
  int file = open(path, O_RDONLY);
  if (file < 0 || fstat(file, &facts) != 0) QUIT(EXIT_FAILURE, "can't open %s: %s", path, strerror(errno));
  if (!S_ISREG(facts.st_mode) || facts.st_size == 0) QUIT(EXIT_FAILURE, "%s is empty, or is no plain file", path);
  const char *data = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  if (data == MAP_FAILED) QUIT(EXIT_FAILURE, "can't map %s: %s", path, strerror(errno));
  close(file);
  return (struct mapping){data, (size_t)facts.st_size};
}

void unmap_file(struct mapping file) { munmap((void *)file.data, file.length); }
