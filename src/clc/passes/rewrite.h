/* What passes are made with: a walk that replaces nodes, and ways to build those that typing/ has no rule for. */
#ifndef KILN_CLC_PASSES_REWRITE_H
#define KILN_CLC_PASSES_REWRITE_H

#include "clc/passes/passes.h"
#include "clc/typing/calls.h"

/* Each function, if it is given, is called for a node after it has been for the node's parts. What they add isn't
 * visited. */
struct rewriter {
  struct tree *tree;
  /* Gives what takes the expression's place, which may be itself. */
  struct expression *(*expression)(struct rewriter *rewriter, struct expression *expression);
  /* May change the statement, and link in others after it. */
  void (*statement)(struct rewriter *rewriter, struct statement *statement);

  struct function *function;     /* that is being rewritten */
  struct statements temporaries; /* that it has gained */
};

void rewrite_function(struct rewriter *rewriter, struct function *function);
void rewrite_functions(struct rewriter *rewriter);

/* Rewrites the initialisers of data, which must stay constant to C++, and can have no temporaries. */
void rewrite_data(struct rewriter *rewriter);

/* ---- Expressions ---- */

/* A new variable. It is declared at the top of the function, so that any expression can use it. */
struct variable *temporary(struct rewriter *rewriter, const struct type *type);
void declare_at_top(struct rewriter *rewriter, struct variable *variable);

struct expression *variable_value(struct tree *tree, struct variable *variable);

/* Unlike assign(), it takes a target that is const, and a value of just the target's type. */
struct expression *store(struct tree *tree, struct expression *target, struct expression *value);

/* `first, second`. `first` may be NULL. */
struct expression *sequence(struct tree *tree, struct expression *first, struct expression *second);

/* Gives `object` in a form that has no effects, and whose copies all name the same place whatever is written meanwhile.
 * What must be evaluated first is added to the sequence in `*steps`. */
struct expression *pin(struct rewriter *rewriter, struct expression *object, struct expression **steps);

/* A call of a function in builtins/ that only passes use. */
struct helper {
  const char *name;
  const char *header;               /* NULL if every program has it */
  const struct type *type_argument; /* NULL if it takes none */
  uint32_t flags;                   /* NEEDS_EXTENT or 0 */
};
struct expression *call_helper(struct tree *tree, struct helper helper, const struct type *result,
                               struct expression *const *operands, size_t count);
#define CALL_HELPER(tree, helper, result, ...)                                 \
  call_helper(tree, helper, result, (struct expression *const[]){__VA_ARGS__}, \
              sizeof((struct expression *const[]){__VA_ARGS__}) / sizeof(struct expression *))

/* What takes the place of a call, with one more argument. */
struct expression *with_operand(struct tree *tree, const struct expression *call, struct expression *last);

/* The name of a template with the first `count` of `lanes` as its arguments, as in swizzle<2, 0>. */
const char *with_lanes(struct tree *tree, const char *name, uint64_t lanes, uint32_t count);

/* The same bits, as another type of the same size. */
struct expression *reinterpret(struct tree *tree, struct expression *value, const struct type *to);

/* ---- Statements ---- */

struct statement *expression_statement(struct tree *tree, struct expression *expression);
struct statement *if_statement(struct tree *tree, struct expression *condition, struct statement *body);

/* Links in a list, which may be empty. */
void insert_after(struct statement *statement, struct statements list);
void insert_at_start(struct function *function, struct statements list);

/* ---- Functions ---- */

/* After its others. Gives NULL if the function is only declared. Its calls are left as they are. */
struct variable *add_parameter(struct tree *tree, struct function *function, const char *name, const struct type *type);

/* For a pass that follows lower_initializers, and has given the function a goto. */
void allow_jumps(struct tree *tree, struct function *function);

#endif
