/* The kernels in cases/, and how their results are judged. cases/case.h is their side of this. */
#ifndef KILN_TESTS_TRANSLATE_CASES_H
#define KILN_TESTS_TRANSLATE_CASES_H

#include <stdbool.h>

#include <kiln/kiln.h>

enum { CASE_ITEMS = 32, WORDS_PER_ITEM = 512, CASE_INPUTS = 64, CASE_LOCAL_BYTES = 257 };

struct notes {
  int64_t words[CASE_ITEMS][WORDS_PER_ITEM];
};

/* Calls `check` for each case's path, and fails the test at the end if any call gave false. */
void for_each_case(bool (*check)(const char *path));

kiln_grid case_grid(void);
const int *case_input(void);

/* Prints why, if it gives false. */
bool run_case(kiln_context context, const char *path, struct notes *notes);

/* Whether every EXPECT held, and the notes are those of the machine's OpenCL CPU device, if it has one. */
bool notes_are_right(const char *path, const struct notes *notes);

#endif
