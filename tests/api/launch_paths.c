/* A launch reaches the driver by several paths, and each must pass on all of it: grid, block, offset and shared memory.
 */
#include <stdio.h>

#include "fake_cuda/fake_cuda.h"
#include "support.h"

enum { WIDTH = 4, HEIGHT = 6, DEPTH = 8, THREADS = WIDTH * HEIGHT * DEPTH, BLOCK_THREADS = 2 * 3 * 2 };

/* Each thread's word comes from its neighbour in the block, through two `local` arguments of unlike alignment. */
static const char source[] =
    "kernel void k(global uint *out, local char *marks, local uint4 *words) {\n"
    "  uint own = (get_local_id(2) * 3 + get_local_id(1)) * 2 + get_local_id(0);\n"
    "  marks[own] = 1;\n"
    "  words[own] = (uint4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  uint4 other = words[own ^ 1];\n"
    "  uint x = get_global_id(0) - 10, y = get_global_id(1) - 20, z = get_global_id(2) - 30;\n"
    "  out[(z * 6 + y) * 4 + x] = marks[own ^ 1] * (other.x + 100 * other.y + 10000 * other.z);\n"
    "}";

static void check_path(bool in_graph, uint64_t flags) {
  kiln_buffer out = make_words(THREADS, 0);
  kiln_graph graph = make_graph();
  kiln_stream stream = in_graph ? start_recording(graph) : rig.stream;
  kiln_grid grid = kiln_blocks_3d(2, 2, 4, 2, 3, 2);
  assert_ok(KILN_LAUNCH_WITH(stream, make_kernel(source, "k"), KILN_LAUNCH_DESC(.flags = flags, .offset = {10, 20, 30}),
                             grid, out, kiln_arg_shared(BLOCK_THREADS), kiln_arg_shared(16 * BLOCK_THREADS)));
  if (in_graph) assert_ok(kiln_graph_finish(graph));
  assert_ok(kiln_graph_launch(rig.stream, graph));

  uint32_t want[THREADS];
  for (uint32_t i = 0; i < THREADS; i++)
    want[i] = 10 + (i % WIDTH ^ 1) + 100 * (20 + i / WIDTH % HEIGHT) + 10000 * (30 + i / WIDTH / HEIGHT);
  assert_holds(out, want, sizeof want);
}

TEST(on_a_stream) { check_path(false, 0); }
TEST(in_a_graph) { check_path(true, 0); }

TEST(cooperatively) {
  require(device_has(KILN_FEATURE_COOPERATIVE_LAUNCH));
  check_path(false, KILN_LAUNCH_COOPERATIVE);
  check_path(true, KILN_LAUNCH_COOPERATIVE);
}

/* Each block reads what the last ones of the launch before it wrote. */
static bool chain_starts_early(const char *statement, bool in_graph) {
  enum { STEPS = 8 };
  char text[512];
  snprintf(text, sizeof text,
           "kernel void k(global uint *restrict to, global const uint *restrict from) {"
           "  size_t i = get_global_id(0); uint value = from[get_global_size(0) - 1 - i]; %s to[i] = value + 1;"
           "}",
           statement);
  kiln_kernel kernel = make_kernel(text, "k");
  size_t count = 1024 * (size_t)rig.device->compute_units;
  kiln_buffer sides[] = {make_words(count, 0), make_words(count, 0)};
  kiln_graph graph = make_graph();
  kiln_stream stream = in_graph ? start_recording(graph) : rig.stream;
  for (int step = 0; step < STEPS; step++)
    assert_ok(KILN_LAUNCH(stream, kernel, kiln_threads(count), sides[~step & 1], sides[step & 1]));
  if (in_graph) assert_ok(kiln_graph_finish(graph));
  assert_ok(kiln_graph_launch(rig.stream, graph));

  const uint32_t *got = contents(sides[0], count * sizeof *got);
  for (size_t i = 0; i < count; i++) assert_int_equal(got[i], STEPS);
  struct fake_launch last;
  return rig.on_double && fake_cuda()->launch(0, &last) && last.early;
}

TEST(a_larger_grid_starts_early_only_if_it_is_brief) {
  require(device_has(KILN_FEATURE_EARLY_LAUNCH));
  for (int in_graph = 0; in_graph < 2; in_graph++) {
    assert_int_equal(chain_starts_early("", in_graph), rig.on_double);
    assert_false(chain_starts_early("while (value > 100) value /= 3;", in_graph));
  }
}

/* Whether a brief kernel in a graph signals to one with this body. docs/bundles.md has the extent's layout. */
static bool signals_to(const char *next) {
  enum { FLAGS_OFFSET = 28, SIGNALS = 4, BLOCK = 32 };
  char text[256];
  snprintf(text, sizeof text, "kernel void k(global uint *x) { if (get_local_id(0) == 0) { %s } }", next);
  kiln_kernel brief = make_kernel("kernel void k(global uint *x) { if (get_local_id(0) == 0) *x = 0; }", "k");
  kiln_buffer word = make_words(1, 0);
  kiln_graph graph = make_graph();
  kiln_stream stream = start_recording(graph);
  assert_ok(KILN_LAUNCH(stream, brief, kiln_blocks(1, BLOCK), word));
  assert_ok(KILN_LAUNCH(stream, make_kernel(text, "k"), kiln_blocks(rig.device->compute_units, BLOCK), word));
  assert_ok(kiln_graph_finish(graph));
  assert_ok(kiln_graph_launch(rig.stream, graph));
  assert_ok(kiln_stream_sync(rig.stream));
  struct fake_launch first;
  assert_true(fake_cuda()->launch(1, &first));
  return first.arguments[first.offsets[1] + FLAGS_OFFSET] & SIGNALS;
}

TEST(a_brief_kernel_lets_no_long_one_in) {
  require(rig.on_double && device_has(KILN_FEATURE_EARLY_LAUNCH));
  assert_true(signals_to("*x = 1;"));
  assert_false(signals_to("while (*x) *x /= 3;"));
}

TEST(on_a_gpu_with_no_early_launch) {
  require(rig.on_double);
  assert_role_passes("launch", KILN_LIST("FAKE_CUDA_ARCHITECTURE=80"));
}

int main(int argc, char **argv) {
  if (is_role(argc, argv, "launch")) {
    check_path(false, 0);
    check_path(true, 0);
    return 0;
  }
  return RUN_ON_DEVICES(argc, argv, DEVICE_TEST(on_a_stream), DEVICE_TEST(in_a_graph), DEVICE_TEST(cooperatively),
                        DEVICE_TEST(a_larger_grid_starts_early_only_if_it_is_brief),
                        DEVICE_TEST(a_brief_kernel_lets_no_long_one_in), DEVICE_TEST(on_a_gpu_with_no_early_launch));
}
