/* A whole program as a typed tree. parse/ builds one by the rules in typing/. Once it has been checked it never
 * changes: each variant is a copy of a part of it, which passes/ rewrite and print/ writes as CUDA C++.
 *
 * A tree lives in one arena, so a failure in any of those steps, out of memory included, jumps back to tree_try. */
#ifndef KILN_CLC_TREE_TREE_H
#define KILN_CLC_TREE_TREE_H

#include <setjmp.h>

#include "base/array.h"
#include "base/text.h"
#include "clc/translate.h"
#include "clc/tree/nodes.h"
#include "clc/words.h"

/* Where a product and a sum may become one operation, with one rounding. */
enum contraction {
  CONTRACT_ANYWHERE,       /* NVIDIA's compilers choose */
  CONTRACT_IN_EXPRESSIONS, /* fuse_products chooses, so that every variant gives the same bits */
  CONTRACT_NOWHERE,        /* #pragma OPENCL FP_CONTRACT OFF, anywhere in the source */
};

struct tree {
  struct arena arena;
  bool signatures_only; /* for a vendor's compiler: it has no bodies and no layouts, and may have unknown types */
  bool linkable;
  uint32_t option_flags, language_version;

  /* These hold for the whole source, and so for each of its variants. */
  bool rounds_correctly; /* in float division and sqrt */
  bool has_variants;     /* a launch could tell some kernel what is worth compiling in */
  enum contraction contraction;
  bool casts_give_offsets; /* a `local` pointer's number is its offset in shared memory, not its generic address */

  const struct variant *variant; /* NULL in the source's own tree */
  uint32_t traits;               /* of enum signature_trait: what the passes add to the kernel of a variant */

  ARRAY(struct function *) functions;    /* in the order of their first declarations */
  ARRAY(struct variable *) data;         /* variables that last as long as the program; likewise */
  ARRAY(struct variable *) defined_data; /* in the order of their definitions */
  const struct type *vector_types[TYPE_DOUBLE + 1][17];
  uint32_t last_id, node_count;
  uint32_t last_source_id; /* of a variant: later ones are of what the passes have made */

  struct position position; /* of what is being worked on, for new nodes and for messages */
  jmp_buf *on_failure;
  kiln_status status;
  struct position failed_at;
  char message[512];
};

/* ---- Failing ---- */

/* Runs `step`. After a failure, the tree holds the message; tree_report makes it the thread's last error. */
kiln_status tree_try(struct tree *tree, void (*step)(void *context), void *context);
kiln_status tree_report(const struct tree *tree);

/* The outermost tree_try, on a stack with room for the deepest source. */
kiln_status tree_run(struct tree *tree, void (*step)(void *context), void *context);

_Noreturn void fail_at(struct tree *tree, struct position position, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void fail_limit(struct tree *tree, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fail_no_memory(struct tree *tree);
_Noreturn void fail_again(struct tree *tree); /* passes on what an inner tree_try caught */
#define fail(tree, ...) fail_at(tree, (tree)->position, __VA_ARGS__)

/* ---- Memory ---- */

void *allocate(struct tree *tree, size_t count, size_t item_bytes); /* zeroed */
#define NEW(tree, type) ((type *)allocate(tree, 1, sizeof(type)))
const char *new_string(struct tree *tree, const char *format, ...) PRINTF_LIKE(2);

/* For an ARRAY that lives in the tree's arena. */
#define MAKE_ROOM(tree, array, index) make_room(tree, &(array).items, &(array).capacity, index, sizeof *(array).items)
#define APPEND(tree, array, ...)                \
  do {                                          \
    MAKE_ROOM(tree, array, (array).count);      \
    (array).items[(array).count] = __VA_ARGS__; \
    (array).count++;                            \
  } while (0)
void make_room(struct tree *tree, void *items_address, size_t *capacity, size_t index, size_t item_bytes);

/* dictionary_enter, in the tree's arena. */
void *enter(struct tree *tree, struct dictionary *dictionary, const void *key, size_t length, size_t record_bytes);
bool add_to_set(struct tree *tree, struct dictionary *set, const char *key, size_t length); /* false if it was there */

/* ---- nodes.c ---- */

/* The operands are copied. In an initialiser, NULL stands for zero. */
struct expression *new_expression(struct tree *tree, enum expression_kind kind, const struct type *type,
                                  struct expression *const *operands, size_t count);
#define NEW_EXPRESSION(tree, kind, type, ...)                                 \
  new_expression(tree, kind, type, (struct expression *const[]){__VA_ARGS__}, \
                 sizeof((struct expression *const[]){__VA_ARGS__}) / sizeof(struct expression *))
struct statement *new_statement(struct tree *tree, enum statement_kind kind);
struct statement *declaration_of(struct tree *tree, struct variable *variable);
struct variable *new_variable(struct tree *tree, const char *name, const struct type *type);

/* Works out the depth of a statement whose parts are all there, and checks it against the limit. */
struct statement *finish_statement(struct tree *tree, struct statement *statement);

/* Adds a statement, and those that follow it. It may be NULL. */
void add_statement(struct tree *tree, struct statements *list, struct statement *statement);

/* The variable that an object is, or is a member or lane of; NULL if the way to it leads through a pointer. */
struct variable *root_variable(const struct expression *object);

/* Calls either function, if it is given, for each node after it has done so for the node's parts. */
struct visitor {
  void (*expression)(struct visitor *visitor, struct expression *expression);
  void (*statement)(struct visitor *visitor, struct statement *statement);
  struct statement *inside_if; /* the innermost around the node; NULL in the start and step of a for */
};
void visit_expression(struct visitor *visitor, struct expression *expression); /* may be NULL */
void visit_statement(struct visitor *visitor, struct statement *statement);
void visit_statements(struct visitor *visitor, struct statement *first);

/* A search for any node that passes a test. Either test may be NULL. */
struct node_search {
  bool (*expression)(const struct expression *node, const void *context);
  bool (*statement)(const struct statement *node, const void *context);
  const void *context;
};
bool is_found_in_expression(struct node_search search, struct expression *expression); /* may be NULL */
bool is_found_in_statement(struct node_search search, struct statement *statement);
bool is_found_in_list(struct node_search search, struct statement *first);

/* Whether it is or holds a statement of one of these kinds, as in KIND(GOTO) | KIND(LABEL). */
#define KIND(name) (1u << STATEMENT_##name)
bool holds_statement(struct statement *statement, uint32_t kinds);

/* ---- copy.c ---- */

/* Fills an empty tree with what `variant` needs of `source`: its kernels, and all that they call or mention. The two
 * trees then share only types and strings, which never change. */
void copy_for_variant(struct tree *tree, const struct tree *source, const struct variant *variant);

/* A second function like `function`, with variables of its own. It isn't exported, nor added to the tree's list. */
struct function *copy_function(struct tree *tree, const struct function *function);

/* No node may stand in two places, so this is for using an expression again. It must declare nothing. */
struct expression *copy_expression(struct tree *tree, const struct expression *expression);
/* The same for a list of statements. What they declare is new in the copy. */
struct statement *copy_of_statements(struct tree *tree, const struct statement *first);

#endif
