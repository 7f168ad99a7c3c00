/* A library that was compiled for linking. Today's compiler must give each of these the same symbol and parameters. */
#define OVERLOAD __attribute__((overloadable))

typedef struct {
  float x;
  long y;
} pair;

constant int steps[2] = {1, 2};

int plus_id(int x) { return x + get_global_id(0); }
pair scaled(pair p, float3 by, char sign, local int *unused) { return (pair){p.x * by.z, p.y * sign * steps[p.y & 1]}; }

OVERLOAD long sum(long2 x) { return x.x + x.y; }
OVERLOAD long sum(global int *x, size_t count) { return count ? x[0] : 0; }
OVERLOAD long sum(volatile global ulong *x, long (*more)[2]) { return *x + sum((long2)((*more)[0], (*more)[1])); }
OVERLOAD float sum(float4 x, pair p) { return dot(x, (float4)1) + p.x; }

kernel void count_threads(global ulong *out) { *out = get_global_size(0); }
