#ifndef KILN_TESTS_FAKE_CUDA_WORKOUT_H
#define KILN_TESTS_FAKE_CUDA_WORKOUT_H

#include <kiln/kiln.h>

/* Makes, uses and destroys one of each kind of object on the double, and checks the results. Unless it is NULL,
 * `between_calls` runs after every call. */
void work_out(kiln_context context, void (*between_calls)(void));

#endif
