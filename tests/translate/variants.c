/* What each variant of a checked source holds. This needs no NVRTC. */
#include "cases.h"
#include "os/thread.h"
#include "test.h"
#include "translated.h"

static struct arena arena;
static const struct checked_source *checked;
static struct translation translation;

static void check_text(const char *source) {
  arena_free(&arena);
  assert_ok(check_source("k.cl", source, (const char *const[]){"-cl-std=CL2.0", NULL}, &checked));
}

/* Gives what follows the built-in headers. */
static const char *program_after(struct variant variant, const char *last_pass) {
  assert_ok(translate_variant(checked, &variant, last_pass, &arena, &translation));
  const char *program = strstr(translation.source, "\"k.cl\"");
  return program ? program : "";
}

static const char *program_of(const char *kernel) { return program_after((struct variant){.kernel = kernel}, NULL); }

/* Asserts that of all the words, the text has just those that are wanted. */
static void assert_has_only(const char *text, const char *wanted, const char *all) {
  for (const char **word = arena_words(&arena, all); *word; word++)
    if ((strstr(text, *word) != NULL) != (strstr(wanted, *word) != NULL)) fail_msg("%s is wrong in %s", *word, text);
}

TEST(a_kernel_comes_with_only_what_it_uses) {
  check_text("struct leaf { int a; }; struct branch { global struct leaf *l; }; struct lone { int b; };"
             "constant int primes[] = {2, 3}, squares[] = {1, 4}; static constant int hidden[] = {7, 8};"
             "constant int *constant tables[] = {primes};"
             "int near(int i) { return tables[0][i]; } int far(int i) { return hidden[i]; }"
             "kernel void first(global struct branch *b) { b->l->a = near(1); }"
             "kernel void second(global struct lone *l) { l->b = far(l->b) + sin(1.0f); }"
             "kernel void third(global struct lone *l) { second(l); }");
  const char *all = "leaf branch lone primes squares hidden tables near far first_cl second_cl third_cl";
  assert_has_only(program_of("first"), "leaf branch primes tables near first_cl", all);
  assert_null(strstr(translation.source, "lgamma"));
  assert_has_only(program_of("third"), "lone hidden far third_cl", all);
  assert_int_equal(translation.signatures.count, 1);
  assert_string_equal(translation.signatures.items->symbol, "third_cl");
  assert_has_only(program_of(VARIANT_NO_KERNEL), "primes squares tables", all);
  assert_has_only(program_of(VARIANT_ALL_KERNELS), all, all);
  assert_fails(translate_variant(checked, &(struct variant){.kernel = "near"}, NULL, &arena, &translation),
               KILN_ERROR_NOT_FOUND, "no kernel \"near\"");
}

/* A needless wait costs time, and could hang at a semaphore. lanes.c has what the others are for. */
TEST(lanes_wait_only_between_a_loop_of_atomics_and_a_shuffle) {
  check_text("int claim(global int *p) { for (int i = 0;; i++) if (!atomic_cmpxchg(p + i, 0, *p)) return i; }"
             "kernel void shuffled(global int *p) { p[0] = sub_group_shuffle(claim(p), 0); }"
             "void enter(global int *room) { while (atomic_dec(room) <= 0) atomic_inc(room); }"
             "kernel void entered(global int *p) { p[1] = sub_group_shuffle(p[2], 0); enter(p); }"
             "kernel void plain(global int *p) { p[0] = claim(p); }"
             "kernel void counted(global int *p) {"
             "  for (int i = 1; i < 4; i++) p[i] = atomic_inc(p);"
             "  p[4] = sub_group_shuffle(p[1], 0);"
             "}");
  assert_contains(program_of("shuffled"), "rejoin(");
  assert_null(strstr(program_of("entered"), "rejoin("));
  assert_null(strstr(program_of("plain"), "rejoin("));
  assert_null(strstr(program_of("counted"), "rejoin("));
}

