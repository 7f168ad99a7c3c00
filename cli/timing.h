/* The clock, and medians of what it reads. */
#ifndef CLI_TIMING_H
#define CLI_TIMING_H

#include <stddef.h>

/* Seconds since some fixed moment. */
double now(void);

/* Sorts `values`, of which there is at least one. */
double median(double *values, size_t count);

#endif
