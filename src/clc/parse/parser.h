/* A one-pass parser for preprocessed OpenCL C. It works out every expression's type, and each function gives back the
 * CUDA C++ for what it read, with all that the two languages would do differently made explicit.
 *
 * Everything is allocated in one arena, so a failure, out of memory included, simply jumps back to parser_try. */
#ifndef KILN_CLC_PARSE_PARSER_H
#define KILN_CLC_PARSE_PARSER_H

#include <setjmp.h>

#include "clc/lexer.h"
#include "clc/parse/types.h"
#include "clc/translate.h"

#define MAX_OBJECT_BYTES (4 * GIB)

struct position {
  const char *file; /* at the opening quote in a #line; NULL before the first */
  uint32_t line, column;
};

/* A place in the text, with what the directives before it said. Copy one to look ahead. */
struct cursor {
  struct lexer lexer;
  struct token token;
  const char *file;
  const char *unroll; /* at the `unroll` or `nounroll` of a pragma just before the token */
  uint64_t packing;   /* the stack of #pragma pack, a byte each, with the current value lowest */
  bool contraction_off;
};

/* One for each distinct spelling. */
struct name {
  const char *text;
  const struct keyword *keyword;
  struct symbol *symbol, *tag; /* what it means in the current scope */
  struct function *overloads;  /* whatever the scope: a function declared in a block is the same as that outside */
};

struct keyword {
  const char *spellings;
  enum { WORD_OTHER, WORD_QUALIFIER, WORD_STORAGE, WORD_TYPE, WORD_TAG, WORD_TYPEOF, WORD_ATTRIBUTE } kind;
  uint32_t bit; /* an enum qualifier, storage or type_word */
};

enum storage { IS_TYPEDEF = 1, IS_EXTERN = 2, IS_STATIC = 4, IS_INLINE = 8, IS_KERNEL = 16 };
enum type_word { SAYS_SIGNED = 1, SAYS_UNSIGNED = 2, SAYS_SHORT = 4, SAYS_LONG = 8, SAYS_BASIC = 16 };

/* A number that is known while translating. An integer is extended to 64 bits according to its sign. */
struct constant {
  bool is_known;
  union {
    uint64_t bits;
    double real;
  };
};

struct symbol {
  enum { SYMBOL_VARIABLE, SYMBOL_ENUMERATOR, SYMBOL_FUNCTION, SYMBOL_TYPE } kind;
  uint32_t scope;
  const struct type *type;
  code code;
  struct constant constant;
  const char *string; /* if it is a fixed array or pointer that a string literal initialised */
  struct datum *datum;
  struct symbol **binding, *shadowed, *older;
};

struct attributes {
  uint32_t alignment, lanes, required_block[3];
  bool packed, overloadable, noinline, always_inline;
  code unroll;
};

struct parameter {
  struct name *name; /* may be NULL */
  const struct type *type;
};

struct declaration {
  struct name *name;
  struct position position;
  const struct type *type;
  uint32_t storage;
  struct attributes attributes;
};

struct function {
  struct declaration declaration; /* with the storage and attributes of all its declarations; no type if unreadable */
  code code;
  struct function *next, *next_overload, *next_to_visit;
  struct call *callers, *callees;
  struct code *definition;    /* its place in the program, which is emptied if it isn't used */
  struct position first_call; /* line 0 if there is none */
  uint64_t local_bytes;
  bool is_defined, is_exported, is_used, uses_work_group;
  bool synchronizes; /* it may reach a barrier, a fence or an atomic */

  /* While its body is read. */
  code temporaries;
  bool jumps; /* it has a goto or a switch, which C++ won't let pass an initialiser */
  uint32_t statement_expressions;
  const struct type *switch_type;
};

struct call {
  struct function *function;
  struct call *next;
};

struct parser {
  struct arena arena;
  bool signatures_only; /* for a vendor's compiler: skip what signatures don't need, and allow unknown types */
  bool linkable;
  uint32_t option_flags;

  struct cursor cursor;
  struct name *name;        /* of the current token; NULL if it isn't one */
  struct position previous; /* of the token before it */
  uint32_t nesting;
  bool in_parameters, in_static_initializer;

  jmp_buf *on_failure;
  kiln_status status;
  struct position failed_at;
  char message[512];

  struct dictionary names;
  struct symbol *newest_symbol;
  uint32_t scope, last_id;
  const struct type *vector_types[TYPE_HALF + 1][17];

  struct function *functions, *last_function, *function; /* the last is the one being read, or NULL */
  struct datum *data;
  size_t run_time_values; /* counts the expressions read so far that can't be constant */
  uint64_t constant_bytes, initializer_gaps;
  struct header_use *headers;
  struct dictionary pasted_headers, by_lane_names;
  code by_lane, program;
  const char *marked_file;
  bool needs_designators;  /* for a union, which takes C++20 */
  bool may_load_read_only; /* the program has restrict or asm */
};

struct header_use {
  const char *name;
  struct header_use *next;
};

/* ---- parser.c: failing, memory and tokens ---- */

