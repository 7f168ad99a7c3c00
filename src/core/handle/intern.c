#include "core/handle/intern.h"

#include <string.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "os/thread.h"

kiln_status intern(const char *string, const char **out) {
  static mutex lock = MUTEX_INIT;
  static ARRAY(const char *) kept;
  static struct arena arena;
  *out = NULL;
  if (!string) return KILN_OK;

  LOCK_SCOPE(&lock);
  size_t index = 0;
  while (index < kept.count && strcmp(kept.items[index], string) != 0) index++;
  if (index == kept.count) {
    const char *copy = arena_strdup(&arena, string);
    if (!copy) return FAIL_NO_MEMORY();
    KILN_TRY(ARRAY_PUSH(kept, copy));
  }
  *out = kept.items[index];
  return KILN_OK;
}
