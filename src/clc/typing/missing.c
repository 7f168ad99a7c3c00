/* The parts of OpenCL C that aren't translated, so that a source which needs one is told so. */
#include "clc/typing/typing.h"

static const struct {
  const char *feature, *names;
} missing_features[] = {
    {"pipes", "pipe reserve_id_t read_pipe write_pipe reserve_read_pipe reserve_write_pipe commit_read_pipe "
              "commit_write_pipe is_valid_reserve_id get_pipe_num_packets get_pipe_max_packets"},
    {"device-side enqueue",
     "queue_t clk_event_t ndrange_t kernel_enqueue_flags_t clk_profiling_info enqueue_kernel enqueue_marker "
     "get_default_queue ndrange_1D ndrange_2D ndrange_3D create_user_event get_kernel_work_group_size"},
    {"blocks", "^ __block"},
    {"depth or multisample images", "image2d_depth_t image2d_array_depth_t image2d_msaa_t image2d_array_msaa_t "
                                    "image2d_msaa_depth_t image2d_array_msaa_depth_t"},
};

void refuse_missing_feature(struct tree *tree, struct position position, const char *word) {
  for (size_t i = 0; i < COUNT_OF(missing_features); i++)
    if (is_one_of(word, missing_features[i].names))
      fail_at(tree, position, "'%s' needs %s, which Kiln doesn't translate for CUDA; use an OpenCL device", word,
              missing_features[i].feature);
}
