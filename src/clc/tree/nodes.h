/* The nodes of the typed tree. Every load and every conversion is a node, but for the promotions of an operator's
 * scalar operands that are the same in C++, which are all that don't involve a half.
 *
 * A node says what the program is, and never what an analysis has found. Each has an `index`, which no other node of
 * its tree has, and by which an analysis keeps its findings in a table of its own. */
#ifndef KILN_CLC_TREE_NODES_H
#define KILN_CLC_TREE_NODES_H

#include "base/array.h"
#include "clc/tree/constants.h"

/* Each comment shows the operands, in their order, as a, b and c. */
enum expression_kind {
  /* These stand for an object, or for a part of a value. EXPRESSION_LOAD or EXPRESSION_DECAY makes a value of one. */
  EXPRESSION_VARIABLE,
  EXPRESSION_STRING,
  EXPRESSION_BUILD_TIME,  /* __DATE__ or __TIME__, which the next compiler fills in */
  EXPRESSION_LITERAL,     /* (type){a} */
  EXPRESSION_DEREFERENCE, /* *a */
  EXPRESSION_ELEMENT,     /* a[b], of a pointer */
  EXPRESSION_MEMBER,      /* a.member */
  EXPRESSION_LANE,        /* a[b], of a vector; a.x is a[0] */
  EXPRESSION_SWIZZLE,     /* a.xy, where a is never a swizzle itself */

  EXPRESSION_CONSTANT,
  EXPRESSION_LOAD,        /* the value of a */
  EXPRESSION_DECAY,       /* a pointer to the first element of a */
  EXPRESSION_ADDRESS,     /* &a */
  EXPRESSION_CAST,        /* (type)a, among scalars, or lane by lane, or to void */
  EXPRESSION_SPLAT,       /* a in every lane */
  EXPRESSION_VECTOR,      /* (type)(a, b, ...) */
  EXPRESSION_INITIALIZER, /* {a, b, ...}, with every brace and in order; the rest is zero */
  EXPRESSION_UNARY,
  EXPRESSION_BINARY,
  EXPRESSION_CONDITIONAL, /* a ? b : c */
  EXPRESSION_COMMA,
  EXPRESSION_ASSIGN,     /* a = b */
  EXPRESSION_UPDATE,     /* a op= b, or ++a and its like, where b is 1 */
  EXPRESSION_CALL,       /* of a function of the user's */
  EXPRESSION_BUILTIN,    /* a call of a built-in function */
  EXPRESSION_PRINT,      /* printf; the operands follow the format */
  EXPRESSION_STATEMENTS, /* ({ ... }) */
};

struct update {
  enum operation operation;
  enum { UPDATE_COMPOUND, UPDATE_PREFIX, UPDATE_POSTFIX } form;
};

enum rounding { ROUND_TO_NEAREST_EVEN, ROUND_TOWARD_ZERO, ROUND_UP, ROUND_DOWN };

struct builtin_call {
  /* Those after the first two are families whose names carry a type, a length or a rounding mode. */
  enum {
    BUILTIN_PLAIN,
    BUILTIN_HELPER, /* a pass made it. Its name is C++, and an operand that is an object is passed by reference */
    BUILTIN_AS,
    BUILTIN_CONVERT,
    BUILTIN_LOAD,
    BUILTIN_STORE,
    BUILTIN_LOAD_HALF,
    BUILTIN_STORE_HALF
  } family;
  const char *name;
  const char *header;               /* NULL if it needs none */
  uint32_t flags;                   /* of enum builtin_flag */
  const struct type *type_argument; /* of a helper that is a template; or NULL */
  enum rounding rounding;
  bool saturates, is_aligned;
  bool gives_truth; /* 1 for a scalar, and every bit for a lane */
};

/* A piece of printf's output: plain text, or one conversion, as C's printf takes it, of one lane. */
struct print_piece {
  const char *format;
  size_t length;
  const struct type *type; /* what the lane is converted to; NULL for plain text */
  uint32_t operand, lane;
  const char *unless_finite; /* the conversion for infinities and NaN, if that is another; else NULL */
  struct print_piece *next;
};

struct expression {
  enum expression_kind kind;
  uint32_t index, depth;
  const struct type *type;
  struct position position;
  struct constant constant; /* its value, or an object's content, if that is known */
  const char *string;       /* the bytes of the string literal that it is, holds or points at */

  bool is_lvalue;
  bool is_packed; /* an object that may be misaligned */
  bool is_fixed;  /* it is numbers alone, which C++ takes as constants too */

  union {
    struct variable *variable;          /* VARIABLE, and LITERAL, which has an unnamed one */
    const char *macro;                  /* BUILD_TIME */
    const struct member *member;        /* MEMBER, and the INITIALIZER of a union */
    uint64_t lanes;                     /* SWIZZLE: four bits for each */
    char symbol;                        /* UNARY: one of + - ~ ! */
    enum operation operation;           /* BINARY */
    struct update update;               /* UPDATE */
    struct function *function;          /* CALL */
    const struct builtin_call *builtin; /* BUILTIN */
    const struct print_piece *pieces;   /* PRINT */
    struct statement *statements;       /* STATEMENTS: those before the operand, which is its value if it has one */
  };

