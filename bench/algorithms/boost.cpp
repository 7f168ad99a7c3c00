/* Boost.Compute, which finds its own scratch memory. */
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/lambda.hpp>

#include "rival.h"

namespace compute = boost::compute;

const char rival_name[] = "Boost", rival_backend[] = "opencl";

template <class T> static compute::buffer_iterator<T> at(void *buffer, uint64_t index = 0) {
  return compute::make_buffer_iterator<T>(compute::buffer(static_cast<cl_mem>(buffer)), index);
}

void rival_prepare(task, uint64_t) {}

bool rival_run(task task, uint64_t count, const rival_buffers *buffers, void *stream) {
  compute::command_queue queue(static_cast<cl_command_queue>(stream));
  void *data = buffers->data, *out = buffers->out;
  auto first = at<cl_uint>(data), last = at<cl_uint>(data, count);
  switch (task) {
  case REDUCE: compute::reduce(first, last, at<cl_uint>(out), queue); break;
  case REDUCE_FLOAT: compute::reduce(at<float>(data), at<float>(data, count), at<float>(out), queue); break;
  case SCAN: compute::inclusive_scan(first, last, at<cl_uint>(out), queue); break;
  case SCAN_FLOAT: compute::inclusive_scan(at<float>(data), at<float>(data, count), at<float>(out), queue); break;
  case SELECT: compute::copy_if(first, last, at<cl_uint>(out), compute::lambda::_1 < KEEP_BELOW, queue); break;
  case SORT: compute::sort(first, last, queue); break;
  case SORT_PAIRS: compute::stable_sort_by_key(first, last, at<cl_uint>(buffers->values), queue); break;
  case SORT_64: compute::sort(at<cl_ulong>(data), at<cl_ulong>(data, count), queue); break;
  }
  return false;
}
