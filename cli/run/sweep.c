/* Runs each trial once with checks, and then times those that passed without. Their outputs vote on what is right,
 * since the first combination may be the wrong one. */
#include "sweep.h"

#include "os/resources.h"
#include "table.h"
#include "text.h"

#include <string.h>

/* Each is a copy of all the outputs. A trial that matches none of these is simply said to differ. */
enum { MAX_ANSWERS = 8 };
#define NO_ANSWER SIZE_MAX

static void show_progress(const struct sweep *sweep, const struct trial *trial, const char *doing) {
  fprintf(stderr, "[%zu/%zu] %s %s\n", trial->number + 1, sweep->trial_count, doing, trial->name);
  fflush(stderr);
}

/* A combination that the compiler or the device refuses is no reason to stop. */
static int note_failure(const struct sweep *sweep, struct trial *trial, enum verdict verdict) {
  kiln_status status = kiln_error_status();
  if (status == KILN_ERROR_DEVICE_LOST || status == KILN_ERROR_NOT_FOUND)
    return failure("with %s: %s", trial->name, kiln_error_message());
  trial->verdict = verdict;
  trial->reason = text_format("%s%s", kiln_error_message(), advice_on(sweep->run, status));
  return EXIT_SUCCESS;
}

/* Its verdict is still AGREES if it has run. */
static int run_trial(const struct sweep *sweep, struct trial *trial) {
  struct run *run = sweep->run;
  drop_kernel(run);
  TRY(trial_set_up(sweep, trial));
  if (trial_build(sweep, trial) != KILN_OK) return note_failure(sweep, trial, CANNOT_RUN);
  TRY(check_outputs(run));
  TRY(bind_operands(run));
  if (try_launch(run) != KILN_OK) return note_failure(sweep, trial, CANNOT_RUN);
  kiln_status status = run_once(run);
  if (status == KILN_OK) return EXIT_SUCCESS;
  return note_failure(sweep, trial, status == KILN_ERROR_OUT_OF_RANGE ? HAS_MISTAKE : CANNOT_RUN);
}

/* ---- Answers ---- */

/* NULL if there is none. */
static char *find_difference(const struct sweep *sweep, void *const *got, void *const *want) {
  char *difference = NULL;
  for (size_t i = 0; i < sweep->run->operand_count && !difference; i++)
    if (got[i]) difference = describe_difference(&sweep->run->operands[i], got[i], want[i], sweep->tolerance);
  return difference;
}

static size_t find_answer(const struct sweep *sweep, void *const *arrays) {
  for (size_t i = 0; i < sweep->answer_count; i++) {
    char *difference = find_difference(sweep, arrays, sweep->answers[i].arrays);
    if (!difference) return i;
    free(difference);
  }
  return NO_ANSWER;
}

static void vote(struct sweep *sweep, struct trial *trial) {
  struct run *run = sweep->run;
  void **arrays = or_exit(calloc(run->operand_count + 1, sizeof *arrays));
  for (size_t i = 0; i < run->operand_count; i++) arrays[i] = run->operands[i].result;
  trial->answer = find_answer(sweep, arrays);
  if (trial->answer == NO_ANSWER && sweep->answer_count < MAX_ANSWERS) {
    for (size_t i = 0; i < run->operand_count; i++) run->operands[i].result = NULL;
    trial->answer = sweep->answer_count++;
    sweep->answers[trial->answer].arrays = arrays;
  } else {
    free(arrays);
  }
  if (trial->answer != NO_ANSWER) sweep->answers[trial->answer].votes++;
}

static void judge_outputs(struct sweep *sweep) {
  size_t winner = 0;
  for (size_t i = 1; i < sweep->answer_count; i++)
    if (sweep->answers[i].votes > sweep->answers[winner].votes) winner = i;
  for (struct trial *trial = sweep->trials; trial < sweep->trials + sweep->trial_count; trial++) {
    if (!trial->is_timed || trial->answer == winner) continue;
    trial->verdict = DIFFERS;
    if (trial->answer != NO_ANSWER)
      trial->reason = find_difference(sweep, sweep->answers[trial->answer].arrays, sweep->answers[winner].arrays);
    if (!trial->reason) trial->reason = text_copy("its outputs differ from the others'");
  }
}

/* ---- The two rounds ---- */

static int check_trials(const struct sweep *sweep) {
  const char *checks = getenv("KILN_CHECK");
  if (checks && strcmp(checks, "0") == 0) return EXIT_SUCCESS;
  TRY(open_context(sweep->arguments, KILN_ADAPT_DEFAULT, sweep->run));
  for (struct trial *trial = sweep->trials; trial < sweep->trials + sweep->trial_count; trial++) {
    show_progress(sweep, trial, "checking");
    TRY(run_trial(sweep, trial));
  }
  close_context(sweep->run);
  environment_set("KILN_CHECK", "0");
  return EXIT_SUCCESS;
}

static int time_trial(struct sweep *sweep, struct trial *trial) {
  const struct run *run = sweep->run;
  TRY(download_outputs(run));
  vote(sweep, trial);
  TRY(time_kernel(run, &trial->times));
  trial->is_timed = true;
  trial->registers = run->kernel_info.registers;
  trial->spill_bytes = run->kernel_info.private_bytes;
  trial->shared_bytes = run->kernel_info.static_shared_bytes;
  for (size_t i = 0; i < run->operand_count; i++) trial->shared_bytes += run->operands[i].shared_bytes;
  return EXIT_SUCCESS;
}

/* A kernel that is worth tuning runs for long enough to get its variant, so each is timed with that. */
static int time_trials(struct sweep *sweep) {
  TRY(open_context(sweep->arguments, getenv("KILN_ADAPT") ? KILN_ADAPT_DEFAULT : KILN_ADAPT_NOW, sweep->run));
  for (struct trial *trial = sweep->trials; trial < sweep->trials + sweep->trial_count; trial++) {
    if (trial->verdict != AGREES) continue;
    show_progress(sweep, trial, "timing");
    TRY(run_trial(sweep, trial));
    if (trial->verdict == AGREES) TRY(time_trial(sweep, trial));
  }
  return EXIT_SUCCESS;
}

/* Those of the first trial that ran. */
static int save_outputs(struct sweep *sweep) {
  for (size_t i = 0; i < sweep->run->operand_count; i++) {
    void *spare = sweep->run->operands[i].result;
    sweep->run->operands[i].result = sweep->answers->arrays[i];
    sweep->answers->arrays[i] = spare;
  }
  return write_outputs(sweep->run);
}

int sweep_run(struct sweep *sweep) {
  TRY(check_trials(sweep));
  TRY(time_trials(sweep));
  judge_outputs(sweep);
  sweep_report(sweep);

  size_t wrong = 0;
  for (size_t i = 0; i < sweep->trial_count; i++)
    wrong += sweep->trials[i].verdict == DIFFERS || sweep->trials[i].verdict == HAS_MISTAKE;
  if (wrong)
    return failure("%zu of the %zu combinations %s wrong, so nothing was saved", wrong, sweep->trial_count,
                   wrong == 1 ? "is" : "are");
  if (!sweep->answer_count)
    return failure("no combination could run; with %s: %s", sweep->trials->name, sweep->trials->reason);
  return save_outputs(sweep);
}
