#ifndef REPEATED_H
#define REPEATED_H
first
#else
again
#endif
