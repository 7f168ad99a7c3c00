/* Lists of words in one string, separated by spaces, which keep the front end's tables short. */
#ifndef KILN_CLC_WORDS_H
#define KILN_CLC_WORDS_H

#include <string.h>

#include "base/common.h"

/* Whether `words` include the first `length` bytes of `word`. */
static inline bool has_word(const char *words, const char *word, size_t length) {
  while (*words) {
    const char *end = words;
    while (*end && *end != ' ') end++;
    if ((size_t)(end - words) == length && memcmp(words, word, length) == 0) return true;
    words = end + (*end == ' ');
  }
  return false;
}

static inline bool is_one_of(const char *word, const char *words) { return has_word(words, word, strlen(word)); }

/* Moves `*text` past `prefix`, if it starts with that. */
static inline bool skip_prefix(const char **text, const char *prefix) {
  size_t length = strlen(prefix);
  if (strncmp(*text, prefix, length) != 0) return false;
  *text += length;
  return true;
}

#endif
