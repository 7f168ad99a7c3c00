/* How many threads this process can really run at once. */
#ifndef KILN_OS_CPUS_H
#define KILN_OS_CPUS_H

/* The lower of its CPU affinity and its control group's quota; at least 1. */
unsigned cpus_usable(void);

#endif
