/* KILN_MUST, the one way in which Kiln ends a program. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "os/output.h"

void kiln_must(kiln_status status, const char *file, int line) {
  if (status == KILN_OK) return;
  const char *message = kiln_error_message();
  struct error_place named = error_place();
  if (status != kiln_error_status()) /* the program made it up, so it has no message */
    output_stderr("%s:%d: %s\n", file, line, kiln_status_name(status));
  else if (named.file && named.line == line && strcmp(named.file, file) == 0) /* saying that once is enough */
    output_stderr("%s:%d: %.*s%s\n", file, line, (int)named.start, message, message + named.start + named.length);
  else output_stderr("%s:%d: %s\n", file, line, message);
  exit(1);
}
