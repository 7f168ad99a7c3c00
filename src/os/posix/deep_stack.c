#include "os/deep_stack.h"

bool call_on_deep_stack(void (*function)(void *argument), void *argument) {
  function(argument);
  return true;
}
