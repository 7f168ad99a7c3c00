/* The types that differ between systems. Everything else that differs is a file in posix/ and one in windows/. */
#ifndef KILN_OS_SYSTEM_H
#define KILN_OS_SYSTEM_H

#ifdef _WIN32
#include "os/windows/types.h"
#else
#include "os/posix/types.h"
#endif

#endif
