/* This process's time, memory and cores, as the benchmarks need them. */
#ifndef CLI_OS_RESOURCES_H
#define CLI_OS_RESOURCES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Seconds since some fixed moment. */
double now(void);

/* The processor time that all threads have used. */
double busy_seconds(void);

void sleep_milliseconds(uint32_t milliseconds);

/* How much of the process is in physical memory. NaN if the system doesn't tell. */
double resident_bytes(void);

/* All the physical memory of the machine. */
uint64_t host_memory_bytes(void);

/* Gives back the whole pages in a range of `malloc` memory, so that they are like new ones. Their content is lost. */
void drop_pages(char *start, size_t bytes);

/* Calls `work` with this thread bound to the core that it is on, and gives its exit code or reports a failure. */
int run_on_one_core(int (*work)(void *argument), void *argument);

/* Libraries that are loaded afterwards see it too. */
void environment_set(const char *name, const char *value);

#endif
