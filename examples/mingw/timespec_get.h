/* C11's timespec_get, which msvcrt.dll is too old to have. CMake includes this where the C library lacks it. */
#include <sys/time.h>
#include <time.h>

#define TIME_UTC 1

static inline int timespec_get(struct timespec *out, int base) {
  struct timeval now;
  gettimeofday(&now, NULL);
  *out = (struct timespec){.tv_sec = now.tv_sec, .tv_nsec = 1000 * now.tv_usec};
  return base;
}
