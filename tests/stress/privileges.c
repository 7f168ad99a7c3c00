/* A program that runs with rights other than its user's ignores the KILN_* variables, which could make it load any
 * library or write any file. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <kiln/kiln.h>

#include "test.h"

enum { SOME_GROUP = 65534 };

static bool variables_count(void) {
  const kiln_device *device;
  kiln_version version;
  bool count = kiln_device_find(NULL, &device) != KILN_OK && strstr(kiln_error_message(), "planted");
  count |= kiln_toolkit_version(&version) != KILN_OK && strstr(kiln_error_message(), "planted");
  for (size_t i = 0; i < kiln_backend_count(); i++)
    count |= kiln_backend_at(i)->problem && strstr(kiln_backend_at(i)->problem, "planted");
  return count;
}

int main(int argc, char **argv) {
  (void)argc;
  if (getauxval(AT_SECURE)) _exit(variables_count()); /* LeakSanitizer can't examine such a process */

  static const char *const names[] = {"KILN_DEVICE", "KILN_CUDA_LIBRARY", "KILN_NVRTC_LIBRARY", "KILN_OPENCL_LIBRARY"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) setenv(names[i], "/missing/planted", 1);
  if (!variables_count()) return EXIT_FAILURE;

  /* The kernel marks a program that starts with two different groups just as it marks a setuid one. */
  if (getegid() == SOME_GROUP || setegid(SOME_GROUP) != 0) {
    puts("skipped: changing the group takes root");
    return EXIT_SKIPPED;
  }
  execv("/proc/self/exe", argv);
  return EXIT_FAILURE;
}
