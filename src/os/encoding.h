/* Converts text by means of the system's library. */
#ifndef KILN_OS_ENCODING_H
#define KILN_OS_ENCODING_H

#include "base/text.h"

/* Appends the UTF-8 for `bytes`, whose `encoding` is "UTF-8", "ISO-8859-1", "UTF-16LE" or "UTF-16BE". What isn't valid
 * in it is left out or replaced, and UTF-8 that isn't valid comes out shorter. UNSUPPORTED if the system can't do it.
 */
kiln_status encoding_to_utf8(const char *encoding, const void *bytes, size_t length, struct text *out);

#endif
