/* The other side of the benchmark: the same work, written against a vendor's API as a careful user would.
 * Each back end fills this table in a file of its own, and uses a stream of its own on the device that Kiln opened. */
#ifndef CLI_BENCH_RAW_H
#define CLI_BENCH_RAW_H

#include <kiln/kiln.h>

/* Launches of the kernel `advance`, each of which reads the array that the one before wrote. */
struct raw_chain {
  void *kernel;     /* native */
  void *arrays[2];  /* from `allocate` */
  uint32_t threads; /* a multiple of `block` */
  uint32_t block;
  uint32_t length;
};

struct raw_driver {
  const char *backend;
  const char *upload_calls, *download_calls, *buffer_calls, *launch_calls; /* for the report */

  kiln_status (*open)(kiln_context context);
  void (*close)(void); /* also after `open` failed; frees the pinned block and the captured graph */

  /* All the calls below go between these two, which make the context current. Kiln's side runs with none current. */
  kiln_status (*enter)(void);
  void (*leave)(void);

  kiln_status (*sync)(void);
  kiln_status (*allocate)(uint64_t bytes, void **memory);
  void (*release)(void *memory);                               /* ignores NULL */
  kiln_status (*allocate_pinned)(uint64_t bytes, void **host); /* once at most */

  /* Both return once the data has landed. */
  kiln_status (*upload)(void *memory, const void *from, uint64_t bytes);
  kiln_status (*download)(void *to, void *memory, uint64_t bytes);

  /* Creates and destroys a buffer `count` times, in the quickest way that the driver has. */
  kiln_status (*cycle_buffers)(uint64_t bytes, int count);

  /* Queues the chain; launch number i adds `first_addend + i`. */
  kiln_status (*launch_chain)(const struct raw_chain *chain, uint32_t first_addend);

  /* NULL if the driver has no graphs. Captures the chain with a first addend of 0, once at most; queues a run of it. */
  kiln_status (*capture_chain)(const struct raw_chain *chain);
  kiln_status (*replay_chain)(void);
};

extern struct raw_driver raw_cuda, raw_opencl;

#endif
