#include "backend/cuda/nvrtc/diagnosis.h"

#include <string.h>

#include "backend/cuda/nvrtc/standard_library.h"
#include "base/error.h"
#include "os/path.h"

enum { LINES_SHOWN = 8 };

#define HOST_CODE_CURE "put host code inside #ifndef __CUDACC_RTC__, or build with nvcc and load its cubin or fatbin"

static const char host_code[] = "has host code, which NVRTC can't compile; " HOST_CODE_CURE;
static const char host_header[] =
    "includes a header that is only for host code, which NVRTC can't compile; with that #include, " HOST_CODE_CURE;
static const char host_library[] = "uses the parts of CUB or Thrust that launch kernels, which NVRTC can't compile; "
                                   "keep to headers such as <cub/block/block_reduce.cuh>, or " HOST_CODE_CURE;
static const char nested_launch[] = "launches a kernel from a kernel, and such launches aren't supported; launch both "
                                    "from the host, or link the file with nvcc and load its cubin";
static const char no_libcudacxx[] =
    "needs the toolkit's C++ library, which wasn't found beside NVRTC; install the CUDA "
    "toolkit or pip's nvidia-cuda-cccl, or name its folder with -I";
static const char no_toolkit[] =
    "needs the toolkit's headers, which weren't found beside NVRTC; install the CUDA toolkit, "
    "or pip's nvidia-cuda-runtime and nvidia-cuda-nvcc, or name their folder with -I";

struct diagnosis {
  const char *cause; /* continues a sentence that starts with the file's name; NULL if none is known */
  const char *sign;  /* where the log shows it */
};

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/* NVRTC puts its system's separator between an -I folder and a header's name. */
static bool mentions_header_in(const char *log, const char *folder) {
  for (const char *found = log; (found = strstr(found, folder)); found++)
    if (found > log && path_is_separator(found[-1])) return true;
  return false;
}

/* `name` ends at a quote. */
static const char *explain_missing_header(const char *log, const char *name) {
  size_t length = strcspn(name, "\"");
  if (is_mapped_onto_libcudacxx(name, length) || starts_with(name, "cuda/")) return no_libcudacxx;
  if (is_only_for_hosts(name, length))
    return mentions_header_in(log, "thrust/") || mentions_header_in(log, "cub/") ? host_library : host_header;
  if (starts_with(name, "cub/") || starts_with(name, "thrust/") || starts_with(name, "nv/")) return no_libcudacxx;
  static const char *const toolkits[] = {"cuda_fp", "cuda_bf16.h", "crt/", "mma.h", "cooperative_groups"};
  for (size_t i = 0; i < COUNT_OF(toolkits); i++)
    if (starts_with(name, toolkits[i])) return no_toolkit;
  return NULL;
}

static struct diagnosis diagnose(const char *log) {
  static const struct diagnosis known[] = {
      {host_code, "host functions are not allowed in JIT mode"},
      {host_code, "__host__ function is not allowed in JIT mode"},
      {host_code, "host variables are not allowed in JIT mode"},
      {nested_launch, "requires separate compilation mode"},
      {nested_launch, "device-side kernel launch could not be processed"},
      {nested_launch, "'__cudaCDP2GetParameterBuffer"}, /* the linker's and ptxas's words for what is missing */
      {nested_launch, "'cudaGetParameterBuffer"},
      {"uses instructions that sm_90 lacks; those of Hopper alone, such as wgmma, need the target sm_90a "
       "(-arch=sm_90a)",
       "not supported on .target 'sm_90'"},
  };
  static const char missing[] = "open source file \"";
  const char *sign = strstr(log, missing);
  if (sign) return (struct diagnosis){explain_missing_header(log, sign + strlen(missing)), sign};
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    if (!(sign = strstr(log, known[i].sign))) continue;
    bool in_library =
        known[i].cause == host_code && (mentions_header_in(log, "thrust/") || mentions_header_in(log, "cub/device/"));
    return (struct diagnosis){in_library ? host_library : known[i].cause, sign};
  }
  return (struct diagnosis){0};
}

bool diagnosis_applies(const char *log) { return diagnose(log).cause; }

bool diagnosis_is_host_code(const char *log) { return diagnose(log).cause == host_code; }

kiln_status diagnosis_report(const char *name, int native, const char *log) {
  struct diagnosis found = diagnose(log);
  const char *start = found.sign, *end = found.sign;
  while (start > log && start[-1] != '\n') start--;
  for (int lines = 0; *end && lines < LINES_SHOWN; end++) lines += *end == '\n';
  return FAIL_NATIVE(KILN_ERROR_COMPILE, native, "%s %s\n%.*s%s", name, found.cause, (int)(end - start), start,
                     *end ? "(the rest of the log is left out)" : "");
}
