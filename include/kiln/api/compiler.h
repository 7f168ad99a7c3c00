/* What differs between compilers and systems. Only Kiln's own build defines KILN_BUILDING_DLL. */
#ifndef KILN_API_COMPILER_H
#define KILN_API_COMPILER_H

/* 64-bit Windows has one calling convention, so the vendors' __stdcall needs no counterpart in these headers. */
#if defined(_WIN32) && !defined(_WIN64)
#error "Kiln is for 64-bit programs: build for x64, not for x86 or Win32"
#endif

#if defined(_WIN32) && defined(KILN_BUILDING_DLL)
#define KILN_EXPORT_ __declspec(dllexport)
#elif defined(_WIN32)
#define KILN_EXPORT_ __declspec(dllimport)
#elif defined(__GNUC__)
#define KILN_EXPORT_ __attribute__((visibility("default")))
#else
#define KILN_EXPORT_
#endif

#ifdef __cplusplus
#define KILN_API extern "C" KILN_EXPORT_
#else
#define KILN_API extern KILN_EXPORT_
#endif

/* For the vendors' types. Each goes before a member: one that is aligned, or a struct or union with no name. */
#ifdef _MSC_VER
#define KILN_ALIGNED_(bytes) __declspec(align(bytes))
#define KILN_NAMELESS_
#else
#define KILN_ALIGNED_(bytes) __attribute__((aligned(bytes)))
#define KILN_NAMELESS_ __extension__
#endif

#endif
