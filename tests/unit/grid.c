/* Clusters, which only a real GPU reports. */
#include "core/launch/grid.h"

#include "test.h"

static struct launch launch;

static kiln_status resolve(kiln_grid grid, uint32_t cluster_x, uint32_t cluster_y) {
  static const struct device device = {.max_block = {1024, 1024, 64}, .max_blocks = {1 << 30, 65535, 65535}};
  static const struct signature signature = {.name = "k"};
  static struct native_kernel kernel = {.signature = &signature, .max_block_threads = 1024, .cluster[2] = 1};
  kernel.cluster[0] = cluster_x;
  kernel.cluster[1] = cluster_y;
  launch.kernel = &kernel;
  return grid_resolve(&grid, &device, &launch);
}

TEST(picked_blocks_make_whole_clusters) {
  for (uint64_t threads = 4; threads < 5000; threads += 4) {
    assert_ok(resolve(kiln_threads_2d(threads, 6), 4, 2));
    assert_true(launch.blocks[0] % 4 == 0 && launch.blocks[0] * launch.block[0] == threads);
    assert_true(launch.blocks[1] % 2 == 0 && launch.blocks[1] * launch.block[1] == 6);
  }
  assert_ok(resolve(kiln_round_up(kiln_threads(1025)), 2, 1));
  assert_true(launch.blocks[0] == 6 && launch.block[0] == 256);
  assert_ok(resolve(kiln_threads(0), 2, 2));
  assert_int_equal(launch.blocks[0], 0);
}

TEST(other_grids_are_refused_with_both_sizes) {
  assert_fails(resolve(kiln_blocks(3, 64), 2, 1), KILN_ERROR_INVALID_ARGUMENT,
               "clusters of 2 x 1 x 1 blocks, which don't divide the grid of 3 x 1 x 1 blocks");
  assert_fails(resolve(kiln_threads(127), 2, 1), KILN_ERROR_INVALID_ARGUMENT, "clusters of 2 x 1 x 1");
  assert_fails(resolve(kiln_threads(128), 2, 2), KILN_ERROR_INVALID_ARGUMENT, "clusters of 2 x 2 x 1");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(picked_blocks_make_whole_clusters),
                                     cmocka_unit_test(other_grids_are_refused_with_both_sizes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
