/* The seam between the core and a back end.
 * The core validates and decides; a back end only translates to its vendor's calls, and reports failures with FAIL.
 * Every function may be called from any thread. Those that release something can't fail, and leave the last error
 * alone. */
#ifndef KILN_BACKEND_BACKEND_H
#define KILN_BACKEND_BACKEND_H

#include <kiln/kiln.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/text.h"
#include "binary/binary.h"
#include "clc/includes.h"
#include "os/thread.h"

/* ---- Devices ---- */

struct platform {
  kiln_platform record;
  const struct backend *backend;
  void *handle;
};

struct device {
  kiln_device record; /* the core fills in `id` */
  const struct backend *backend;
  void *handle;
  kiln_version driver_version;
  uint32_t max_block[3];
  uint64_t max_blocks[3];
  uint64_t max_pitch;      /* for one pitched copy */
  bool compiles;           /* false if it can only load binaries */
  bool shares_host_memory; /* so staging a transfer would only add a copy */
  bool reads_pageable;     /* it needs no staging by the driver, whose copies therefore may not wait */
  _Atomic(char *) lost;    /* set by the core: the message that later calls repeat */
  _Atomic int lost_code;
};

/* What a back end found. It lives in `arena`, which is never freed. */
struct discovery {
  kiln_backend record;
  ARRAY(struct platform *) platforms;
  ARRAY(struct device *) devices;
  struct arena arena;
};

/* Turns a failure to find devices into the discovery's `problem`. Only a lack of memory stays a failure. */
kiln_status discovery_excuse(struct discovery *discovery, kiln_status status);

/* ---- The vendor's objects. The core provides the storage and the fields above `handle`; `open` fills in the rest. If
 * `foreign`, the core sets `handle` as well, and the back end checks and borrows it. ---- */

struct native_context {
  struct device *device;
  bool foreign;
  void *handle, *state;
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
  MEMORY_PAGEABLE, /* the user's, at `host`, for the length of one copy; never opened */
};

struct memory {
  kiln_memory kind;
  enum memory_origin origin;
  uint64_t offset, bytes;
  void *handle;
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
  mutex lock; /* for a back end whose launch takes several calls */
};

/* ---- What a module is built from ---- */

/* All that a device and its compiler bring to a build. */
struct toolchain {
  struct text identity; /* for the cache's key */
  struct preprocess_target dialect;
  struct text extensions; /* storage for the dialect's */
};

/* One input, read and checked as far as the core can. */
struct unit {
  const char *name;
  kiln_language language;
  bool vendor_source;
  struct text text; /* a source, clean and (if OpenCL C, unless `vendor_source`) expanded; or a binary, unchecked */
  struct options options;
  ARRAY(struct source_header) headers;
  struct includes includes;   /* of a source that the vendor preprocesses */
  const char *const *kernels; /* to instantiate; may be NULL */
  struct images bundled;      /* in place of `text`: a bundle's images, for the back end to choose from */
  struct arena arena;
};

struct build {
  const struct unit *units;
  size_t count;
  bool link;   /* else there is one unit */
  bool cached; /* so the image's binary is wanted */
};

/* ---- Work. All of it has been checked, and none of it is empty. ---- */

enum { MAX_ARGUMENTS = 256, INLINE_VALUE_BYTES = 16 };

struct place {
  const struct memory *memory; /* NULL for a null pointer */
  uint64_t offset;
};

static inline char *place_host(struct place place) { return place.memory->host + place.offset; }
static inline bool is_on_host(struct place place) { return place.memory->kind == KILN_MEMORY_HOST; }

struct argument {
  enum argument_kind { ARGUMENT_VALUE, ARGUMENT_PLACE, ARGUMENT_SHARED } kind;
  uint32_t bytes; /* of the value, or of the shared memory */
  union {
    unsigned char value[INLINE_VALUE_BYTES];
    const void *large_value; /* if longer than that */
    struct place place;
    uint32_t shared_offset; /* within the launch's shared_bytes */
  };
};

/* The address of the value, or of the shared offset. */
static inline const void *argument_value(const struct argument *argument) {
  bool large = argument->bytes > INLINE_VALUE_BYTES && argument->kind == ARGUMENT_VALUE;
  return large ? argument->large_value : argument->value;
}

struct launch {
  struct native_kernel *kernel;
  struct launch_extent extent; /* whole blocks, unless the kernel has TRAIT_ANY_BLOCK */
  uint64_t blocks[3];
  uint32_t block[3];
  uint32_t shared_bytes; /* all the dynamic shared memory */
  bool cooperative;
  uint32_t argument_count;
  const struct argument *arguments;
};

/* At most one side is PAGEABLE. Submitting such a copy returns once that side has been read or filled. */
struct copy {
  struct place to, from;
  uint64_t row_bytes, rows;
  uint64_t to_pitch, from_pitch; /* if rows > 1 */
};

static inline bool copy_is_pageable(const struct copy *copy) {
  return copy->to.memory->origin == MEMORY_PAGEABLE || copy->from.memory->origin == MEMORY_PAGEABLE;
}

