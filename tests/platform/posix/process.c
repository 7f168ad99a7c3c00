#include "platform/platform.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const bool on_windows = false;

void set_variable(const char *name, const char *value) {
  if (value) setenv(name, value, 1);
  else unsetenv(name);
}

void set_default_variable(const char *name, const char *value) { setenv(name, value, 0); }

void end_process_after(unsigned seconds) { alarm(seconds); }

void call_in_forked_child(void (*function)(void)) { pthread_atfork(NULL, NULL, function); }

void *symbol_in_library(const char *library, const char *symbol) {
  void *handle = dlopen(library, RTLD_LAZY);
  return handle ? dlsym(handle, symbol) : NULL;
}

static int has_in_name(struct dl_phdr_info *library, size_t bytes, void *part) {
  (void)bytes;
  return strstr(library->dlpi_name, part) != NULL;
}

bool has_loaded_library(const char *part_of_name) { return dl_iterate_phdr(has_in_name, (void *)part_of_name); }

static size_t count_strings(const char *const *strings) {
  size_t count = 0;
  while (strings[count]) count++;
  return count;
}

intptr_t child_start(const char *role, const char *const *settings, FILE *output) {
  /* getenv takes the first match, so the new settings go in front. */
  size_t added = count_strings(settings), inherited = count_strings((const char *const *)environ);
  char **environment = calloc(added + inherited + 1, sizeof *environment);
  if (!environment) return 0;
  memcpy(environment, settings, added * sizeof *settings);
  memcpy(environment + added, environ, inherited * sizeof *environ);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output) {
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDERR_FILENO);
  }
  char program[4096] = "", *arguments[] = {program, "--role", (char *)role, NULL};
  pid_t child = 0;
  bool started = readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
                 posix_spawn(&child, program, &actions, NULL, arguments, environment) == 0;
  posix_spawn_file_actions_destroy(&actions);
  free(environment);
  return started ? child : 0;
}

int child_wait(intptr_t child) {
  int status;
  if (waitpid((pid_t)child, &status, 0) != child) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
