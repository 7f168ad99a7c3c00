/* kiln run: one kernel, on .npy files and numbers. */
#include "run.h"

#include "os/files.h"
#include "os/names.h"
#include "os/resources.h"
#include "sweep.h"
#include "table.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { SWEEP_REPEATS = 10, MAX_REPEATS = 1000000, MAX_SOURCE_BYTES = 1 << 30 };

/* ---- The command line ---- */

static int parse_operands(const char *const *words, struct run *run) {
  for (size_t i = 0; i < run->operand_count; i++) {
    TRY(operand_parse(words[i], &run->operands[i]));
    const char *output = run->operands[i].output;
    for (size_t earlier = 0; output && earlier < i; earlier++) {
      const char *other = run->operands[earlier].output;
      if (other && (paths_are_equal(other, output) || is_same_file(other, output)))
        return usage_error("%s is the output of two arguments", output);
    }
  }
  return EXIT_SUCCESS;
}

/* ---- The kernel ---- */

/* A pipe gives its text only once, and timing builds the kernel a second time. */
static int keep_source(const char *path, struct run *run) {
  FILE *file;
  TRY(input_open(path, &file));
  for (size_t room = 1 << 16; !feof(file) && !ferror(file) && run->source_bytes <= MAX_SOURCE_BYTES; room *= 2) {
    run->source = or_exit(realloc(run->source, room + 1));
    run->source_bytes += fread(run->source + run->source_bytes, 1, room - run->source_bytes, file);
    run->source[run->source_bytes] = '\0';
  }
  int code = ferror(file) ? failure("%s can't be read: %s", path, strerror(errno)) : EXIT_SUCCESS;
  fclose(file);
  return code;
}

