/* Converts text by means of the system's library. */
#ifndef KILN_OS_ENCODING_H
#define KILN_OS_ENCODING_H

#include "base/text.h"

/* Appends the UTF-8 for `bytes`, leaving out what isn't valid in their `encoding`, such as "UTF-16LE".
 * UNSUPPORTED if the system doesn't know the encoding. */
kiln_status encoding_to_utf8(const char *encoding, const void *bytes, size_t length, struct text *out);

#endif
