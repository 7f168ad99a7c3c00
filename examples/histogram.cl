/* Each thread counts a run of bytes into its block's bins, and each block then adds its bins to the total. */
kernel void count_bytes(global uint *counts, global const uchar *data, uint bytes, uint run_bytes) {
  local uint bins[256];
  for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0)) bins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint first = get_global_id(0) * run_bytes, end = min(first + run_bytes, bytes);
  for (uint i = first; i < end; i++) {
    if (get_local_size(0) == 1) bins[data[i]]++;
    else atomic_inc(&bins[data[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0))
    if (bins[bin]) atomic_add(&counts[bin], bins[bin]);
}