TEST(the_contents_say_how_a_source_may_be_compiled) {
  check_text("constant short table[3] = {1}; static constant int own = 1; kernel void k() {}");
  const struct source_contents *contents = translate_contents(checked);
  assert_true(contents->global_count == 1 && contents->globals->bytes == 6 && contents->globals->is_constant);
  assert_true(!contents->has_writable_data && !contents->needs_assembler);
  check_text("kernel void k() { static global int calls; calls++; }");
  assert_true(translate_contents(checked)->has_writable_data);

  static const char *const doubtful[] = {
      "void f(void) { asm(\"wrong;\"); } kernel void k() { f(); }",
      "kernel void a() { local int x[8000]; } kernel void b() { local int y[8000]; a(); }",
      "struct large { char bytes[5000]; }; kernel void k(struct large l) {}",
  };
  for (size_t i = 0; i < COUNT_OF(doubtful); i++) {
    check_text(doubtful[i]);
    assert_true(translate_contents(checked)->needs_assembler);
  }
}

static const char image_source[] =
    "float4 at(image2d_t i, sampler_t s) { return read_imagef(i, s, (int2)(get_global_id(0))); }"
    "float4 deep(image2d_t i, sampler_t s) { sampler_t same = s; return at(i, same); }"
    "kernel void k(image2d_t a, read_write image2d_t b, sampler_t s) {"
    "  write_imagef(b, (int2)0, deep(a, s) * 3 + deep(b, CLK_FILTER_NEAREST));"
    "}"
    "kernel void grouped(image2d_t a, global float4 *out) { out[get_local_id(0)] = at(a, 0); }"
    "kernel void offset(image2d_t a, global float4 *out) { out[get_global_offset(1)] = at(a, 0); }";

static const struct assumption assumed[] = {{ASSUME_IMAGE, 0, 258}, {ASSUME_IMAGE, 1, 1}, {ASSUME_SAMPLER, 2, 35}};

TEST(formats_and_samplers_reach_the_built_ins_through_helpers) {
  check_text(image_source);
  const char *program = program_after((struct variant){"k", assumed, COUNT_OF(assumed)}, NULL);
  const char *first = strstr(program, "read_imagef(assumed_image<258u>");
  const char *second = strstr(program, "read_imagef(assumed_image<1u>");
  assert_true(first && second && strstr(first, "35u") < strchr(first, ';') &&
              strstr(second, "16u") < strchr(second, ';'));
  assert_contains(program, "write_imagef(assumed_image<1u>");
  assert_null(strstr(program, "read_imagef(i_"));
  assert_null(strstr(program_of("k"), "assumed_image"));
}

TEST(work_items_are_merged_only_where_they_cannot_tell) {
  check_text(image_source);
  const char *kernels[] = {"k", "grouped", "offset"};
  for (size_t i = 0; i < COUNT_OF(kernels); i++) {
    program_after((struct variant){kernels[i], assumed, 1}, NULL);
    assert_int_equal(translation.signatures.items->traits & TRAIT_MERGES_WORK_ITEMS, i ? 0 : TRAIT_MERGES_WORK_ITEMS);
  }
  program_of("k");
  assert_false(translation.signatures.items->traits & TRAIT_MERGES_WORK_ITEMS);
}

/* Gives how many work-items a thread does in a large launch with whole buffers, or 0 if the threads stay as they are.
 */
static uint32_t neighbours_in(const char *types, const char *body) {
  static const struct assumption large[] = {
      {ASSUME_INTEGER, 2, 512}, {ASSUME_APART, 0, 0}, {ASSUME_APART, 1, 0}, {ASSUME_LARGE_GRID, 0, 0}};
  char source[1024];
  snprintf(source, sizeof source,
           "typedef %s; typedef struct { float x, v; } point; float get(global const float *p, int i) { return p[i]; }"
           "kernel void k(global To *out, global From *in, int width, int n) {"
           "  int i = get_global_id(0), y = get_global_id(1); %s"
           "}",
           types, body);
  check_text(source);
  program_after((struct variant){"k", large, COUNT_OF(large)}, NULL);
  uint32_t traits = translation.signatures.items->traits;
  return traits & TRAIT_MERGES_NEIGHBOURS ? neighbours_of(traits) : 0;
}

