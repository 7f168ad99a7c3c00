/* CUB at its best: scratch memory taken beforehand, 32-bit counts, and sorts that may overwrite their input. */
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <err.h>

#include "rival.h"

const char rival_name[] = "CUB", rival_backend[] = "cuda";

static void *scratch;
static size_t scratch_bytes;
static bool sorted_into_spares;

struct is_kept {
  __device__ bool operator()(uint32_t x) const { return x < KEEP_BELOW; }
};

static void check(cudaError_t error) {
  if (error != cudaSuccess) errx(EXIT_FAILURE, "CUB: %s", cudaGetErrorString(error));
}

template <class T> static cudaError_t sort_keys(int count, const rival_buffers &b, cudaStream_t stream) {
  cub::DoubleBuffer<T> keys((T *)b.data, (T *)b.out);
  cudaError_t error = cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, count, 0, 8 * sizeof(T), stream);
  sorted_into_spares = keys.selector;
  return error;
}

/* With no scratch memory, CUB only sets its size. */
static cudaError_t call(task task, int count, const rival_buffers &b, cudaStream_t stream) {
  auto *data = (uint32_t *)b.data, *out = (uint32_t *)b.out;
  switch (task) {
  case REDUCE: return cub::DeviceReduce::Sum(scratch, scratch_bytes, data, out, count, stream);
  case REDUCE_FLOAT: return cub::DeviceReduce::Sum(scratch, scratch_bytes, (float *)data, (float *)out, count, stream);
  case SCAN: return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, data, out, count, stream);
  case SCAN_FLOAT:
    return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, (float *)data, (float *)out, count, stream);
  case SELECT:
    return cub::DeviceSelect::If(scratch, scratch_bytes, data, out, (uint32_t *)b.kept, count, is_kept(), stream);
  case SORT: return sort_keys<uint32_t>(count, b, stream);
  case SORT_64: return sort_keys<uint64_t>(count, b, stream);
  case SORT_PAIRS: {
    cub::DoubleBuffer<uint32_t> keys(data, out), values((uint32_t *)b.values, (uint32_t *)b.spare);
    cudaError_t error = cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, keys, values, count, 0, 32, stream);
    sorted_into_spares = keys.selector;
    return error;
  }
  }
  return cudaErrorInvalidValue;
}

void rival_prepare(task task, uint64_t count) {
  check(cudaFree(scratch));
  scratch = nullptr;
  check(call(task, (int)count, {}, nullptr));
  check(cudaMalloc(&scratch, scratch_bytes));
}

bool rival_run(task task, uint64_t count, const rival_buffers *buffers, void *stream) {
  check(call(task, (int)count, *buffers, (cudaStream_t)stream));
  return task >= SORT && sorted_into_spares;
}
