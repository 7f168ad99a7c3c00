/* The vendor's objects. The core provides the storage and the fields above `handle`; `open` fills in the rest. If
 * `foreign`, the core sets `handle` as well, and the back end checks and borrows it. */
#ifndef KILN_BACKEND_NATIVE_H
#define KILN_BACKEND_NATIVE_H

#include "backend/device.h"
#include "binary/signature.h"

struct native_context {
  struct device *device;
  bool foreign;
  bool sleeps; /* waits should leave the CPU idle */
  void *handle, *state;
  _Atomic bool lost; /* the back end has found that other code destroyed it */
};

struct native_stream {
  struct native_context *context;
  bool foreign;
  int priority;
  void *handle, *state;
};

/* As on CUDA, it may be recorded again at any time, and is done until first recorded. */
struct native_event {
  struct native_context *context;
  bool timed;
  void *handle;
};

enum memory_origin {
  MEMORY_ALLOCATED,
  MEMORY_PINNED,   /* the user's, at `host`, for the back end to pin */
  MEMORY_FOREIGN,  /* the user's, at `handle` */
  MEMORY_PART,     /* from `offset` on in the memory at `handle`, which opening replaces with its own */
  MEMORY_NONE,     /* under an empty buffer that wraps a null pointer; never opened */
  MEMORY_PAGEABLE, /* the user's, at `host`, for the length of one copy; never opened */
};

struct memory {
  kiln_memory kind;
  enum memory_origin origin;
  uint64_t offset, bytes;
  void *handle, *state;
  char *host; /* unless `kind` is DEVICE */
};

struct native_module {
  struct native_context *context;
  void *handle, *state;
};

struct native_kernel {
  const struct signature *signature;
  void *handle;
  uint32_t max_block_threads, block_multiple, registers;
  uint64_t static_shared_bytes, private_bytes;
  uint32_t cluster[3]; /* blocks that it must be launched in groups of; all 0 if any */
  mutex lock;          /* for a back end whose launch takes several calls */
};

#endif
