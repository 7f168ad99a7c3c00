#include "core/transfer/uncached_copy.h"

#include <string.h>

#include "base/common.h"

#ifdef __x86_64__
#include <immintrin.h>

/* A core's prefetcher stops at the end of a page, so working along four at once keeps more reads in flight. */
enum { LINE = 64, PAGE = 4096, GROUP = 4 * PAGE, RUN = 2 * LINE, AHEAD = 4 * LINE };

HOT void copy_groups(char *to, const char *from, size_t bytes, void (*copy_line)(char *, const char *)) {
  for (size_t group = 0; group < bytes; group += GROUP) {
    for (size_t run = group; run < group + PAGE; run += RUN) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; i++) {
        size_t at = run + i / 2 * PAGE + i % 2 * LINE;
        __builtin_prefetch((const void *)((uintptr_t)from + at + AHEAD));
        copy_line(to + at, from + at);
      }
    }
  }
}

static inline void copy_line_sse2(char *to, const char *from) {
  __m128i parts[LINE / sizeof(__m128i)];
  memcpy(parts, from, LINE);
#pragma GCC unroll 4
  for (size_t i = 0; i < COUNT_OF(parts); i++) _mm_stream_si128((__m128i *)(void *)to + i, parts[i]);
}

__attribute__((target("avx512f"))) static inline void copy_line_avx512(char *to, const char *from) {
  _mm512_stream_si512((void *)to, _mm512_loadu_si512(from));
}

__attribute__((target("avx512f"))) static void copy_groups_avx512(char *to, const char *from, size_t bytes) {
  copy_groups(to, from, bytes, copy_line_avx512);
}

void uncached_copy(char *to, const char *from, size_t bytes) {
  size_t head = min_u64(bytes, -(uintptr_t)to % LINE), groups_end = bytes - (bytes - head) % GROUP, done = groups_end;
  memcpy(to, from, head);
  if (__builtin_cpu_supports("avx512f")) copy_groups_avx512(to + head, from + head, groups_end - head);
  else copy_groups(to + head, from + head, groups_end - head, copy_line_sse2);
  for (; bytes - done >= LINE; done += LINE) copy_line_sse2(to + done, from + done);
  _mm_sfence();
  memcpy(to + done, from + done, bytes - done);
}

#else

void uncached_copy(char *to, const char *from, size_t bytes) { memcpy(to, from, bytes); }

#endif
