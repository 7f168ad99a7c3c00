/* Any bytes as a JSON string. */
#ifndef KILN_BASE_JSON_H
#define KILN_BASE_JSON_H

#include "base/text.h"

/* With its quotes. A byte that is no part of valid UTF-8 is taken as Latin-1. */
void json_quote(struct text *out, const char *string);

#endif
