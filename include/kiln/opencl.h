/* Core OpenCL 3.0 under its usual names, deprecated calls included, with no SDK. The system's OpenCL loader is opened
 * on first use.
 *
 * With no loader a call gives CL_PLATFORM_NOT_FOUND_KHR, and a call that the loader is too old for gives
 * CL_INVALID_OPERATION; kiln_error_message() then says what is missing.
 *
 * CL_TARGET_OPENCL_VERSION hides the calls of later versions, as with the Khronos headers, which may be included
 * before or after this one. */
#ifndef KILN_OPENCL_H
#define KILN_OPENCL_H

#include <kiln/api/status.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_VERSION_1_0 1
#if CL_TARGET_OPENCL_VERSION >= 110
#define CL_VERSION_1_1 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 120
#define CL_VERSION_1_2 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 200
#define CL_VERSION_2_0 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 210
#define CL_VERSION_2_1 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 220
#define CL_VERSION_2_2 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 300
#define CL_VERSION_3_0 1
#endif

#include <kiln/generated/opencl_types.h>

#include <kiln/generated/opencl_calls.h>

/* Not core, but every loader answers with it when no platform is installed. */
#ifndef CL_PLATFORM_NOT_FOUND_KHR
#define CL_PLATFORM_NOT_FOUND_KHR -1001 /* NOLINT(bugprone-macro-parentheses): must match <CL/cl_ext.h> */
#endif

/* A call's result, or the code that it stored in `errcode_ret`, as a status for KILN_TRY and KILN_MUST. A failure
 * becomes this thread's last error, with the call's text, its place, and the code's name and description;
 * kiln_error_native() gives the code. */
#define KILN_CL(...) kiln_cl_check_((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/* "CL_INVALID_VALUE", with or without a loader. An unknown code gives "OpenCL error -1234", which lasts until this
 * thread next asks for the name of an unknown code. */
KILN_API const char *kiln_cl_error_name(int code);

/* What KILN_CL does, for wrappers that pass on their own caller's place. `call` and `file` may be NULL. */
KILN_API kiln_status kiln_cl_status(int code, const char *call, const char *file, int line);

static inline kiln_status kiln_cl_check_(cl_int code, const char *call, const char *file, int line) {
  return code == CL_SUCCESS ? KILN_OK : kiln_cl_status(code, call, file, line);
}

#endif
