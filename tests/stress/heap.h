/* Watches the heap calls of the static library, which the linker sends here (--wrap). The drivers' own are not seen. */
#ifndef KILN_TESTS_STRESS_HEAP_H
#define KILN_TESTS_STRESS_HEAP_H

#include <stdbool.h>
#include <stdint.h>

/* How many allocations have been asked for, and how many bytes are held. */
uint64_t heap_allocations(void);
int64_t heap_bytes(void);

/* Makes the nth allocation from now fail, counting from 1. */
void heap_fail_at(uint64_t nth);
/* Calls that off, and tells whether it happened. */
bool heap_stop_failing(void);

#endif
