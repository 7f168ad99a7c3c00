/* A .safetensors file: the length of a JSON header, that header, and the tensors' bytes. */
#ifndef GPT2_SAFETENSORS_H
#define GPT2_SAFETENSORS_H

#include "../example.h"
#include "json.h"
#include "mapping.h"

enum stored_type { STORED_F32, STORED_F16, STORED_BF16, STORED_OTHER }; /* as in gpt2.cl */

struct tensor {
  char name[NAME_BYTES]; /* without the "transformer." that some files put first */
  enum stored_type type;
  uint64_t dimensions, shape[2]; /* the first two */
  const char *data;              /* in the mapped file */
  uint64_t bytes;
};

struct safetensors {
  const char *path;
  struct mapping content;
  struct tensor *tensors;
  size_t count;
};

struct safetensors safetensors_open(const char *path);
void safetensors_close(struct safetensors *file);

/* NULL if there is none. */
const struct tensor *safetensors_find(const struct safetensors *file, const char *name);

#endif
