/* Makes a vendor's build log speak of the user's files and lines. */
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/module/program.h"

static bool begins_with(const char *line, const char *start) { return strncmp(line, start, strlen(start)) == 0; }

/* Blank lines, and what NVIDIA's and Intel's compilers say of every build or kernel. */
static bool is_noise(const char *line) {
  static const char *const starts[] = {"Compilation started",
                                       "Compilation done",
                                       "Linking started",
                                       "Linking done",
                                       "Device build started",
                                       "Device build done",
                                       "Options used by backend compiler:",
                                       "remark: <unknown>:0:0: ",
                                       "Reload Program Binary Object.",
                                       "Done."};
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (begins_with(line, starts[i])) return true;
  if (begins_with(line, "Kernel ") && strstr(line, " vectorized")) return true;
  return !line[strspn(line, " \t\r")] || strstr(line, "overriding noinline attribute");
}

/* Follows the #line directives before line `wanted` of the source. */
static void append_place(const char *source, unsigned long wanted, struct text *out) {
  const char *file = "\"";
  unsigned long line = 1;
  for (const char *at = source; at && wanted > 1; wanted--, line++) {
    if (begins_with(at, "#line ")) {
      char *end;
      line = strtoul(at + 6, &end, 10) - 1;
      if (strncmp(end, " \"", 2) == 0) file = end + 2;
    }
    if ((at = strchr(at, '\n'))) at++;
  }
  for (; *file && *file != '"'; file++) {
    if (*file == '\\' && (file[1] == '"' || file[1] == '\\')) file++;
    text_putc(out, *file);
  }
  text_printf(out, ":%lu", line);
}

/* Some compilers ignore #line, and count the lines of a file that they name themselves. */
static void append_line(const char *line, const char *source, struct text *out) {
  static const char *const own_names[] = {"input.cl", "<kernel>"};
  for (size_t i = 0; *source && i < COUNT_OF(own_names); i++) {
    size_t length = strlen(own_names[i]);
    if (strncmp(line, own_names[i], length) != 0 || line[length] != ':' || strstr(source, own_names[i])) continue;
    char *rest;
    append_place(source, strtoul(line + length + 1, &rest, 10), out);
    line = rest;
    break;
  }
  text_printf(out, "%s\n", line);
}

kiln_status append_build_log(cl_program program, cl_device_id device, const char *source, struct text *out) {
  size_t bytes = 0;
  if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes) != CL_SUCCESS) return KILN_OK;
  CLEANUP(text_free) struct text log = {0};
  if (!text_extend(&log, bytes)) return FAIL_NO_MEMORY();
  if (!bytes || clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log.data, NULL) != CL_SUCCESS)
    return KILN_OK;
  for (char *rest = log.data, *line; (line = cut_word(&rest, "\r\n"));)
    if (!is_noise(line)) append_line(line, source, out);
  return text_status(out);
}
