/* The clock, and medians of what it reads. */
#ifndef CLI_TIMING_H
#define CLI_TIMING_H

#include "os/resources.h" /* now */

#include <stddef.h>

/* Sorts `values`, of which there is at least one. */
double median(double *values, size_t count);

#endif
