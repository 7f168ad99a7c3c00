/* Small things that every layer uses. */
#ifndef KILN_BASE_COMMON_H
#define KILN_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* To gcc for Windows, plain "printf" means a dialect from before C99. */
#ifdef __clang__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#endif

/* A launch costs Kiln a few hundred instructions, so its path is inlined, and what is rare is kept out of its way. */
#define HOT static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))

/* Calls `function` with the variable's address when it leaves scope, so that early returns leak nothing. */
#define CLEANUP(function) __attribute__((cleanup(function)))

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t divide_up(uint64_t value, uint64_t step) { return value / step + (value % step != 0); }
static inline uint64_t round_up(uint64_t value, uint64_t step) { return divide_up(value, step) * step; }

#endif