  const char *runner; /* of a CALL: a template in builtins/ that is given the function, and calls it; or NULL */

  uint32_t count;
  struct expression *operands[];
};

static inline bool is_object(const struct expression *expression) { return expression->kind <= EXPRESSION_SWIZZLE; }
static inline bool is_builtin(const struct expression *expression, const char *name) {
  return expression->kind == EXPRESSION_BUILTIN && strcmp(expression->builtin->name, name) == 0;
}
static inline uint32_t lane_at(uint64_t lanes, uint32_t index) { return lanes >> 4 * index & 15; }

enum { ASM_OUTPUTS = 1, ASM_INPUTS = 2 };

struct asm_operand {
  const char *name; /* for %[name]; may be NULL */
  const char *constraint;
  struct expression *value; /* an object for an output; NULL in the list of what is clobbered */
  uint32_t section;         /* how many colons come before it */
};

static inline bool wants_immediate(const struct asm_operand *operand) { return strpbrk(operand->constraint, "in"); }

struct assembly {
  const char *text;
  ARRAY(struct asm_operand) operands;
  uint32_t sections;
  bool is_volatile;
};

enum statement_kind {
  STATEMENT_EXPRESSION,
  STATEMENT_DECLARATION,
  STATEMENT_BLOCK,
  STATEMENT_IF,     /* its body is a list of branches, so a long chain of else-ifs isn't deep */
  STATEMENT_BRANCH, /* with no expression for a final else */
  STATEMENT_SWITCH,
  STATEMENT_FOR,
  STATEMENT_WHILE,
  STATEMENT_DO,
  STATEMENT_RETURN,
  STATEMENT_BREAK,
  STATEMENT_CONTINUE,
  STATEMENT_GOTO,
  STATEMENT_LABEL,
  STATEMENT_CASE, /* with no expression for the default */
  STATEMENT_ASM,
};

enum { UNROLL_UNSAID = 0, UNROLL_WHOLE = -1 };

/* A statement links to the next in its list. Each part may be NULL. */
struct statement {
  enum statement_kind kind;
  uint32_t index, depth;
  struct position position;
  struct expression *expression; /* a condition or a value */
  struct statement *body, *next;
  struct statement *start; /* of a for */
  struct expression *step; /* of a for */
  int32_t unroll;          /* of a loop: a count, or one of the above */
  union {
    struct variable *variable; /* DECLARATION */
    const char *label;         /* GOTO and LABEL */
    struct assembly *assembly; /* ASM */
  };
};

static inline bool is_loop(const struct statement *statement) {
  return statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_WHILE || statement->kind == STATEMENT_DO;
}

/* A list of statements that grows at its end. {0} is empty. */
struct statements {
  struct statement *first, *last;
};

struct variable {
  const char *name;
  uint32_t index;
  uint32_t id; /* in its printed name, to tell it from all else of that name; a copy has the same */
  const struct type *type;
  struct position position;
  uint32_t alignment; /* from an attribute; else 0 */
  struct expression *initializer;
  bool is_address_taken, is_assigned;

  /* Data, which lasts as long as the program. */
  bool is_data, is_defined;
  bool is_public;        /* the host and other inputs know it by name */
  bool is_used_early;    /* before its definition */
  bool in_constant_bank; /* place_data decides; other data is in global memory */
};

static inline bool never_changes(const struct variable *variable) {
  return !variable->is_assigned && !variable->is_address_taken && !(variable->type->qualifiers & IS_VOLATILE);
}

enum { KERNEL_ATTRIBUTE_COUNT = 3 }; /* those that OpenCL C has for kernels */

struct function {
  const char *name;
  uint32_t index, id;
  struct position position;
  const struct type *type;      /* NULL if the declaration couldn't be read */
  struct variable **parameters; /* once it is defined */
  struct statement *body;
  struct function *next_overload;
  uint32_t required_block[3], required_sub_group;         /* 0 if any will do */
  const char *written_attributes[KERNEL_ATTRIBUTE_COUNT]; /* NULL if it lacks that one */
  bool says_kernel, is_defined, is_exported, is_overloadable, never_inline, always_inline;
  bool has_jumps; /* a goto or a switch */

  /* From add_entries on, the only kernels are entry points, each of which calls the body that the user wrote. */
  bool is_entry;
  bool is_checked;       /* a copy that add_checked_twins made */
  bool spends_registers; /* of an entry: on having loads under way, even if fewer blocks then fit */
};

static inline bool is_kernel(const struct function *function) { return function->is_defined && function->says_kernel; }

/* Whether it can be reached from outside the program. */
static inline bool is_root(const struct function *function) {
  return function->is_defined && (function->says_kernel || function->is_exported);
}

#endif
