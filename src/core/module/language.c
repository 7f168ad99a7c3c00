#include "core/module/language.h"

#include "binary/bundle_format.h"
#include "clc/lexer.h"

kiln_language language_of_path(const char *path) {
  static const struct {
    const char *ending;
    kiln_language language;
  } endings[] = {{".cl", KILN_LANGUAGE_OPENCL_C},   {".ocl", KILN_LANGUAGE_OPENCL_C}, {".cu", KILN_LANGUAGE_CUDA},
                 {".cuh", KILN_LANGUAGE_CUDA},      {".ptx", KILN_LANGUAGE_BINARY},   {".cubin", KILN_LANGUAGE_BINARY},
                 {".fatbin", KILN_LANGUAGE_BINARY}, {".kiln", KILN_LANGUAGE_BINARY}};
  const char *ending = strrchr(path, '.');
  for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
    if (equal_in_any_case(ending, endings[i].ending)) return endings[i].language;
  return KILN_LANGUAGE_AUTO;
}

bool looks_binary(const void *bytes, size_t length) {
  if (looks_like_bundle(bytes, length)) return true;
  return length >= 4 && (memcmp(bytes, "\177ELF", 4) == 0 || memcmp(bytes, "\x50\xed\x55\xba", 4) == 0);
}

static bool is_opencl_only(const struct token *token, const struct token *next) {
  if (token_is(token, "kernel")) return token_is(next, "void") || token_is(next, "__attribute__");
  return token_is(token, "__kernel");
}

static bool is_cuda_only(const struct token *token, const struct token *next) {
  if (token_is(token, "extern")) return token_is(next, "\"C\"");
  if (token_is(token, "template")) return token_is(next, "<");
  return token_is(token, "__global__") || token_is(token, "__device__") || token_is(token, "__constant__");
}

kiln_language language_of_text(const char *text) {
  struct lexer lexer = lexer_start(text);
  struct token token = lexer_next(&lexer), next = lexer_next(&lexer);
  if (token_is(&token, ".") && token_is(&next, "version")) return KILN_LANGUAGE_BINARY; /* PTX */
  bool cuda = false;
  for (; token.kind != TOKEN_END; token = next, next = lexer_next(&lexer)) {
    if (is_opencl_only(&token, &next)) return KILN_LANGUAGE_OPENCL_C;
    cuda |= is_cuda_only(&token, &next);
  }
  return cuda ? KILN_LANGUAGE_CUDA : KILN_LANGUAGE_OPENCL_C;
}
