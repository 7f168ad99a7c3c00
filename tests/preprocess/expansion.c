/* What the comparison with clang can't show: layout, pragmas, predefined macros, options and messages. */
#include "fixture.h"

TEST(keeps_lines_and_columns) {
  assert_ok(run("#define N 4\n\n  int a /* note */ = N;\nint \\\n  b;\n\n\n\n\n\n\n\n\n\n\nint c<:1:>;\n"));
  assert_string_equal(fixture.output.data,
                      "#line 3 \"k.cl\"\n  int a            = 4;\nint\n  b;\n#line 16 \"k.cl\"\nint c[ 1] ;\n");
}

TEST(arguments_stay_on_their_lines) {
  assert_ok(run("#define KERNEL(...) __VA_ARGS__\nKERNEL(a\nb\n#pragma unroll\nc)\n"));
  assert_string_equal(fixture.output.data, "#line 2 \"k.cl\"\n       a\nb\n#pragma unroll\nc\n");
}

TEST(empty_source_still_names_its_file) {
  fixture.input.name = "a \"b\"\n.cl";
  assert_ok(run("\n"));
  assert_string_equal(fixture.output.data, "#line 1 \"a \\\"b\\\"\\012.cl\"\n");
}

TEST(pragmas_get_a_line_of_their_own) {
  assert_ok(run("#define N 4\n#define UNROLL _Pragma(\"unroll N\")\na UNROLL b\n"));
  assert_string_equal(fixture.output.data,
                      "#line 3 \"k.cl\"\na\n#line 3 \"k.cl\"\n#pragma unroll 4\n#line 3 \"k.cl\"\n         b\n");
}

TEST(opencl_pragmas_are_not_expanded) {
  fixture.input.target.extensions = "cl_khr_fp64";
  assert_expands("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", "# pragma OPENCL EXTENSION cl_khr_fp64 : enable");
  assert_expands("#define unroll 2\n#pragma unroll (unroll)\n", "# pragma unroll ( 2 )");
}

TEST(predefines_what_the_target_has) {
  const char *source = "__OPENCL_VERSION__ __OPENCL_C_VERSION__ cl_khr_fp64 DBL_DIG FLT_DIG A B __FAST_RELAXED_MATH__";
  assert_expands(source, "120 120 cl_khr_fp64 DBL_DIG 6 A B __FAST_RELAXED_MATH__");
  fixture.input.target = (struct preprocess_target){
      .extensions = " x  cl_khr_fp64 ", .opencl_version = 300, .macros = (const char *const[]){"A", "B=7", NULL}};
  assert_expands(source, "300 120 1 15 6 1 7 __FAST_RELAXED_MATH__");
  SET_OPTIONS("-cl-std=CL1.1", "-cl-fast-relaxed-math");
  assert_expands(source, "300 110 1 15 6 1 7 1");
}

TEST(leaves_some_values_to_the_compiler) {
  assert_expands("#if defined NAN && defined CLK_LOCAL_MEM_FENCE\nNAN FP_ILOGB0\n#endif\n", "NAN FP_ILOGB0");
  assert_refused("#if FP_ILOGB0 < 0\n#endif\n", "the value of FP_ILOGB0 is up to the device's compiler");
}

TEST(undefines_predefined_macros_for_a_vendor) {
  const char *source = "#define max(a, b) a\n#undef max\n#undef M_PI_F\nM_PI_F\n";
  assert_expands(source, "M_PI_F");
  fixture.input.target.for_opencl_compiler = true;
  assert_expands(source, "# undef M_PI_F M_PI_F");
}

TEST(applies_options_in_order) {
  SET_OPTIONS("-DA", "-D", "B=x y", "-D C=", "-DD", "-UD", "-UE", "-DE=2", "-DF(a,b)=b a", "-UINT_MAX");
  assert_expands("A B C D E F(1, 2) INT_MAX", "1 x y D 2 2 1 INT_MAX");
}

