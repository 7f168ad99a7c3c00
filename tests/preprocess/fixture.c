#include "fixture.h"

struct fixture fixture;

int fixture_reset(void **state) {
  (void)state;
  int result = *fixture.folder && !remove_tree(fixture.folder) ? -1 : 0;
  options_free(&fixture.options);
  text_free(&fixture.output);
  text_free(&fixture.log);
  text_free(&fixture.tokens);
  arena_free(&fixture.paths);
  fixture = (struct fixture){0};
  return result;
}

void set_options(const char *const *list) {
  options_free(&fixture.options);
  assert_ok(options_parse(list, &fixture.options));
}

const struct preprocess_input *input_for(const char *source) {
  if (!fixture.input.name) fixture.input.name = "k.cl";
  fixture.input.text = source;
  fixture.input.options = &fixture.options;
  return &fixture.input;
}

kiln_status run(const char *source) {
  text_free(&fixture.output);
  text_free(&fixture.log);
  return preprocess(input_for(source), &fixture.output, &fixture.log);
}

const char *list_tokens(const char *text, struct text *out) {
  text_free(out);
  struct lexer lexer = lexer_start(text);
  for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
    if (strncmp(token.text, "#line ", strlen("#line ")) == 0) lexer.next += strcspn(lexer.next, "\n");
    else text_printf(out, "%s%.*s", out->length ? " " : "", TOKEN_TEXT(&token));
  }
  return text_string(out);
}

const char *path_of(const char *name) {
  if (!*fixture.folder) assert_true(make_temporary_folder(fixture.folder, sizeof fixture.folder));
  CLEANUP(text_free) struct text path = {0};
  text_printf(&path, "%s/%s", fixture.folder, name);
  return arena_strdup(&fixture.paths, path.data);
}

const char *write_file(const char *name, const char *text) {
  const char *path = path_of(name);
  for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
    make_folder(path_of(arena_copy(&fixture.paths, name, slash - name)));
  FILE *file = open_file(path, "wb");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
  return path;
}
