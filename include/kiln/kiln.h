/* Kiln's portable API: GPU kernels on CUDA and OpenCL. Link with -lkiln.
 * It compiles as C11 and as C++17, for 64-bit targets. The macros that need _Generic or compound literals are C only;
 * <kiln/kiln.hpp> has what C++ uses in their place.
 * Include this header, not its parts in kiln/api. Names that end in an underscore are private. */
#ifndef KILN_H
#define KILN_H

#include <kiln/api/algorithms.h>
#include <kiln/api/buffer.h>
#include <kiln/api/bundle.h>
#include <kiln/api/cache.h>
#include <kiln/api/context.h>
#include <kiln/api/device.h>
#include <kiln/api/graph.h>
#include <kiln/api/image.h>
#include <kiln/api/interop.h>
#include <kiln/api/kernel.h>
#include <kiln/api/launch.h>
#include <kiln/api/module.h>
#include <kiln/api/profile.h>
#include <kiln/api/signature.h>
#include <kiln/api/status.h>
#include <kiln/api/stream.h>
#include <kiln/api/transfer.h>
#include <kiln/api/types.h>
#include <kiln/api/version.h>

#endif