TEST(warns_as_the_options_say) {
  const char *source = "#define A 1\n#define A  1\n#define A 2\n#define FLT_MAX 1e38f\n#warning it's late\n";
  assert_ok(run(source));
  assert_string_equal(fixture.log.data, "k.cl:3:9: warning: A is redefined\nk.cl:5:2: warning: #warning it's late\n");
  SET_OPTIONS("-w");
  assert_ok(run(source));
  assert_int_equal(fixture.log.length, 0);
  SET_OPTIONS("-Werror");
  assert_refused(source, "k.cl:3:9: error: A is redefined");
}

TEST(names_the_place_and_the_fault) {
  static const char *const cases[][2] = {
      {"\n#error no  good\n", "k.cl:2:2: error: #error no good"},
      {"#line 40 \"other.cl\"\n\n #bogus\n", "other.cl:41:3: error: #bogus isn't a directive"},
      {"# 7 \"made.cl\" 1 3\n@", "made.cl:7:1: error: '@' has no meaning here"},
      {"#line x\n", "expected a line number"},
      {"a /* b\n", "k.cl:1:3: error: this comment is never closed"},
      {"#if 0\n/* b\n#endif\n", "k.cl:2:1: error: this comment is never closed"},
      {"\"abc\n", "this \" is never closed"},
      {"#define HASH #\nHASH include <x>\n", "k.cl:2:1: error: '#' has no meaning here"},
      {"\n#ifdef A\n", "k.cl:2:2: error: this #ifdef has no #endif"},
      {"#endif\n", "this #endif has no #if"},
      {"#if 1\n#else\n#elif 1\n#endif\n", "k.cl:3:2: error: #elif comes after #else"},
      {"#if\n#endif\n", "expected a value before the end of the line"},
      {"#if (1\n#endif\n", "expected ')'"},
      {"#if 1 2\n#endif\n", "expected an operator, not '2'"},
      {"#if 1.5\n#endif\n", "expected an integer, not '1.5'"},
      {"#if 1 % 0\n#endif\n", "divides by zero"},
      {"#if 99999999999999999999\n#endif\n", "doesn't fit 64 bits"},
      {"#define 1\n", "expected a macro's name, not '1'"},
      {"#define F(a, a)\n", "two parameters named a"},
      {"#define F(a\n", "expected ',' or ')'"},
      {"#define F(a) #b\n", "expected a parameter after #"},
      {"#define F(a) a ##\n", "## needs something on each side"},
      {"#define F(a, b) a ## b\n\nF(+, -)\n", "k.cl:3:1: error: ## in F gives '+-', which isn't one token"},
      {"#define F(a, b) a\nF(1)\n", "the macro F takes 2 arguments, not 1"},
      {"#define F() a\nF(1)\n", "the macro F takes 0 arguments, not 1"},
      {"#define F(a) a\nF(1\n\n", "k.cl:2:1: error: this call of the macro F has no closing ')'"},
      {"#define F(a) #a\nF(\\ )\n", "stray backslash"},
      {"_Pragma(1)\n", "_Pragma takes one string"},
      {"#include nothing\n", "expected \"a header\" or <a header>, not 'nothing'"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_refused(cases[i][0], cases[i][1]);
    assert_contains(fixture.log.data, cases[i][1]);
  }
}

TEST(wraps_where_c_would_trap) {
  assert_expands("#if (-9223372036854775807 - 1) / -1 < 0 && 1 << 64 == 0 && -1 >> 99 == -1\nyes\n#endif\n", "yes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_CASE(keeps_lines_and_columns),
      TEST_CASE(arguments_stay_on_their_lines),
      TEST_CASE(empty_source_still_names_its_file),
      TEST_CASE(pragmas_get_a_line_of_their_own),
      TEST_CASE(opencl_pragmas_are_not_expanded),
      TEST_CASE(predefines_what_the_target_has),
      TEST_CASE(leaves_some_values_to_the_compiler),
      TEST_CASE(undefines_predefined_macros_for_a_vendor),
      TEST_CASE(applies_options_in_order),
      TEST_CASE(warns_as_the_options_say),
      TEST_CASE(names_the_place_and_the_fault),
      TEST_CASE(wraps_where_c_would_trap),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
