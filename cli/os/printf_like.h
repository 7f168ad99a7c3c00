/* Has the compiler check a function's arguments as it checks printf's. */
#ifndef CLI_OS_PRINTF_LIKE_H
#define CLI_OS_PRINTF_LIKE_H

#include <stdio.h>

#ifdef __MINGW32__ /* where "printf" would name an old dialect of Microsoft's, with no %zu */
#define PRINTF_LIKE(format_at) __attribute__((format(__MINGW_PRINTF_FORMAT, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#endif

#endif
