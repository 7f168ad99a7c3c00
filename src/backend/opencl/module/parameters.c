/* A kernel's parameters as the driver describes them. It leaves typedefs unresolved, so those stay unknown. */
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/module/program.h"

struct description {
  cl_kernel_arg_address_qualifier space;
  cl_kernel_arg_access_qualifier access;
  cl_kernel_arg_type_qualifier qualifiers;
  char type[256], name[256];
};

static bool read_description(cl_kernel kernel, cl_uint index, struct description *out) {
  const struct {
    cl_kernel_arg_info question;
    void *answer;
    size_t bytes;
  } questions[] = {
      {CL_KERNEL_ARG_ADDRESS_QUALIFIER, &out->space, sizeof out->space},
      {CL_KERNEL_ARG_ACCESS_QUALIFIER, &out->access, sizeof out->access},
      {CL_KERNEL_ARG_TYPE_QUALIFIER, &out->qualifiers, sizeof out->qualifiers},
      {CL_KERNEL_ARG_TYPE_NAME, out->type, sizeof out->type - 1},
      {CL_KERNEL_ARG_NAME, out->name, sizeof out->name - 1},
  };
  for (size_t i = 0; i < COUNT_OF(questions); i++)
    if (clGetKernelArgInfo(kernel, index, questions[i].question, questions[i].bytes, questions[i].answer, NULL) !=
        CL_SUCCESS)
      return false;
  return true;
}

/* Sets the type and lanes for "float", "float4" and "float*" alike. Gives the size of a value, or 0 if it is unknown.
 */
static uint64_t read_number_type(const char *name, kiln_parameter *parameter) {
  static const char *const names[] = {
      [KILN_I8] = "char",  [KILN_U8] = "uchar",  [KILN_I16] = "short", [KILN_U16] = "ushort",
      [KILN_I32] = "int",  [KILN_U32] = "uint",  [KILN_I64] = "long",  [KILN_U64] = "ulong",
      [KILN_F16] = "half", [KILN_F32] = "float", [KILN_F64] = "double"};
  for (uint32_t type = KILN_I8; type < COUNT_OF(names); type++) {
    if (strncmp(name, names[type], strlen(names[type])) != 0) continue;
    char *end;
    uint64_t lanes = strtoull(name + strlen(names[type]), &end, 10);
    if (end[strspn(end, " *")] || lanes > 16) return 0;
    parameter->type = type;
    parameter->lanes = max_u64(lanes, 1);
    return (lanes == 3 ? 4 : parameter->lanes) * kiln_type_bytes(type);
  }
  return 0;
}

/* Some drivers put the access qualifier before the type's name. */
static bool describe_image(const struct description *description, kiln_parameter *out, struct text *declaration) {
  static const char *const names[] = {[KILN_IMAGE_1D] = "image1d_t",
                                      [KILN_IMAGE_2D] = "image2d_t",
                                      [KILN_IMAGE_3D] = "image3d_t",
                                      [KILN_IMAGE_1D_ARRAY] = "image1d_array_t",
                                      [KILN_IMAGE_2D_ARRAY] = "image2d_array_t",
                                      [KILN_IMAGE_1D_BUFFER] = "image1d_buffer_t"};
  const char *blank = strrchr(description->type, ' '), *type = blank ? blank + 1 : description->type;
  uint32_t kind = 0;
  while (kind < COUNT_OF(names) && strcmp(type, names[kind]) != 0) kind++;
  if (kind == COUNT_OF(names)) return false;

  bool read_only = description->access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  bool write_only = description->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  out->kind = KILN_PARAMETER_IMAGE;
  out->image_kind = kind;
  out->bytes = sizeof(cl_mem);
  out->flags = (read_only ? KILN_PARAMETER_READ_ONLY : 0) | (write_only ? KILN_PARAMETER_WRITE_ONLY : 0);
  const char *access = write_only ? "write_only" : "read_write";
  text_printf(declaration, "%s %s %s", read_only ? "read_only" : access, type, description->name);
  return true;
}

static void describe_pointer(const struct description *description, kiln_parameter *out, struct text *declaration) {
  bool shared = description->space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  bool constant = description->space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
  out->kind = shared ? KILN_PARAMETER_SHARED : KILN_PARAMETER_POINTER;
  out->bytes = sizeof(cl_mem);
  out->pointee_bytes = read_number_type(description->type, out);
  out->pointee_alignment = out->pointee_bytes;
  if (constant || description->qualifiers & CL_KERNEL_ARG_TYPE_CONST) out->flags |= KILN_PARAMETER_CONST;
  const char *space = constant ? "constant" : "global";
  text_printf(declaration, "%s %.*s *%s", shared ? "local" : space, (int)strcspn(description->type, "*"),
              description->type, description->name);
}

static void describe_value(const struct description *description, kiln_parameter *out, struct text *declaration) {
  out->bytes = read_number_type(description->type, out);
  if (out->bytes) out->kind = out->lanes == 1 ? KILN_PARAMETER_NUMBER : KILN_PARAMETER_BYTES;
  if (strcmp(description->type, "sampler_t") == 0) {
    out->kind = KILN_PARAMETER_SAMPLER;
    out->bytes = sizeof(cl_sampler);
  }
  text_printf(declaration, "%s %s", description->type, description->name);
}

static kiln_status describe_parameter(cl_kernel kernel, cl_uint index, struct arena *arena, kiln_parameter *out) {
  *out = (kiln_parameter){.name = "", .declaration = "?", .kind = KILN_PARAMETER_UNKNOWN};
  struct description description = {0};
  if (!read_description(kernel, index, &description)) return KILN_OK;

  CLEANUP(text_free) struct text declaration = {0};
  if (strchr(description.type, '*')) describe_pointer(&description, out, &declaration);
  else if (!describe_image(&description, out, &declaration)) describe_value(&description, out, &declaration);
  KILN_TRY(text_status(&declaration));
  out->name = arena_strdup(arena, description.name);
  out->declaration = arena_strdup(arena, declaration.data);
  return out->name && out->declaration ? KILN_OK : FAIL_NO_MEMORY();
}

kiln_status describe_parameters(cl_kernel kernel, cl_uint count, struct arena *arena, struct signature *out) {
  out->parameter_count = count;
  out->parameters = arena_alloc(arena, count, sizeof *out->parameters);
  if (!out->parameters) return FAIL_NO_MEMORY();
  for (cl_uint i = 0; i < count; i++) KILN_TRY(describe_parameter(kernel, i, arena, &out->parameters[i]));
  return KILN_OK;
}
