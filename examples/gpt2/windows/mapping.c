#include "../mapping.h"

#include <io.h>
#include <windows.h>

#include "../../example.h"

struct mapping map_file(const char *path) {
  FILE *stream = fopen(path, "rb");
  if (!stream) QUIT(EXIT_FAILURE, "can't open %s: %s", path, strerror(errno));
  HANDLE file = (HANDLE)_get_osfhandle(_fileno(stream));
  LARGE_INTEGER size;
  if (!GetFileSizeEx(file, &size) || size.QuadPart == 0) QUIT(EXIT_FAILURE, "%s is empty, or is no plain file", path);
  HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
  const char *data = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0) : NULL;
  if (!data) QUIT(EXIT_FAILURE, "can't map %s: Windows error %lu", path, GetLastError());
  CloseHandle(section);
  fclose(stream);
  return (struct mapping){data, (size_t)size.QuadPart};
}

void unmap_file(struct mapping file) { UnmapViewOfFile(file.data); }
