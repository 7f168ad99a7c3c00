/* What several areas of the API suite share. */
#ifndef KILN_TESTS_API_SUPPORT_H
#define KILN_TESTS_API_SUPPORT_H

#include "harness.h"

#define assert_invalid(call, part) assert_fails(call, KILN_ERROR_INVALID_ARGUMENT, part)
#define assert_bad_handle(call) assert_fails(call, KILN_ERROR_INVALID_HANDLE, "")
#define assert_out_of_range(call, part) assert_fails(call, KILN_ERROR_OUT_OF_RANGE, part)
#define assert_lost(call, part) assert_fails(call, KILN_ERROR_DEVICE_LOST, part)
#define assert_unsupported(call) assert_fails(call, KILN_ERROR_UNSUPPORTED, "")

/* The kinds of memory that the device has are those below this. */
kiln_memory memory_kinds(void);

/* A buffer that holds a copy of `data`. */
kiln_buffer make_filled(kiln_memory memory, const void *data, uint64_t bytes);
kiln_buffer make_words(uint64_t count, uint32_t value);
void *host_pointer(kiln_buffer buffer);
kiln_graph make_graph(void);
kiln_stream start_recording(kiln_graph graph);
kiln_pool_info pool_info(void);

kiln_status fill_words(kiln_stream stream, kiln_buffer buffer, uint64_t count, uint32_t value);

/* The buffer's first `count` 32-bit words all hold `value`. */
#define assert_words(buffer, count, value) check_words(buffer, count, value, __FILE__, __LINE__)
void check_words(kiln_buffer buffer, uint64_t count, uint32_t value, const char *file, int line);

/* `step_words(global uint *words, uint add)` turns each thread's word w into step_result(w, add). Its results depend on
 * the order of launches. */
extern const char step_source[];
kiln_kernel make_step(void);
static inline uint32_t step_result(uint32_t word, uint32_t add) { return word * 3 + add; }

/* PoCL can abort when one kernel runs on two streams at once, and one of its grids is the widest yet (docs/limits.md).
 */
void launch_widest_first(kiln_context context, kiln_kernel step, kiln_grid widest);

/* Holds back a stream's later work until it is opened, so that a test can see what waits without timing anything.
 * A gate gives way after some seconds, and opening it then fails the test. Oclgrind can't hold work back, so the test
 * is skipped there. */
typedef struct gate gate;
gate *gate_close(kiln_stream stream);
void gate_open(gate *closed);

/* Lets work that is wrongly free to run do so. */
void pause_briefly(void);

/* The threads that have `name` in theirs. Kiln's own start with "kiln-". */
size_t count_threads(const char *name, bool only_running);

/* Runs `body` on so many threads at once, and fails the test with the message of any that fails. */
void run_threads(unsigned count, kiln_status (*body)(unsigned index, void *user), void *user);

#endif
