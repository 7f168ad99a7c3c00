#include "os/process.h"

#include <stdatomic.h>

static _Atomic(struct exit_hook *) exit_hooks;

void process_at_very_end(struct exit_hook *hook) {
  hook->process = process_id();
  hook->next = atomic_load(&exit_hooks);
  while (!atomic_compare_exchange_weak(&exit_hooks, &hook->next, hook)) continue;
}

void process_run_exit_hooks(void) {
  for (const struct exit_hook *hook = atomic_load(&exit_hooks); hook; hook = hook->next)
    if (hook->process == process_id()) hook->run();
}

bool process_is_child;
