/* Says what was going on if the process crashes, as a kernel on a CPU device can make it. */
#ifndef KILN_OS_CRASH_H
#define KILN_OS_CRASH_H

/* Until crash_unwatch, a fault on any thread first writes `line` to standard error, and then takes its usual
 * course. One thread watches at a time, and others wait for their turn. */
void crash_watch(const char *line);
void crash_unwatch(void);

#endif
