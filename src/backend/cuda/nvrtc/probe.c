#include "backend/cuda/nvrtc/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/inspect/symbols.h"
#include "base/embedded.h"
#include "base/error.h"

/* Question N is on line N + 1 of this imaginary file, so the log tells which ones failed. */
#define QUESTIONS_FILE "kiln-probe"

struct question {
  struct signature *kernel; /* NULL once it has failed */
  char expression[48];
};

struct probe {
  const char *users_source;
  const struct declarations *declarations;
  ARRAY(struct question) questions;
  ARRAY(const char *) expressions;
  struct text source, log;
};

static void probe_free(struct probe *probe) {
  free(probe->questions.items);
  free(probe->expressions.items);
  text_free(&probe->source);
  text_free(&probe->log);
}

static void write_question(struct probe *probe, size_t index) {
  const struct signature *kernel = probe->questions.items[index].kernel;
  /* The symbol of an extern "C" kernel leaves out its namespace. */
  const struct declaration *declaration =
      strcmp(kernel->name, kernel->symbol) == 0 ? declarations_find(probe->declarations, kernel->name) : NULL;
  const char *scope = declaration ? declaration->scope : "", *parameters = strchr(kernel->name, '(');
  text_printf(&probe->source, "#line %zu \"" QUESTIONS_FILE "\"\ntypedef decltype(__kiln_plain(", index + 1);
  if (parameters && kernel->name[strlen(kernel->name) - 1] == ')')
    text_printf(&probe->source, "(void (*)%s)0", parameters); /* an overload, whose name spells its type */
  else text_printf(&probe->source, "&%s%s", scope, kernel->name);
  text_printf(&probe->source, ")) __kiln_question_%zu;\n", index);
}

static kiln_status ask(struct probe *probe, struct program *program) {
  text_truncate(&probe->source, 0);
  text_truncate(&probe->log, 0);
  text_printf(&probe->source, "%s\n\n%s", probe->users_source, embedded_text("nvrtc/probe.hpp"));
  probe->expressions.count = 0;
  for (size_t i = 0; i < probe->questions.count; i++) {
    if (!probe->questions.items[i].kernel) continue;
    write_question(probe, i);
    KILN_TRY(ARRAY_PUSH(probe->expressions, probe->questions.items[i].expression));
  }
  KILN_TRY(ARRAY_PUSH(probe->expressions, NULL));
  KILN_TRY(text_status(&probe->source));
  program->source = probe->source.data;
  return program_run(program, probe->expressions.items, &probe->log);
}

/* False if the log blames none. */
static bool drop_failed_questions(struct probe *probe) {
  bool dropped = false;
  for (const char *place = text_string(&probe->log); (place = strstr(place, QUESTIONS_FILE "("));) {
    place += strlen(QUESTIONS_FILE "(");
    size_t index = strtoul(place, NULL, 10) - 1;
    if (index >= probe->questions.count || !probe->questions.items[index].kernel) continue;
    probe->questions.items[index].kernel = NULL;
    dropped = true;
  }
  return dropped;
}

static kiln_status read_answer(const struct program *program, const struct question *question, struct binary *binary) {
  const char *lowered;
  if (nvrtcGetLoweredName(program->handle, question->expression, &lowered) != NVRTC_SUCCESS) return KILN_OK;
  CLEANUP(arena_free) struct arena scratch = {0};
  struct demangled answer;
  KILN_TRY(demangle(lowered, &scratch, &answer));
  const struct cxx_type *function =
      answer.parameters && answer.parameters->count ? answer.parameters->items[0]->inner : NULL;
  return function && function->kind == CXX_FUNCTION ? symbols_set_types(binary, question->kernel, function->inner)
                                                    : KILN_OK;
}

kiln_status probe_parameters(struct program *program, const struct compiler *compiler,
                             const struct declarations *declarations, struct binary *binary) {
  CLEANUP(probe_free) struct probe probe = {.users_source = program->source, .declarations = declarations};
  for (size_t i = 0; i < binary->kernels.count; i++) {
    struct question question = {.kernel = &binary->kernels.items[i]};
    snprintf(question.expression, sizeof question.expression, "__kiln_probe<__kiln_question_%u>",
             (unsigned)probe.questions.count);
    if (question.kernel->types_in_doubt) KILN_TRY(ARRAY_PUSH(probe.questions, question));
  }
  if (!probe.questions.count) return KILN_OK;
  if (compiler->version >= 12080) KILN_TRY(program_add_default(program, "-fdevice-syntax-only"));

  kiln_status status;
  while ((status = ask(&probe, program)) == KILN_ERROR_COMPILE) {
    error_discard();
    if (!drop_failed_questions(&probe)) return KILN_OK;
  }
  KILN_TRY(status);
  for (size_t i = 0; i < probe.questions.count; i++)
    if (probe.questions.items[i].kernel) KILN_TRY(read_answer(program, &probe.questions.items[i], binary));
  return KILN_OK;
}