#define FLOATS "float To, From"

TEST(plain_kernels_get_wide_accesses) {
  static const struct {
    const char *types, *body;
    uint32_t neighbours;
  } rows[] = {
      {FLOATS, "if (i < n) out[i] += in[i];", 4},
      {FLOATS, "if (i >= n) return; out += y * width; out[i] = get(in, y * width + i);", 4},
      {FLOATS, "if (in[i] > 0) out[i] = 1; else out[i] = 2;", 4},
      {FLOATS, "if (out[i] < 0) out[i] = 0;", 4},
      {FLOATS, "float s = 0; for (int k = -1; k <= 1; k++) s += in[clamp(i + k, 0, n)]; out[i] = s;", 4},
      {FLOATS, "global point *p = (global point *)out + i; p->x += p->v;", 2},
      {"uchar To, From", "size_t k = get_global_id(0); out[k] = in[3 * k] + in[3 * k + 2];", 16},
      {FLOATS, "out[i] = in[2 * i]; out[i + n] += in[2 * i + 1];", 4},
      {FLOATS, "for (int k = i + 1; k >= i - 1; k--) { if (k < 0 || k >= n) continue; out[i] += in[k]; }", 4},
      {"uchar To; typedef float From", "out[i] = in[i];", 8},
      {"half To, From", "vstore_half(vload_half(i, in), i, out);", 8},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (neighbours_in(rows[i].types, rows[i].body) != rows[i].neighbours) fail_msg("%s", rows[i].body);
}

TEST(threads_lie_along_the_axis_on_which_accesses_are_close) {
  assert_int_equal(neighbours_in(FLOATS, "for (int k = 0; k < n; k++) out[i * width + y] += in[k * width + y];"), 1);
  assert_true(translation.signatures.items->traits & TRAIT_ROWS_ALONG_Y);
  assert_int_equal(neighbours_in(FLOATS, "out[i * width + y] = in[y * width + i];"), 4);
  assert_true(translation.signatures.items->traits & TRAIT_CROSSES_ROWS);
}

TEST(what_is_unsure_or_slower_keeps_its_threads) {
  static const char *const bodies[] = {
      "out[i] = out[i + 1];",
      "out[i] = in[i]; out[n] += 1;",
      "out[6 * i] += out[6 * i + 3];",
      "out[i] = get_local_id(0);",
      "out[i] = get_global_offset(0);",
      "out[(int)in[i]] = 1;",
      "if (in[i] > 0) out[i] = 1;",
      "for (; i < n; i += get_global_size(0)) out[i] = in[i];",
      "out[i] = 1; global float *p = in[i] > 0 ? out : in; p[i] = 2;",
      "out[i] = fract(in[i], out + i);",
      "again: out[i] += 1; if (out[i] < in[i]) goto again;",
  };
  for (size_t i = 0; i < COUNT_OF(bodies); i++)
    if (neighbours_in(FLOATS, bodies[i])) fail_msg("%s", bodies[i]);
}

static bool has_option(const char *option) {
  const char *const *each = translation.nvrtc_options;
  while (*each && strcmp(*each, option) != 0) each++;
  return *each != NULL;
}

TEST(nvrtc_fuses_nothing_in_a_source_with_variants) {
  check_text(image_source);
  assert_contains(program_of("k"), "multiply_add");
  assert_true(has_option("--fmad=false"));
  check_text("kernel void k(global float *x) { float term = x[1] * x[2]; *x = term + x[3]; }");
  assert_contains(program_of("k"), "multiply_add");
  check_text("kernel void k(global float *x) { barrier(0); *x = x[1] * x[2] + x[3]; }");
  assert_null(strstr(program_of("k"), "multiply_add"));
  assert_true(has_option("--fmad=true"));
}

static bool prints_after_each_pass(const char *path) {
  assert_ok(check_source(path, NULL, case_options(path), &checked));
  for (size_t i = 0; translate_pass_name(i); i++) {
    arena_free(&arena);
    program_after((struct variant){.kernel = "run"}, translate_pass_name(i));
    assert_contains(translation.source, "notes_");
  }
  return true;
}

static bool gets_a_twin(const char *path) {
  further_option_flags = OPTION_CHECKS;
  kiln_status status = translate_source(path, NULL, case_options(path), &translation);
  further_option_flags = 0;
  assert_ok(status);
  return strstr(translation.source, "kiln_checked_run_cl(");
}

TEST(every_case_can_be_given_checks) {
  for_each_case(PORTABLE_CASES, gets_a_twin);
  for_each_case(VERSION_2_CASES, gets_a_twin);
  for_each_case(NVIDIA_CASES, gets_a_twin);
}

TEST(a_variant_can_be_printed_after_any_pass) {
  for_each_case(PORTABLE_CASES, prints_after_each_pass);
  for_each_case(NVIDIA_CASES, prints_after_each_pass);
  check_text("kernel void k(global int4 *v) { v->yx /= v->z; }");
  const struct variant k = {.kernel = "k"};
  assert_contains(program_after(k, "add_entries"), ".s10 /= ");
  assert_contains(program_after(k, "lower_swizzles"), "swizzle<1, 0>");
  assert_contains(program_after(k, "guard_divisions"), "guarded_quotient");
  assert_fails(translate_variant(checked, &k, "inline", &arena, &translation), KILN_ERROR_NOT_FOUND, "add_entries, ");
}

static const struct variant in_turn[] = {{"k", assumed, 3}, {.kernel = "k"}, {"grouped", assumed, 1}, {0}};
static const char *expected[COUNT_OF(in_turn)];

static void *translate_in_turn(void *differences) {
  for (size_t round = 0; round < 10 * COUNT_OF(in_turn); round++) {
    CLEANUP(arena_free) struct arena own = {0};
    struct translation made;
    size_t turn = round % COUNT_OF(in_turn);
    bool agrees = translate_variant(checked, &in_turn[turn], NULL, &own, &made) == KILN_OK &&
                  strcmp(made.source, expected[turn]) == 0;
    *(int *)differences += !agrees;
  }
  return NULL;
}

TEST(variants_leave_the_source_as_it_was) {
  enum { THREADS = 3 };
  check_text(image_source);
  for (size_t i = 0; i < COUNT_OF(in_turn); i++) {
    program_after(in_turn[i], NULL);
    expected[i] = translation.source;
  }
  thread threads[THREADS];
  int differences[THREADS] = {0};
  for (int i = 0; i < THREADS; i++)
    assert_true(thread_start_deep(&threads[i], "test", translate_in_turn, &differences[i]));
  for (int i = 0; i < THREADS; i++) thread_join(threads[i]);
  for (int i = 0; i < THREADS; i++) assert_int_equal(differences[i], 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_kernel_comes_with_only_what_it_uses),
      cmocka_unit_test(lanes_wait_only_between_a_loop_of_atomics_and_a_shuffle),
      cmocka_unit_test(the_contents_say_how_a_source_may_be_compiled),
      cmocka_unit_test(formats_and_samplers_reach_the_built_ins_through_helpers),
      cmocka_unit_test(work_items_are_merged_only_where_they_cannot_tell),
      cmocka_unit_test(plain_kernels_get_wide_accesses),
      cmocka_unit_test(threads_lie_along_the_axis_on_which_accesses_are_close),
      cmocka_unit_test(what_is_unsure_or_slower_keeps_its_threads),
      cmocka_unit_test(nvrtc_fuses_nothing_in_a_source_with_variants),
      cmocka_unit_test(every_case_can_be_given_checks),
      cmocka_unit_test(a_variant_can_be_printed_after_any_pass),
      cmocka_unit_test(variants_leave_the_source_as_it_was),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
