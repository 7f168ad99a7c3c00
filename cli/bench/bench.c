/* kiln bench: what Kiln's calls cost on this machine, beside the raw driver's. */
#include "bench.h"
#include "arguments.h"
#include "os/resources.h"

#include <stdio.h>
#include <string.h>

static const struct raw_driver *const raw_drivers[] = {&raw_cuda, &raw_opencl};
static int (*const groups[])(struct bench *) = {bench_costs,    bench_transfers, bench_pitched, bench_buffers,
                                                bench_launches, bench_branches,  bench_modules};

static int plan(struct bench *bench, const struct arguments *arguments) {
  TRY_KILN(kiln_device_find(option_value(arguments, "--device"), &bench->device));
  for (size_t i = 0; i < COUNT_OF(raw_drivers); i++)
    if (!strcmp(raw_drivers[i]->backend, bench->device->platform->backend)) bench->raw = raw_drivers[i];
  if (!bench->raw) return failure("there is no driver to compare with on %s", bench->device->id);
  if (!can_compile(bench->device, KILN_LANGUAGE_OPENCL_C))
    fprintf(stderr, "%s has no compiler, so the rows with kernels are left out; see 'kiln info'.\n", bench->device->id);

  bench->is_planning = true;
  for (size_t i = 0; i < COUNT_OF(groups); i++) TRY(groups[i](bench));
  bench->is_planning = false;

  if (arguments->operand_count == 0) bench_choose(bench, "*");
  for (size_t i = 0; i < arguments->operand_count; i++)
    if (!bench_choose(bench, arguments->operands[i]))
      return usage_error("no row matches '%s' on %s; --list prints them", arguments->operands[i], bench->device->id);
  return EXIT_SUCCESS;
}

static int measure(struct bench *bench) {
  TRY_KILN(bench->raw->open(bench->context));
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    TRY(groups[i](bench));
    TRY_KILN(kiln_context_reset(bench->context));
  }
  return EXIT_SUCCESS;
}

kiln_status bench_open_context(const struct bench *bench, kiln_context *out) {
  return kiln_context_create(
      KILN_CONTEXT_DESC(.device = bench->device->id, .transfer_threads = bench->transfer_threads), out);
}

static int open_and_measure(struct bench *bench) {
  TRY_KILN(bench_open_context(bench, &bench->context));
  bench->stream = kiln_context_stream(bench->context);
  int code = measure(bench);
  progress_clear();
  bench->raw->close();
  kiln_context_destroy(bench->context);
  return code;
}

static int parse_transfer_threads(const char *text, int32_t *out) {
  uint64_t count = 0;
  if (text && (!parse_count(text, &count) || count > INT32_MAX))
    return usage_error("--transfer-threads takes a whole number, not '%s'", text);
  *out = text && count == 0 ? KILN_TRANSFER_THREADS_OFF : (int32_t)count;
  return EXIT_SUCCESS;
}

static int run_bench(const struct arguments *arguments) {
  struct bench bench = {0};
  TRY(parse_transfer_threads(option_value(arguments, "--transfer-threads"), &bench.transfer_threads));
  environment_set("CUDA_CACHE_DISABLE", "1"); /* NVIDIA's compilers would add their own cache's work to a compile */
  TRY(plan(&bench, arguments));
  if (option_value(arguments, "--list")) {
    for (size_t i = 0; i < bench.row_count; i++)
      if (bench.rows[i].is_chosen) puts(bench.rows[i].name);
    return EXIT_SUCCESS;
  }
  TRY(open_and_measure(&bench));
  if (option_value(arguments, "--json")) report_write_json(&bench);
  else report_print(&bench);
  return EXIT_SUCCESS;
}

const struct command bench_command = {
    .name = "bench",
    .summary = "measure transfers, buffers, launches and the cache beside the raw driver",
    .usage = "[OPTION]... [ROW]...",
    .details = "Measures Kiln and the raw driver in turns, checks their results, and prints medians.\n"
               "A ROW is a name such as upload/4MiB, a shell pattern, or one of these groups; by default all run.\n"
               "\n"
               "  upload, download  ordinary memory, from 4 KiB up to 1 GiB, until it has arrived\n"
               "  uncached          a series of uploads of memory that is in no cache\n"
               "  untouched         a download into memory that has no pages yet\n"
               "  bound             transfers from a thread that is bound to one core\n"
               "  pitched           a picture with gaps between its rows, beside a flat transfer\n"
               "  cost              the memory that large transfers leave resident, and the CPU used while idle\n"
               "  buffer            creating and destroying a buffer of 1 MiB\n"
               "  launch            each of a chain of 200 small dependent kernels, until it has run\n"
               "  enqueue           the same, counting only the calls\n"
               "  graph             the same, recorded again with new arguments at every step; and independent chains\n"
               "  kernel            kernels of 2^20 and 2^24 threads, in OpenCL C and in the driver's own language\n"
               "  cache             creating a module from the cache\n",
    .examples = "  kiln bench\n"
                "  kiln bench --device opencl --json launch \"*/256MiB\"\n",
    .options =
        (const struct command_option[]){
            DEVICE_OPTION,
            {.name = "--transfer-threads", .value = "N", .help = "let transfers use at most N threads; 0 for none"},
            {.name = "--list", .help = "print the names of the rows, and measure nothing"},
            {.name = "--json", .help = "print JSON"},
            {0}},
    .run = run_bench};
