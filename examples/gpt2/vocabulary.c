#include "vocabulary.h"

#include "../example.h"
#include "json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD_BYTES = 256, NO_TOKEN = INT32_MAX };

/* In vocab.json a byte that Latin-1 can't show stands as a character from 256 on, in the order of those bytes. */
static char byte_of(uint32_t character) {
  enum { DELETE = 0x7f, SOFT_HYPHEN = 0xad, FROM_DELETE = 256 + ' ' + 1, FOR_SOFT_HYPHEN = FROM_DELETE + 34 };
  if (character < FROM_DELETE) return (char)(character % 256);
  return (char)(character < FOR_SOFT_HYPHEN ? DELETE + character - FROM_DELETE : SOFT_HYPHEN);
}

static int compare_words(const void *first, const void *second) {
  const struct word *a = first, *b = second;
  return a->length != b->length ? (a->length > b->length ? 1 : -1) : memcmp(a->bytes, b->bytes, a->length);
}

struct vocabulary vocabulary_read(const char *path) {
  enum { SHORTEST_ENTRY = sizeof "\"\":0" - 1 };
  struct bytes file = read_file(path);
  struct json json = {file.data, file.data + file.length, path};
  if (file.length >= 3 && !memcmp(file.data, "\xef\xbb\xbf", 3)) json.at += 3; /* a byte order mark */
  struct vocabulary vocabulary = {.words = allocate(file.length / SHORTEST_ENTRY, sizeof(struct word)),
                                  .storage = allocate(file.length, 1)};
  char *bytes = vocabulary.storage;
  for (json_expect(&json, '{'); json_next(&json, '}');) {
    uint32_t characters[MAX_WORD_BYTES];
    size_t length = json_string(&json, characters, MAX_WORD_BYTES);
    json_expect(&json, ':');
    uint64_t token = json_count(&json);
    if (length > MAX_WORD_BYTES || token >= NO_TOKEN) QUIT(EXIT_FAILURE, "%s isn't a vocabulary of GPT-2's kind", path);
    vocabulary.words[vocabulary.count++] = (struct word){bytes, length, (int32_t)token};
    for (size_t i = 0; i < length; i++) *bytes++ = byte_of(characters[i]);
  }
  free(file.data);
  qsort(vocabulary.words, vocabulary.count, sizeof *vocabulary.words, compare_words);
  return vocabulary;
}

void vocabulary_free(struct vocabulary *vocabulary) {
  free(vocabulary->words);
  free(vocabulary->storage);
}

void vocabulary_print(const struct vocabulary *vocabulary, int32_t token) {
  for (const struct word *word = vocabulary->words; word < vocabulary->words + vocabulary->count; word++)
    if (word->token == token) fwrite(word->bytes, 1, word->length, stdout);
}

/* ---- Encoding ---- */

enum kind { END, SPACE, LETTER, DIGIT, SYMBOL };

static enum kind kind_of(char character) {
  unsigned char byte = (unsigned char)character;
  if (!byte) return END;
  if (isalpha(byte) || byte >= 0x80) return LETTER;
  if (isdigit(byte)) return DIGIT;
  return isspace(byte) ? SPACE : SYMBOL;
}

/* No token reaches across two runs. A run is a contraction, or characters of one kind with the space before them. */
static size_t run_length(const char *text) {
  static const char *const contractions[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", NULL};
  for (const char *const *each = contractions; *each; each++)
    if (!strncmp(text, *each, strlen(*each))) return strlen(*each);
  size_t length = text[0] == ' ' && kind_of(text[1]) > SPACE;
  enum kind kind = kind_of(text[length]);
  while (kind_of(text[length]) == kind) length++;
  return kind == SPACE && length > 1 && text[length] ? length - 1 : length;
}

static int32_t token_of(const struct vocabulary *vocabulary, const char *start, const char *end) {
  struct word wanted = {start, (size_t)(end - start), 0};
  const struct word *found = bsearch(&wanted, vocabulary->words, vocabulary->count, sizeof wanted, compare_words);
  return found ? found->token : NO_TOKEN;
}

/* Starts from single bytes, and joins the two neighbours that make the lowest token, for as long as any make one. */
static size_t encode_run(const struct vocabulary *vocabulary, const char *run, size_t count, int32_t *tokens) {
  const char **starts = allocate(count + 1, sizeof *starts);
  for (size_t i = 0; i <= count; i++) starts[i] = run + i;
  for (;; count--) {
    size_t joint = 0;
    int32_t lowest = NO_TOKEN;
    for (size_t i = 1; i < count; i++) {
      int32_t token = token_of(vocabulary, starts[i - 1], starts[i + 1]);
      if (token >= lowest) continue;
      lowest = token;
      joint = i;
    }
    if (!joint) break;
    memmove(starts + joint, starts + joint + 1, (count - joint) * sizeof *starts);
  }
  for (size_t i = 0; i < count; i++) {
    tokens[i] = token_of(vocabulary, starts[i], starts[i + 1]);
    if (tokens[i] == NO_TOKEN) QUIT(EXIT_FAILURE, "the vocabulary lacks the byte %#x", (unsigned char)*starts[i]);
  }
  free(starts);
  return count;
}

size_t vocabulary_encode(const struct vocabulary *vocabulary, const char *text, int32_t *tokens) {
  size_t count = 0;
  for (size_t length; *text; text += length) {
    length = run_length(text);
    count += encode_run(vocabulary, text, length, tokens + count);
  }
  return count;
}
