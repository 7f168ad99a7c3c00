#include "case.h"

size_t position(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }

__attribute__((reqd_work_group_size(2 * 2, 2, 1), vec_type_hint(float4))) CASE() {
  BEGIN();
  EXPECT(get_work_dim() == 3 && get_global_size(0) == 8 && get_local_size(1) == 2 && get_num_groups(2) == 2);
  EXPECT(sizeof get_local_id(0) == 8 && get_local_id(0) - 9 > 0);
  for (uint axis = in[0]; axis < 3; axis++) {
    EXPECT(position(axis) == get_global_id(axis) && get_global_offset(axis) == 0);
    NOTE(get_global_size(axis) * 100 + get_local_size(axis) * 10 + get_num_groups(axis));
    NOTE(get_group_id(axis) * 10 + get_local_id(axis));
  }
  EXPECT(get_global_id(in[3]) == 0 && get_local_id(in[3]) == 0 && get_group_id(in[3]) == 0);
}
