/* <kiln/opencl.h> against the first OpenCL device. */
#include <stdio.h>

#include <kiln/opencl.h>

#include "test.h"

#define assert_cl(...) assert_ok(KILN_CL(__VA_ARGS__))

static cl_device_id device;
static cl_context context;

static int open_context(void **state) {
  (void)state;
  cl_int code;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  return code;
}

static int close_context(void **state) {
  (void)state;
  return clReleaseContext(context);
}

TEST(runs_a_kernel) {
  enum { COUNT = 64 };
  const char *source =
      "kernel void ramp(global int *out, int4 v) { int i = get_global_id(0); out[i] = i * v.y + v.w; }";
  cl_int code;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
  assert_cl(code);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
  assert_cl(code);
  assert_cl(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "ramp", &code);
  assert_cl(code);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof(cl_int[COUNT]), NULL, &code);
  assert_cl(code);

  cl_int4 terms = {.s = {0, 3, 0, 5}};
  assert_cl(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  assert_cl(clSetKernelArg(kernel, 1, sizeof terms, &terms));
  assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){COUNT}, NULL, 0, NULL, NULL));
  cl_int *values =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, sizeof(cl_int[COUNT]), 0, NULL, NULL, &code);
  assert_cl(code);
  for (int i = 0; i < COUNT; i++) assert_int_equal(values[i], i * terms.y + terms.w);

  assert_cl(clEnqueueUnmapMemObject(queue, buffer, values, 0, NULL, NULL));
  assert_cl(clFinish(queue));
  assert_cl(clReleaseMemObject(buffer));
  assert_cl(clReleaseKernel(kernel));
  assert_cl(clReleaseProgram(program));
  assert_cl(clReleaseCommandQueue(queue));
}

TEST(failures_keep_their_code) {
  cl_int code;
  assert_null(clCreateBuffer(context, 0, 0, NULL, &code));
  assert_fails(KILN_CL(code), KILN_ERROR_DRIVER, "CL_INVALID_BUFFER_SIZE (-61): the size is 0");
  assert_fails(KILN_CL(clFinish(NULL)), KILN_ERROR_DRIVER, "clFinish(NULL) at ");
  assert_int_equal(kiln_error_native(), CL_INVALID_COMMAND_QUEUE);
}

static kiln_status find_device(void) {
  cl_platform_id platform;
  KILN_TRY(KILN_CL(clGetPlatformIDs(1, &platform, NULL)));
  return KILN_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
}

int main(void) {
  if (find_device() == KILN_ERROR_NO_DEVICE) {
    printf("skipped: %s\n", kiln_error_message());
    return EXIT_SKIPPED;
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(runs_a_kernel), cmocka_unit_test(failures_keep_their_code)};
  return cmocka_run_group_tests(tests, open_context, close_context);
}
