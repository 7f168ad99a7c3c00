/* A place in the user's source. */
#ifndef KILN_CLC_TREE_POSITION_H
#define KILN_CLC_TREE_POSITION_H

#include "clc/lexer.h"

struct position {
  const char *file; /* at the opening quote in a #line; NULL before the first */
  uint32_t line, column;
};

/* The file's name, as a string literal. */
static inline struct token position_file(struct position position) {
  struct lexer lexer = lexer_start(position.file ? position.file : "\"source\"");
  return lexer_next(&lexer);
}

#endif
