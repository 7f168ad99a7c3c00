#include "clc/signatures.h"

#include <kiln/kiln.h>

#include "test.h"

static struct arena arena;
static struct text probe;

static struct signatures parse(const char *source, size_t kernels) {
  struct signatures signatures;
  arena_free(&arena);
  text_free(&probe);
  assert_ok(signatures_parse(source, &arena, &signatures, &probe));
  assert_int_equal(signatures.count, kernels);
  return signatures;
}

TEST(types_are_resolved) {
  static const struct {
    const char *written, *resolved;
    uint32_t kind, type, bytes;
  } rows[] = {
      {"const real x", "float x", KILN_PARAMETER_NUMBER, KILN_F32, 4},
      {"long unsigned int x", "ulong x", KILN_PARAMETER_NUMBER, KILN_U64, 8},
      {"size_t x", "ulong x", KILN_PARAMETER_NUMBER, KILN_U64, 8},
      {"char x", "char x", KILN_PARAMETER_NUMBER, KILN_I8, 1},
      {"enum mode x", "uint x", KILN_PARAMETER_NUMBER, KILN_U32, 4},
      {"offset x", "int x", KILN_PARAMETER_NUMBER, KILN_I32, 4},
      {"short3 x", "short3 x", KILN_PARAMETER_BYTES, KILN_I16, 8},
      {"reals const restrict x", "global const float *x", KILN_PARAMETER_POINTER, KILN_F32, 8},
      {"__constant double2 x[]", "constant double2 *x", KILN_PARAMETER_POINTER, KILN_F64, 8},
      {"half global *x", "global half *x", KILN_PARAMETER_POINTER, KILN_F16, 8},
      {"global int (*x)[4]", "global int (*x)[4]", KILN_PARAMETER_POINTER, KILN_I32, 8},
      {"global pair *x", "global pair *x", KILN_PARAMETER_POINTER, KILN_UNTYPED, 8},
      {"volatile global atomic_int *x", "global volatile atomic_int *x", KILN_PARAMETER_POINTER, KILN_UNTYPED, 8},
      {"local real *x __attribute__((unused))", "local float *x", KILN_PARAMETER_SHARED, KILN_F32, 8},
      {"read_only image2d_t x", "image2d_t x", KILN_PARAMETER_IMAGE, KILN_UNTYPED, 0},
      {"const sampler_t x", "sampler_t x", KILN_PARAMETER_SAMPLER, KILN_UNTYPED, 0},
      {"image2d_depth_t x", "image2d_depth_t x", KILN_PARAMETER_UNKNOWN, KILN_UNTYPED, 0},
      {"foreign x", "foreign x", KILN_PARAMETER_UNKNOWN, KILN_UNTYPED, 0},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    CLEANUP(text_free) struct text source = {0};
    text_printf(&source,
                "typedef float real; typedef global const real *reals; typedef struct { int a : 3; } pair;"
                "enum mode { ON }; typedef enum { BELOW = ON - 1 } offset;"
                "typedef int foreign __attribute__((vector_size(8)));"
                "kernel void k(%s) { typedef int real; }",
                rows[i].written);
    const struct signature *kernel = parse(source.data, 1).items;
    assert_int_equal(kernel->parameter_count, 1);
    assert_string_equal(kernel->parameters->name, "x");
    assert_string_equal(kernel->parameters->declaration, rows[i].resolved);
    assert_int_equal(kernel->parameters->kind, rows[i].kind);
    assert_int_equal(kernel->parameters->type, rows[i].type);
    assert_int_equal(kernel->parameters->bytes, rows[i].bytes);
    assert_int_equal(probe.length, 0);
  }
}

TEST(images_have_a_kind_and_an_access) {
  const kiln_parameter *images = parse("typedef image1d_array_t rows;"
                                       "kernel void k(image3d_t a, __write_only rows b, read_write image2d_t c) {}",
                                       1)
                                     .items->parameters;
  const uint32_t kinds[] = {KILN_IMAGE_3D, KILN_IMAGE_1D_ARRAY, KILN_IMAGE_2D};
  const uint32_t flags[] = {KILN_PARAMETER_READ_ONLY, KILN_PARAMETER_WRITE_ONLY, 0};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    assert_int_equal(images[i].image_kind, kinds[i]);
    assert_int_equal(images[i].flags, flags[i]);
  }
}

TEST(only_defined_kernels_are_listed) {
  struct signatures found = parse("kernel void declared(int); void helper(int a) { ^{ }; }\n"
                                  "#pragma unknown\n"
                                  "constant sampler_t sampler = CLK_A | CLK_B, others[] = {1, 2};\n"
                                  "__attribute__((reqd_work_group_size(N, 1, 1))) void __kernel first(void) {}\n"
                                  "kernel void second(int); void second(int named) {}\n",
                                  2);
  assert_string_equal(found.items[0].name, "first");
  assert_int_equal(found.items[0].parameter_count, 0);
  assert_string_equal(found.items[1].parameters[0].name, "named");
}

TEST(an_unreadable_kernel_is_unchecked_and_spares_the_rest) {
  struct signatures found =
      parse("@ ) ; kernel void __attribute__((x)) odd(pipe int p) { } kernel void next(int a) {} {", 2);
  assert_string_equal(found.items[0].name, "odd");
  assert_int_equal(found.items[0].traits, TRAIT_UNCHECKED);
  assert_int_equal(found.items[1].traits, 0);
  assert_int_equal(found.items[1].parameter_count, 1);
}

TEST(struct_sizes_come_from_the_probe) {
  struct signatures found = parse("typedef struct { int a; } named; union u { int a; };"
                                  "kernel void a(named x, int y) {} kernel void b(float2 v, const union u z) {}",
                                  2);
  assert_contains(text_string(&probe), "[0] = sizeof(named);\n  kiln_sizes[1] = sizeof(union u);");
  assert_int_equal(signatures_missing_sizes(&found), 2);
  signatures_set_sizes(&found, (uint32_t[]){12, 20});
  assert_int_equal(found.items[0].parameters[0].bytes, 12);
  assert_int_equal(found.items[1].parameters[1].bytes, 20);
  assert_int_equal(signatures_missing_sizes(&found), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(types_are_resolved),
      cmocka_unit_test(images_have_a_kind_and_an_access),
      cmocka_unit_test(only_defined_kernels_are_listed),
      cmocka_unit_test(an_unreadable_kernel_is_unchecked_and_spares_the_rest),
      cmocka_unit_test(struct_sizes_come_from_the_probe),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
