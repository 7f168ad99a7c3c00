#include "clc/named_headers.h"

#include <string.h>

#include "base/error.h"

kiln_status named_header(const struct includes *includes, size_t index, struct arena *arena,
                         struct source_header *out) {
  const struct include *file = &includes->files.items[index], *first = includes->files.items;
  while (first->text != file->text) first++;

  CLEANUP(text_free) struct text text = {0};
  if (strcmp(first->name, file->name) != 0) {
    text_printf(&text, "#include <%s>\n", first->name); /* a second copy would defeat #pragma once */
  } else {
    text_puts(&text, "#line 1 ");
    source_quote(&text, file->path);
    text_printf(&text, "\n%s", file->text);
  }
  KILN_TRY(text_status(&text));
  *out = (struct source_header){file->name, arena_copy(arena, text.data, text.length)};
  return out->text ? KILN_OK : FAIL_NO_MEMORY();
}
