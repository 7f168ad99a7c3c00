/* What the tests of the cache share. */
#ifndef KILN_TESTS_MODULES_CACHE_SUPPORT_H
#define KILN_TESTS_MODULES_CACHE_SUPPORT_H

#include <time.h>

#include "support.h"

#define SOURCE ANSWER_CL("42")

static inline bool cached(const kiln_module_desc *desc, int answer) {
  kiln_module module = create_module(desc);
  assert_answers(answer, module);
  return module_info(module).from_cache;
}
#define CACHED(answer, ...) cached(KILN_MODULE_DESC(__VA_ARGS__), answer)

static inline kiln_cache_info describe(const char *folder) {
  kiln_cache_info info = {.struct_size = sizeof info};
  assert_ok(kiln_cache_describe(folder, &info));
  return info;
}

static inline void set_age(const char *path, time_t seconds) { assert_true(set_file_time(path, time(NULL) - seconds)); }

#endif
