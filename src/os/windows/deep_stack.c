#include "os/deep_stack.h"

#include <process.h>

#include "os/thread.h"
#include "os/windows/win32.h"

/* Only addresses, until they are used. NVRTC takes over 8 MiB for the longest chains that the translator lets by. */
#define STACK_BYTES (64 * MIB)

struct deep_call {
  void (*function)(void *argument);
  void *argument;
};

static unsigned __stdcall make_call(void *given) {
  const struct deep_call *call = given;
  call->function(call->argument);
  return 0;
}

bool call_on_deep_stack(void (*function)(void *argument), void *argument) {
  struct deep_call call = {function, argument};
  thread started = (thread)_beginthreadex(NULL, STACK_BYTES, make_call, &call, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (started) thread_join(started);
  return started != NULL;
}
