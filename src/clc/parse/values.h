/* Expressions. C++ gives operators the same precedence as C, so a value's code has the parentheses that the user wrote,
 * and whatever is added around it binds as tightly as a call. */
#ifndef KILN_CLC_PARSE_VALUES_H
#define KILN_CLC_PARSE_VALUES_H

#include "clc/parse/parser.h"

struct value {
  const struct type *type;
  code code;
  struct constant constant;
  const char *string; /* the bytes of a string literal */

  /* For a swizzle of several lanes, `code` is the vector that they are taken from. */
  const struct type *swizzled;
  uint64_t lanes; /* four bits each */

  uint64_t address; /* in &((struct s *)0)->member, the usual offsetof */
  bool has_known_address;

  bool is_lvalue;
  bool is_packed; /* it may be misaligned */
};

struct values {
  struct value *items;
  size_t count, capacity;
};

enum operation {
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_ADD,
  OP_SUBTRACT,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,
  OP_BIT_AND,
  OP_BIT_XOR,
  OP_BIT_OR, /* the last with an assigning form */
  OP_LESS,
  OP_GREATER,
  OP_LESS_EQUAL,
  OP_GREATER_EQUAL,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_AND,
  OP_OR,
  OP_COUNT
};

extern const struct operation_syntax {
  struct code symbol;
  int precedence;
} operations[OP_COUNT];

/* ---- expressions.c and statements.c ---- */

struct value parse_expression(struct parser *p);
struct value parse_assignment(struct parser *p);
struct value parse_integer_constant(struct parser *p);
struct values parse_arguments(struct parser *p); /* in parentheses; gives rvalues */
struct value parse_statement_expression(struct parser *p);

/* ---- declarations.c ---- */

struct value use_datum(struct parser *p, const struct symbol *symbol);

/* ---- literals.c ---- */

struct value integer_value(struct parser *p, const struct type *type, uint64_t bits);
struct value known_value(struct parser *p, const struct type *type, struct constant constant);

code quoted_code(struct parser *p, const char *bytes, size_t length);
struct value parse_literal(struct parser *p);
bool predefined_value(struct parser *p, const char *name, struct value *out);
/* `out` has room for as many bytes as the token; gives how many it took. */
size_t decode_quoted(const struct token *token, char *out);

/* ---- constants.c: each gives an unknown constant unless it can work one out ---- */

bool is_true(const struct value *known);
struct constant fold_conversion(struct constant constant, const struct type *from, const struct type *to);
struct constant fold_reinterpretation(struct constant constant, const struct type *from, const struct type *to);
/* Both operands are of `type`, but for a shift's count. */
struct constant fold_binary(enum operation operation, const struct type *type, struct constant a, struct constant b);

/* ---- conversions.c ---- */

/* What an expression gives when it is used for its value. All that follow apply this to their operands. */
struct value rvalue(struct parser *p, struct value value);
struct value convert(struct parser *p, struct value value, const struct type *to); /* as by assignment */
struct value cast(struct parser *p, struct value value, const struct type *to);
struct value condition(struct parser *p, struct value value);
bool is_null_pointer(const struct value *value);
bool is_volatile_aggregate(const struct type *type);
bool is_packed_aggregate(const struct value *value);

bool arguments_fit(const struct type *function, struct values arguments);
/* Picks among overloads as C++ would. Each candidate is a function type. `may_promote` settles min(a_short, 1) and
 * fmax(a_float, 0.0), which C++ finds ambiguous. */
size_t choose_overload(struct parser *p, const char *name, const struct type *const *candidates, size_t count,
                       struct values arguments, bool may_promote);
_Noreturn void fail_no_overload(struct parser *p, const char *name, struct values arguments);

/* ---- operators.c ---- */

struct value unary(struct parser *p, char symbol, struct value operand);
struct value binary(struct parser *p, enum operation operation, struct value a, struct value b);
struct value shift_count(struct parser *p, const struct type *shifted, struct value count);
struct value conditional(struct parser *p, struct value test, struct value yes, struct value no);

/* ---- lvalues.c ---- */

struct value temporary(struct parser *p, const struct type *type);
struct value address_of(struct parser *p, struct value value);
struct value dereference(struct parser *p, struct value pointer);
struct value subscript(struct parser *p, struct value base, struct value index);
struct value select_member(struct parser *p, struct value base, const struct name *name);
struct value assign(struct parser *p, struct value target, struct value source);
struct value assign_with(struct parser *p, enum operation operation, struct value target, struct value source);
struct value increment(struct parser *p, enum operation operation, struct value target, bool gives_old);

/* ---- vectors.c ---- */

static inline uint32_t lane_at(uint64_t lanes, uint32_t index) { return lanes >> 4 * index & 15; }
#define ALL_LANES 0xfedcba9876543210
code lane_list(struct parser *p, uint64_t lanes, uint32_t count);
struct value swizzle(struct parser *p, struct value vector, const char *selector);
struct value vector_literal(struct parser *p, const struct type *type, struct values parts);

/* ---- initializers.c ---- */

/* The result's type has the length that the initialiser gave to an array that had none. */
struct value parse_initializer(struct parser *p, const struct type *type);
/* Sets a variable that has been declared without its initialiser. */
code initialize(struct parser *p, code variable, struct value initializer);

/* ---- functions.c, builtins.c and printf.c ---- */

struct value call_function(struct parser *p, struct function *overloads, struct values arguments);
/* The forms of a built-in function that a call could mean. */
enum { MAX_BUILTIN_FORMS = 16 };
struct builtin_forms {
  const char *name;
  const struct type *types[MAX_BUILTIN_FORMS];
  const struct builtin *rows[MAX_BUILTIN_FORMS];
  size_t count;
  bool is_builtin, width_matters;
};
struct builtin_forms find_builtin_forms(struct parser *p, const char *name, struct values arguments);
struct value call_builtin_form(struct parser *p, const struct builtin_forms *forms, size_t index,
                               struct values arguments);
struct value call_builtin(struct parser *p, const char *name, struct values arguments);
struct value call_printf(struct parser *p, struct values arguments);

#endif
