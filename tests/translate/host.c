#include "host.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "test.h"

void *host_build(const struct translation *translation) {
  static unsigned builds; /* dlopen knows a library by its name */
  const char *folder = getenv("TMPDIR");
  CLEANUP(text_free) struct text library = {0}, command = {0};
  text_printf(&library, "%s/kiln-host-%d-%u-XXXXXX", folder ? folder : "/tmp", getpid(), builds++);
  assert_int_equal(close(mkstemp(library.data)), 0);
  assert_int_equal(setenv("KILN_HOST_LIBRARY", library.data, 1), 0);
  text_printf(&command,
              "${CXX:-c++} %s -x c++ -w -Wno-psabi -shared -fPIC -fno-strict-aliasing -ffp-contract=off -Iinclude "
              "-include tests/translate/host_cuda.hpp -o \"$KILN_HOST_LIBRARY\" -",
              translation->nvrtc_options[0] /* the C++ standard */);

  FILE *compiler = popen(command.data, "w");
  assert_non_null(compiler);
  fputs(translation->source, compiler);
  for (size_t i = 0; i < translation->signatures.count; i++)
    fprintf(compiler, "HOST_KERNEL(host_%s, opencl::%s)\n", translation->signatures.items[i].name,
            translation->signatures.items[i].symbol);
  bool built = pclose(compiler) == 0;
  void *program = built ? dlopen(library.data, RTLD_NOW) : NULL;
  if (built && !program) print_error("%s\n", dlerror());
  unlink(library.data);
  return program;
}

host_kernel *host_find(void *program, const char *kernel) {
  CLEANUP(text_free) struct text symbol = {0};
  text_printf(&symbol, "host_%s", kernel);
  host_kernel *function;
  *(void **)&function = dlsym(program, symbol.data);
  assert_non_null(function);
  return function;
}
