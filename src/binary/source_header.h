#ifndef KILN_BINARY_SOURCE_HEADER_H
#define KILN_BINARY_SOURCE_HEADER_H

/* A header that is given as text rather than as a file. */
struct source_header {
  const char *name, *text;
};

#endif
