/* NVRTC, NVIDIA's run-time compiler, under its usual names, with no SDK. It is found and loaded on first use.
 *
 * With no NVRTC, or one too old for the call, a call returns NVRTC_ERROR_INTERNAL_ERROR and kiln_error_message() says
 * what is missing. NVIDIA's own <nvrtc.h> may be included before or after this header. */
#ifndef KILN_NVRTC_H
#define KILN_NVRTC_H

#include <kiln/api/status.h>

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME) && !defined(__NVRTC_H__)
#define KILN_NVRTC_TYPE_NAMES_
#endif

#include <kiln/generated/nvrtc_types.h>

#include <kiln/generated/nvrtc_calls.h>

/* A call's result as a status, for KILN_TRY and KILN_MUST. A failure becomes this thread's last error, with the call's
 * text, its place, and the code's name and description; kiln_error_native() gives the code. */
#define KILN_NVRTC(...) kiln_nvrtc_check_((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/* "NVRTC_ERROR_COMPILATION", with or without NVRTC. An unknown code gives "NVRTC error 1234", which lasts until this
 * thread next asks for the name of an unknown code. */
KILN_API const char *kiln_nvrtc_error_name(int code);

/* What KILN_NVRTC does, for wrappers that pass on their own caller's place. `call` and `file` may be NULL. */
KILN_API kiln_status kiln_nvrtc_status(int code, const char *call, const char *file, int line);

static inline kiln_status kiln_nvrtc_check_(nvrtcResult code, const char *call, const char *file, int line) {
  return code == NVRTC_SUCCESS ? KILN_OK : kiln_nvrtc_status(code, call, file, line);
}

#ifdef KILN_NVRTC_TYPE_NAMES_
#include <string>
#include <typeinfo>

/* nvrtcGetTypeName gives a host type as C++ source, for nvrtcAddNameExpression. */
#ifdef _MSC_VER
inline void kiln_replace_all_(std::string *text, const std::string &from, const std::string &to) {
  for (size_t at = text->find(from); at != std::string::npos; at = text->find(from, at + to.size()))
    text->replace(at, from.size(), to);
}

/* Microsoft's names are source already, but for two words of its own. */
inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *out) {
  out->assign(type.name());
  kiln_replace_all_(out, " __ptr64", "");
  kiln_replace_all_(out, "__int64", "long long");
  return NVRTC_SUCCESS;
}
#else
#include <cxxabi.h>

inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *out) {
  char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
  if (!name) return NVRTC_ERROR_INTERNAL_ERROR;
  out->assign(name);
  free(name);
  return NVRTC_SUCCESS;
}
#endif

/* typeid drops const and references, but not from a template's argument. */
template <typename T> struct kiln_nvrtc_type_ {};
template <typename T> nvrtcResult nvrtcGetTypeName(std::string *out) {
  std::string wrapped;
  nvrtcResult result = nvrtcGetTypeName(typeid(kiln_nvrtc_type_<T>), &wrapped);
  if (result == NVRTC_SUCCESS) *out = wrapped.substr(0, wrapped.rfind('>')).substr(wrapped.find('<') + 1);
  return result;
}
#endif

#endif
