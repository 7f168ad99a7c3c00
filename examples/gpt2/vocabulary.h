/* Text to tokens and back, from a model's vocab.json. */
#ifndef GPT2_VOCABULARY_H
#define GPT2_VOCABULARY_H

#include <stddef.h>
#include <stdint.h>

struct vocabulary {
  struct word {
    const char *bytes;
    size_t length;
    int32_t token;
  } * words; /* sorted by their bytes */
  size_t count;
  char *storage;
};

struct vocabulary vocabulary_read(const char *path);
void vocabulary_free(struct vocabulary *vocabulary);

/* `tokens` has room for one for each byte. Gives their number. Any character outside ASCII counts as a letter, so text
 * with other punctuation may be split otherwise than GPT-2's own tokeniser does. */
size_t vocabulary_encode(const struct vocabulary *vocabulary, const char *text, int32_t *tokens);

/* Writes a token's bytes to standard output. */
void vocabulary_print(const struct vocabulary *vocabulary, int32_t token);

#endif