struct fill {
  struct place to;
  uint64_t bytes;
  uint32_t pattern_bytes; /* the shortest that gives the same result */
  unsigned char pattern[16];
};

struct command {
  enum command_kind { COMMAND_LAUNCH, COMMAND_COPY, COMMAND_FILL } kind;
  union {
    struct launch launch;
    struct copy copy;
    struct fill fill;
  };
};

/* Work for the CPU, in stream order. The back end calls `run` exactly once, and then no longer touches the task. */
struct host_task {
  void (*run)(struct host_task *task, kiln_status earlier_work);
};

struct backend {
  const char *name;
  struct staging_tuning {
    uint64_t smallest_upload, smallest_download; /* in bytes; below these the driver is quicker by itself */
    uint64_t smallest_step;                      /* that is worth a copy and an event of its own */
  } staging;

  /* Called once. Having no device is no failure: `out->record.problem` explains it. */
  kiln_status (*discover)(struct discovery *out);
  kiln_status (*attribute)(const struct device *device, uint32_t number, size_t index, int64_t *out);
  /* Optional. Asks the platform if `device` is NULL. */
  kiln_status (*string)(const struct platform *platform, const struct device *device, uint32_t number,
                        struct text *out);
  /* Optional: the version of a compiler that is separate from the driver. */
  kiln_status (*compiler_version)(kiln_version *out);

  kiln_status (*context_has_device)(void *foreign_context, const struct device *device, bool *has);
  kiln_status (*context_open)(struct native_context *context);
  void (*context_close)(struct native_context *context);
  /* Optional. Lets each context's streams use the other's memory and events. */
  kiln_status (*context_connect)(struct native_context *a, struct native_context *b);
  kiln_status (*free_bytes)(struct native_context *context, uint64_t *out); /* optional */

  kiln_status (*memory_open)(struct native_context *context, struct memory *memory);
  void (*memory_close)(struct native_context *context, struct memory *memory);
  bool (*is_pinned)(struct native_context *context, const void *host); /* optional */

  kiln_status (*stream_open)(struct native_stream *stream);
  void (*stream_close)(struct native_stream *stream); /* its work has finished */
  kiln_status (*stream_sync)(struct native_stream *stream);
  kiln_status (*stream_query)(struct native_stream *stream, bool *done); /* optional */
  kiln_status (*stream_wait)(struct native_stream *stream, struct native_event *event);
  /* Never a fill of host memory, or a copy with host memory on both sides: the core makes tasks of those. */
  kiln_status (*submit)(struct native_stream *stream, const struct command *command);
  kiln_status (*submit_task)(struct native_stream *stream, struct host_task *task);

  kiln_status (*event_open)(struct native_event *event);
  void (*event_close)(struct native_event *event);
  kiln_status (*event_record)(struct native_stream *stream, struct native_event *event);
  kiln_status (*event_query)(struct native_event *event, bool *done);
  kiln_status (*event_sync)(struct native_event *event);
  kiln_status (*event_elapsed)(struct native_event *start, struct native_event *end, double *seconds); /* both done */

  /* Optional; without them the core submits a graph's commands one by one. `*graph` starts as NULL, and is made to run
   * `commands` from now on. Runs that are already queued survive an update and a close. */
  kiln_status (*graph_update)(struct native_context *context, void **graph, const struct command *commands,
                              size_t count);
  kiln_status (*graph_launch)(struct native_stream *stream, void *graph);
  void (*graph_close)(struct native_context *context, void *graph);

  /* Optional: for the vendor's profiler. A NULL name closes the calling thread's innermost range. */
  kiln_status (*switch_profiler)(struct native_context *context, bool on);
  void (*mark_range)(const char *name);

  /* ---- Modules. The core calls module_close and frees the image whether or not a build or a load succeeded. ---- */

  /* Loads no compiler. `device` is NULL when compiling ahead of time. */
  kiln_status (*toolchain)(const struct device *device, struct toolchain *out);
  /* Optional: appends the images for a target such as "sm_90", with no device. */
  kiln_status (*compile)(const struct unit *unit, const char *target, struct images *out);

  kiln_status (*module_build)(struct native_module *module, const struct build *build, struct image *out);
  kiln_status (*module_load)(struct native_module *module, const struct build *build, const struct image *cached);
  void (*module_close)(struct native_module *module);
  kiln_status (*module_global)(struct native_module *module, const char *symbol, struct memory *out); /* optional */

  kiln_status (*kernel_open)(struct native_module *module, struct native_kernel *kernel); /* `signature` is set */
  /* Optional, all three. A `block_threads` of 0 is to be replaced by the best. */
  void (*kernel_close)(struct native_kernel *kernel);
  kiln_status (*kernel_occupancy)(struct native_context *context, const struct native_kernel *kernel,
                                  uint64_t shared_bytes, kiln_occupancy *occupancy);
  kiln_status (*kernel_prefer)(struct native_context *context, const struct native_kernel *kernel,
                               kiln_cache_preference preference);
};

/* In order of preference, ending with NULL. */
extern const struct backend *const backends[];

#endif
