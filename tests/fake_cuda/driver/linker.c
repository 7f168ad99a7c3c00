/* A linker that resolves nothing. Its result, which the double loads, is PTX inputs one after another, or the first
 * input if that is a cubin. */
#include "internal.h"

struct linker {
  struct object object;
  char *text;
  size_t length;
};

CALL(cuLinkCreate_v2, unsigned count, CUjit_option *options, void **values, CUlinkState *out) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(!count || (options && values), INVALID_VALUE);
  struct linker *linker = object_create(LINKER, sizeof *linker, &current_context()->object);
  *out = linker->object.handle;
  return CUDA_SUCCESS;
}

CALL(cuLinkAddData_v2, CUlinkState handle, CUjitInputType type, void *data, size_t bytes, const char *name,
     unsigned count, CUjit_option *options, void **values) {
  (void)name;
  ENTER(NEEDS_CONTEXT);
  FIND(linker, linker, LINKER, handle);
  REQUIRE(type == CU_JIT_INPUT_PTX || type == CU_JIT_INPUT_CUBIN, NOT_SUPPORTED);
  REQUIRE(data && memchr(data, 0, bytes) && (!count || (options && values)), INVALID_VALUE);
  size_t length = type == CU_JIT_INPUT_PTX ? strlen(data) : bytes;
  char *joined = realloc(linker->text, linker->length + length + 1);
  if (!joined) abort();
  memcpy(joined + linker->length, data, length);
  joined[linker->length + length] = '\0';
  linker->text = joined;
  linker->length += length;
  return CUDA_SUCCESS;
}

CALL(cuLinkComplete, CUlinkState handle, void **image, size_t *bytes) {
  ENTER(NEEDS_CONTEXT);
  FIND(linker, linker, LINKER, handle);
  REQUIRE(linker->text, INVALID_VALUE);
  *image = linker->text;
  if (bytes) *bytes = linker->length + 1;
  return CUDA_SUCCESS;
}

CALL(cuLinkDestroy, CUlinkState handle) {
  ENTER_TO_RELEASE(NEEDS_HEALTH);
  FIND(linker, linker, LINKER, handle);
  free(linker->text);
  object_destroy(&linker->object);
  return call.injected;
}
