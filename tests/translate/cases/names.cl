/* Names that C++, CUDA or the translator use, and that OpenCL C leaves free. */
#include "case.h"

typedef struct {
  int x, y, z;
} dim3;
struct class {
  int this, new, operator, virtual;
};
constant int y1 = 11, threadIdx = 12;

int atomicAdd(int a, int b) { return a - b; }
static inline float4 make_float4(float x) { return x + 1; }
float norm(float x) { return x * 3; }
int __syncthreads(void) { return 4; }
int and (int not, int xor) { return not +xor; }
int later();
int later(void) { return 6; }
int __attribute__((overloadable)) twice(int x) { return 2 * x; }
int __attribute__((overloadable)) twice(float2 x) { return x.x + x.y; }

int __attribute__((overloadable)) clamp(int x, int most) { return clamp(x, 0, most); }
float __attribute__((overloadable)) abs(float x) { return 100; }

kernel void namespace(global long *notes, int template) { NOTE(template + get_global_size(0)); }

CASE() {
  BEGIN();
  int extent = ITEM, lane = 1, vec = 2, opencl = 3, try = 4, größe = 5, cost$ = 6, temporary_1 = 7;
  struct class delete = {extent, lane, vec, opencl};
  dim3 blockDim = {try, größe, cost$};
  NOTE(delete.this + delete.virtual + blockDim.z + temporary_1 + y1 + threadIdx);
  NOTE(atomicAdd(extent, 1) + make_float4(2).w + norm(2) + __syncthreads() + and(1, 2) + later());
  NOTE(twice(extent) + twice((float2)(1, 2)) + twice((char)1));
  NOTE(clamp(extent, 9) + abs(-extent) + abs(1.0f));
  {
    int min = 3, length = max(min, extent);
    float step = 0.5f;
    NOTE(length + step * 2);
  }
  namespace(notes, 40);
}
