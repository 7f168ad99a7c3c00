#include "clc/tree/tree.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "clc/lexer.h"
#include "os/deep_stack.h"

kiln_status tree_try(struct tree *tree, void (*step)(void *context), void *context) {
  jmp_buf here, *outer = tree->on_failure;
  tree->on_failure = &here;
  if (setjmp(here) == 0) {
    step(context);
    tree->status = KILN_OK;
  }
  tree->on_failure = outer;
  return tree->status;
}

struct attempt {
  struct tree *tree;
  void (*step)(void *context);
  void *context;
};

static void make_attempt(void *argument) {
  const struct attempt *attempt = argument;
  tree_try(attempt->tree, attempt->step, attempt->context);
}

kiln_status tree_run(struct tree *tree, void (*step)(void *context), void *context) {
  if (!call_on_deep_stack(make_attempt, &(struct attempt){tree, step, context}))
    tree->status = KILN_ERROR_OUT_OF_MEMORY;
  return tree->status;
}

kiln_status tree_report(const struct tree *tree) {
  if (tree->status == KILN_ERROR_OUT_OF_MEMORY) return FAIL_NO_MEMORY();
  struct token quoted = position_file(tree->failed_at);
  char *file = malloc(quoted.length + 1);
  if (!file) return FAIL_NO_MEMORY();
  file[token_decode(&quoted, file)] = '\0';
  error_set(tree->status, 0, "%s:%u:%u: error: %s", file, tree->failed_at.line, tree->failed_at.column, tree->message);
  free(file);
  return tree->status;
}

static _Noreturn void give_up(struct tree *tree, kiln_status status, struct position position) {
  tree->status = status;
  tree->failed_at = position;
  longjmp(*tree->on_failure, 1);
}

void fail_at(struct tree *tree, struct position position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(tree->message, sizeof tree->message, format, arguments);
  va_end(arguments);
  give_up(tree, KILN_ERROR_COMPILE, position);
}

void fail_limit(struct tree *tree, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(tree->message, sizeof tree->message, format, arguments);
  va_end(arguments);
  give_up(tree, KILN_ERROR_OUT_OF_RANGE, tree->position);
}

void fail_no_memory(struct tree *tree) { give_up(tree, KILN_ERROR_OUT_OF_MEMORY, tree->position); }

void fail_again(struct tree *tree) { give_up(tree, tree->status, tree->failed_at); }

void *allocate(struct tree *tree, size_t count, size_t item_bytes) {
  void *memory = arena_alloc(&tree->arena, count, item_bytes);
  if (!memory) fail_no_memory(tree);
  return memory;
}

const char *new_string(struct tree *tree, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);

  char *string = allocate(tree, bytes, 1);
  va_start(arguments, format);
  vsnprintf(string, bytes, format, arguments);
  va_end(arguments);
  return string;
}

void make_room(struct tree *tree, void *items_address, size_t *capacity, size_t index, size_t item_bytes) {
  if (index < *capacity) return;
  size_t larger = max_u64(2 * *capacity, index + 4);
  void *old, *items = allocate(tree, larger, item_bytes);
  memcpy(&old, items_address, sizeof old);
  if (old) memcpy(items, old, *capacity * item_bytes);
  memcpy(items_address, &items, sizeof items);
  *capacity = larger;
}

void *enter(struct tree *tree, struct dictionary *dictionary, const void *key, size_t length, size_t record_bytes) {
  void *record = dictionary_enter(dictionary, &tree->arena, key, length, record_bytes);
  if (!record) fail_no_memory(tree);
  return record;
}

bool add_to_set(struct tree *tree, struct dictionary *set, const char *key, size_t length) {
  bool *was_there = enter(tree, set, key, length, sizeof *was_there), is_new = !*was_there;
  *was_there = true;
  return is_new;
}
