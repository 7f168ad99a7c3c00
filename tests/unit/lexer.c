#include "clc/lexer.h"
#include "base/text.h"
#include "test.h"

static void assert_splits(const char *source, bool cplusplus, const char *expected) {
  CLEANUP(text_free) struct text tokens = {0};
  struct lexer lexer = lexer_start(source);
  lexer.cplusplus = cplusplus;
  for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
    text_printf(&tokens, "%.*s ", TOKEN_TEXT(&token));
  assert_string_equal(text_string(&tokens), expected);
}

TEST(takes_the_longest_token) {
  assert_splits("a+++b<<=c->d....e%:%:", false, "a ++ + b <<= c -> d ... . e %:%: ");
  assert_splits("1e+5f+0x1p-3-.5.x", false, "1e+5f + 0x1p-3 - .5.x ");
  assert_splits("L'\\''\"/*\\\"\"x/**/y//z\nw\xc2\xa0v", false, "L'\\'' \"/*\\\"\" x y w v ");
}

TEST(knows_cplusplus_literals) { assert_splits("1'000,R\"x(\")\n)x\";", true, "1'000 , R\"x(\")\n)x\" ; "); }

TEST(gives_places_and_kinds) {
  struct lexer lexer = lexer_start("/* a\n */ x 'y\n  /* z");
  struct token name = lexer_next(&lexer), quote = lexer_next(&lexer), comment = lexer_next(&lexer);
  assert_true(name.kind == TOKEN_NAME && name.line == 2 && name.column == 5 && name.starts_line);
  assert_true(quote.kind == TOKEN_OTHER && token_is(&quote, "'y") && quote.after_space && !quote.starts_line);
  assert_true(comment.kind == TOKEN_OPEN_COMMENT && comment.line == 3 && comment.column == 3);
  assert_int_equal(lexer_next(&lexer).kind, TOKEN_END);
  assert_int_equal(lexer_next(&lexer).kind, TOKEN_END);
}

TEST(reads_a_header_name_whole) {
  struct lexer lexer = lexer_start(" <it's//a.h> /* end */\nx");
  struct token token;
  assert_true(lexer_next_angled(&lexer, &token) && token_is(&token, "<it's//a.h>"));
  assert_true(lexer_at_line_end(&lexer));
  lexer = lexer_start("<open\n>");
  assert_false(lexer_next_angled(&lexer, &token));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(takes_the_longest_token),
      cmocka_unit_test(knows_cplusplus_literals),
      cmocka_unit_test(gives_places_and_kinds),
      cmocka_unit_test(reads_a_header_name_whole),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