static void print_warnings(const char *log) {
  if (*log) fprintf(stderr, "%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
  fflush(stderr); /* the kernel may run for long */
}

/* ---- Running ---- */

static int build(const struct arguments *arguments, struct run *run) {
  TRY(open_context(arguments, KILN_ADAPT_DEFAULT, run));
  return exit_code_of(build_kernel(arguments, arguments->compiler_options, run));
}

static int bind_and_run(struct run *run) {
  TRY(bind_operands(run));
  kiln_status status = try_launch(run);
  if (status != KILN_OK) return failure("%s%s", kiln_error_message(), advice_on(run, status));
  status = run_once(run);
  /* The checking mode has printed what it found. */
  if (status == KILN_ERROR_OUT_OF_RANGE) return failure("the kernel made a mistake, so nothing was saved");
  return exit_code_of(status);
}

/* The checks belong to a context, and would slow every launch, so the timed runs get a context of their own. */
static int time_unchecked(const struct arguments *arguments, struct run *run) {
  close_context(run);
  environment_set("KILN_CHECK", "0");
  TRY(build(arguments, run));
  TRY(bind_and_run(run));
  struct times times;
  TRY(time_kernel(run, &times));
  printf("%s on %s: median %s over %" PRIu64 " run%s (fastest %s, slowest %s)\n", run->kernel_info.name,
         kiln_context_device(run->context)->id, format_seconds(times.median).text, run->repeats,
         run->repeats > 1 ? "s" : "", format_seconds(times.fastest).text, format_seconds(times.slowest).text);
  return EXIT_SUCCESS;
}

static int load_inputs(const struct arguments *arguments, struct run *run) {
  for (size_t i = 0; i < run->operand_count; i++) TRY(operand_load(&run->operands[i]));
  return run->repeats ? keep_source(arguments->operands[0], run) : EXIT_SUCCESS;
}

static int run_alone(const struct arguments *arguments, struct run *run) {
  if (option_value(arguments, "--json") || option_value(arguments, "--tolerance"))
    return usage_error("--json and --tolerance go with --sweep");
  TRY(parse_grid(arguments, option_value(arguments, "--threads"), option_value(arguments, "--block"), run));
  TRY(parse_operands(arguments->operands + 2, run));
  TRY(load_inputs(arguments, run));
  TRY(build(arguments, run));
  print_warnings(run->module_info.log);
  TRY(check_outputs(run));
  TRY(bind_and_run(run));
  TRY(download_outputs(run));
  if (run->repeats) TRY(time_unchecked(arguments, run));
  return write_outputs(run);
}

static int run_sweep(const struct arguments *arguments, struct sweep *sweep, struct run *run) {
  if (!run->repeats) run->repeats = SWEEP_REPEATS;
  TRY(sweep_parse(arguments, run, sweep));
  TRY(parse_operands((const char *const *)sweep->words, run));
  TRY(load_inputs(arguments, run));
  return sweep_run(sweep);
}

static int carry_out(const struct arguments *arguments, struct run *run) {
  const char *repeats = option_value(arguments, "--repeat"), *checks = getenv("KILN_CHECK");
  if (!option_value(arguments, "--threads")) return usage_error("say how many threads to run, as in --threads 1024");
  if (repeats && (!parse_count(repeats, &run->repeats) || run->repeats == 0 || run->repeats > MAX_REPEATS))
    return usage_error("--repeat takes a number from 1 to %d, not '%s'", MAX_REPEATS, repeats);
  if (!checks || !*checks) environment_set("KILN_CHECK", "1");
  if (!option_value(arguments, "--sweep")) return run_alone(arguments, run);

  struct sweep sweep = {0};
  int code = run_sweep(arguments, &sweep, run);
  sweep_free(&sweep);
  return code;
}

static int run_kernel(const struct arguments *arguments) {
  if (arguments->operand_count < 2) return usage_error("name a file and one of its kernels");
  struct run run = {.operand_count = arguments->operand_count - 2,
                    .operands = or_exit(calloc(arguments->operand_count, sizeof *run.operands)),
                    .args = or_exit(calloc(arguments->operand_count, sizeof *run.args))};
  int code = carry_out(arguments, &run);
  close_context(&run);
  for (size_t i = 0; i < run.operand_count; i++) operand_free(&run.operands[i]);
  free(run.source);
  free(run.operands);
  free(run.args);
  return code;
}

const struct command run_command = {
    .name = "run",
    .summary = "run a kernel on .npy files and numbers",
    .usage = "FILE KERNEL --threads X[,Y[,Z]] [OPTION]... [ARG]...",
    .details =
        "Builds FILE (OpenCL C, CUDA C++ or a binary) and runs KERNEL. Each ARG is one of its parameters:\n"
        "\n"
        "  2.5, -3, 0xff        a number, converted to the parameter's type if that keeps its value\n"
        "  in:FILE              a buffer with the array in a .npy file\n"
        "  inout:FILE:RESULT    the same, saved as RESULT afterwards\n"
        "  out:FILE:TYPE:SHAPE  a buffer of zeros, saved as FILE afterwards; SHAPE is like 1024 or 32x32\n"
        "  shared:BYTES         memory for a `local` pointer; in CUDA C++, for `extern __shared__`\n"
        "  null                 a null pointer\n"
        "  TYPE:A,B,...         a vector, or a number whose type a binary doesn't tell\n"
        "  value:FILE           the array in a .npy file, by value: for a struct\n"
        "  sampler:WORD,...     a sampler: nearest or linear; normalized; edge, border, repeat or mirror\n"
        "\n"
        "A TYPE is i8 to i64, u8 to u64, f16, bf16, f32, f64, c64, c128 or bool, or NumPy's name for one.\n"
        "For an image parameter, in:, inout: and out: make an image of an array of height x width x channels.\n"
        "Its 8-bit or 16-bit integers are read as fractions of 1, unless integer: comes before the word.\n"
        "Kernels see arrays in C order. Output files appear whole or not at all.\n"
        "The kernel is checked as under KILN_CHECK=1, and after a mistake nothing is saved. KILN_CHECK=0 turns that "
        "off.\n"
        "\n"
        "--sweep tries every combination of its values, checks that their outputs agree, and lists them by speed.\n"
        "--threads, --block and shared: may then use the swept macros, with * and /.\n",
    .examples =
        "  kiln run saxpy.cl saxpy --threads 1024 inout:y.npy:result.npy in:x.npy -2.5\n"
        "  kiln run blur.cl blur --threads 640,480 -D RADIUS=2 --repeat 100 out:soft.npy:f32:480x640 in:photo.npy\n"
        "  kiln run gemm.cl gemm --threads 512,512 --block TILE,TILE --sweep TILE=8,16,32 out:c.npy:f32:512x512 "
        "in:a.npy\n",
    .options =
        (const struct command_option[]){
            {.name = "--threads", .value = "X[,Y[,Z]]", .help = "how many threads run, in total"},
            {.name = "--block", .value = "X[,Y[,Z]]", .help = "the threads in a block; by default Kiln picks"},
            {.name = "--round-up", .help = "run whole blocks, for a kernel that checks its own bounds"},
            {.name = "--offset",
             .value = "X[,Y[,Z]]",
             .help = "OpenCL C's global offset: the first thread's global id"},
            {.name = "--cooperative",
             .help = "run all blocks at once, for a kernel with a grid-wide barrier of its own"},
            {.name = "--repeat",
             .value = "N",
             .help = "time N more runs, unchecked and on the same data, and print the median"},
            {.name = "--sweep",
             .value = "NAME=A,B,...",
             .help = "values to try for a macro; block=64,16x16 tries blocks"},
            {.name = "--tolerance", .value = "SHARE", .help = "by which a sweep's floating outputs may differ"},
            {.name = "--json", .help = "print a sweep's results as JSON"},
            DEVICE_OPTION,
            {0}},
    .takes_compiler_options = true,
    .run = run_kernel};
