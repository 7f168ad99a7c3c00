/* What the files of emit/ share. */
#ifndef KILN_CLC_EMIT_EMITTER_H
#define KILN_CLC_EMIT_EMITTER_H

#include "clc/emit/emit.h"
#include "clc/typing/typing.h"

/* The parts of the output, in its order. The last two hold those of the function that is being written. */
enum section {
  SECTION_HEADERS,
  SECTION_BY_LANE,
  SECTION_DECLARATIONS,
  SECTION_FUNCTIONS,
  SECTION_TEMPORARIES,
  SECTION_BODY,
  SECTION_COUNT,
};

struct emitter {
  struct tree *tree;
  struct text sections[SECTION_COUNT], *out;
  const char *marked_file; /* that of the last #line */
  struct dictionary pasted_headers, by_lane_names;
  bool needs_designators;  /* for a union, which takes C++20 */
  bool casts_give_offsets; /* a `local` pointer's number is its offset in shared memory, not its generic address */
  bool spells_for_linker;  /* within emit_type_for_linker */
  bool may_load_read_only; /* the compiler may prove that a kernel never writes what another kernel does */

  struct dictionary instances_by_key;
  ARRAY(struct instance *) instances; /* in the order in which they were asked for */
  uint64_t copied_nodes;              /* in all that aren't a function's general form */

  const struct function *function; /* that is being written; or NULL */
  uint64_t local_bytes;            /* that it declares */
};

/* A function as it is written out. One that hands a parameter to asm as an immediate has an instance for each constant
 * that it is called with, beside its general form. */
struct instance {
  const struct function *function;
  uint32_t id;
  const struct constant *arguments; /* for each parameter; NULL in the general form */
};

/* How tightly an expression must bind to do without parentheses. Binary operators add their own precedence to
 * BINDS_CONDITIONAL. */
enum binding { BINDS_COMMA, BINDS_ASSIGNMENT, BINDS_CONDITIONAL, BINDS_UNARY = 16, BINDS_POSTFIX };

/* ---- writer.c ---- */

/* Appends to `e->out`. The format takes
 *   %s  a string      %u  a uint32_t      %l  a uint64_t      %t  a type      %v  a variable's name
 *   %e  an expression that may stand as an argument           %p  one that may stand before [ or . */
void emit(struct emitter *e, const char *format, ...);
void emit_quoted(struct emitter *e, const char *bytes, size_t length);

/* A user's name always gains a suffix, which keeps it apart from C++'s keywords and from CUDA's and our own names. */
void emit_name(struct emitter *e, const char *name, const char *suffix);
void emit_numbered_name(struct emitter *e, const char *name, uint32_t id);

/* A #line for what follows, so that what NVRTC finds wrong is shown in the user's own file. */
void mark_line(struct emitter *e, struct position position);
void switch_to(struct emitter *e, enum section section);

/* Adds one of builtins/ to the output, once. */
void use_header(struct emitter *e, const char *name);

/* ---- types.c ---- */

void emit_type(struct emitter *e, const struct type *type);

/* The same type as release 1.0 had it, where `long` was C++'s own. An overloaded function's symbol tells them apart. */
void emit_type_for_linker(struct emitter *e, const struct type *type);

void emit_member_name(struct emitter *e, const struct member *member);
void emit_records(struct emitter *e);

/* ---- variables.c ---- */

void emit_variable_name(struct emitter *e, const struct variable *variable);
void emit_variable(struct emitter *e, const struct expression *mention);
void emit_data(struct emitter *e);
void emit_declaration(struct emitter *e, struct variable *variable);
void emit_compound_literal(struct emitter *e, const struct expression *literal);
/* A new variable, which is declared at the top of the function so that any expression can use it. */
struct expression *temporary(struct emitter *e, const struct type *type);

/* ---- expressions.c and objects.c ---- */

void emit_expression(struct emitter *e, struct expression *expression, enum binding binding);
void emit_list(struct emitter *e, struct expression *const *items, uint32_t count);

void emit_object(struct emitter *e, struct expression *object); /* for a swizzle, the whole vector */
void emit_load(struct emitter *e, struct expression *object);
void emit_assignment(struct emitter *e, struct expression *target, struct expression *source);
void emit_update(struct emitter *e, struct expression *update);
/* Writes an expression that takes the target's address, and gives the same object in a form that is safe to evaluate
 * many times after that. */
struct expression *pin(struct emitter *e, struct expression *target);

/* ---- instances.c ---- */

/* The value of an integer expression in the instance that is being written, if that is known. */
struct constant immediate_value(const struct expression *expression);
/* These add the instance to the emitter's list, if it is new. */
const struct instance *general_instance(struct emitter *e, const struct function *function);
const struct instance *called_instance(struct emitter *e, const struct expression *call);

/* ---- builtins.c, statements.c, asm.c and functions.c ---- */

void emit_builtin(struct emitter *e, struct expression *call);
void emit_print(struct emitter *e, struct expression *print);
void emit_statements(struct emitter *e, const struct statement *first);
void survey_asm(struct emitter *e); /* before any function is written */
void emit_asm(struct emitter *e, const struct assembly *assembly);
void emit_call(struct emitter *e, struct expression *call);
void emit_functions(struct emitter *e);

#endif