/* Runs `step`. After a failure, the parser holds the message; parser_report makes it the thread's last error. */
kiln_status parser_try(struct parser *p, void (*step)(struct parser *p, void *context), void *context);
kiln_status parser_report(const struct parser *p);
void parser_start(struct parser *p, const char *text);

_Noreturn void fail_at(struct parser *p, struct position position, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void fail_limit(struct parser *p, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fail_expected(struct parser *p, const char *what);
_Noreturn void fail_no_memory(struct parser *p);
#define fail(p, ...) fail_at(p, (p)->previous, __VA_ARGS__)

void *allocate(struct parser *p, size_t count, size_t item_bytes); /* zeroed */
#define NEW(p, type) ((type *)allocate(p, 1, sizeof(type)))
#define STRING(p, ...) (code_printf(p, __VA_ARGS__)->format)

/* Makes room for item `index` of an ARRAY that lives in the parser's arena. */
#define MAKE_ROOM(p, array, index) make_room(p, &(array).items, &(array).capacity, index, sizeof *(array).items)
void make_room(struct parser *p, void *items_address, size_t *capacity, size_t index, size_t item_bytes);

/* Around anything recursive. */
void nest(struct parser *p);
static inline void unnest(struct parser *p) { p->nesting--; }

void cursor_advance(struct cursor *cursor);
void move_to(struct parser *p, const struct cursor *cursor);
void advance(struct parser *p);
struct token peek(const struct parser *p); /* the token after the current one */
struct position here(const struct parser *p);
static inline bool at(const struct parser *p, const char *text) { return token_is(&p->cursor.token, text); }
bool at_any(const struct parser *p, const char *words);
static inline bool take(struct parser *p, const char *text) { return at(p, text) && (advance(p), true); }
void expect(struct parser *p, const char *text);
struct name *expect_name(struct parser *p);

/* 1 for an opening bracket of any kind, -1 for a closing one, else 0. */
int bracket_step(const struct token *token);
void skip_brackets(struct parser *p);

/* A #line for what follows. Code that is moved out of its function must use `line_mark_apart`. */
code line_mark(struct parser *p, struct position position);
code line_mark_apart(struct parser *p, struct position position);

code code_number(struct parser *p, uint64_t number);
void use_header(struct parser *p, const char *name);

/* Whether `words`, which are separated by spaces, include the given one. */
bool has_word(const char *words, const char *word, size_t length);
/* Reads 2, 3, 4, 8 or 16; gives 1 if none is there. */
uint32_t read_lane_count(const char **text);

/* ---- names.c ---- */

void *enter(struct parser *p, struct dictionary *dictionary, const char *key, size_t length, size_t record_bytes);
bool add_to_set(struct parser *p, struct dictionary *set, const char *key, size_t length); /* false if it was there */
struct name *name_of(struct parser *p, const struct token *token);
void define_keywords(struct parser *p);

/* A user's name always gains a suffix, which keeps it apart from C++'s keywords and from CUDA's and our own names. */
code suffixed_name(struct parser *p, const char *name, const char *suffix);
code unique_name(struct parser *p, const char *name);

void open_scope(struct parser *p);
void close_scope(struct parser *p);
struct symbol *in_this_scope(const struct parser *p, struct symbol *symbol);
struct symbol *bind_symbol(struct parser *p, struct symbol **binding, struct symbol symbol);
/* Binds a name, which must be new to this scope. */
struct symbol *declare(struct parser *p, struct name *name, struct symbol symbol);

/* ---- declarators.c and records.c ---- */

bool starts_declaration(struct parser *p, const struct token *token);
void parse_attributes(struct parser *p, struct attributes *attributes);
struct declaration parse_specifiers(struct parser *p);
struct declaration parse_declarator(struct parser *p, const struct declaration *specifiers); /* may lack a name */
const struct type *parse_type_name(struct parser *p);
const struct type *parse_tagged_type(struct parser *p);
const struct member *find_member(struct parser *p, const struct type *record, const struct name *name);

/* ---- declarations.c, functions.c and statements.c ---- */

/* Gives what belongs in the current function; the rest is added to the program. */
code parse_declaration(struct parser *p);
bool take_static_assert(struct parser *p);
void check_data_defined(struct parser *p);

struct function *new_function(struct parser *p, const struct declaration *declaration);
struct function *declare_function(struct parser *p, const struct declaration *declaration);
void parse_function_body(struct parser *p, struct function *function, const struct declaration *declaration);
/* Whether a parameter of this type is __restrict__ in C++, once the function's body has been read. */
bool keeps_restrict(const struct function *function, const struct type *type);
void finish_functions(struct parser *p);
code parse_statement(struct parser *p);
code parse_block_item(struct parser *p);

/* ---- kernels.c ---- */

/* Adds the __global__ function that calls a kernel's body. */
void add_entry_point(struct parser *p, const struct function *kernel);
/* The signatures of all kernels that have a body, in `arena`. */
struct signatures describe_kernels(struct parser *p, struct arena *arena);
/* Whether code at the end of the program could ask for the size of this type. */
static inline bool can_probe(const struct type *type) {
  return type->record && type->record->is_started && type->record->spelling;
}
static inline bool is_kernel(const struct function *function) {
  return function->is_defined && function->declaration.storage & IS_KERNEL;
}

#endif
