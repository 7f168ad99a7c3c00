/* The kernels of all these tests share one file, because each file costs a compile. */
kernel void saxpy(global float *y, global const float *x, float a) { y[get_global_id(0)] += a * x[get_global_id(0)]; }

kernel void keep(global void *data) {}

#define SIX(name) global void *name##0, global void *name##1, global void *name##2, global void *name##3, \
                  global void *name##4, global void *name##5
kernel void keep_36(SIX(a), SIX(b), SIX(c), SIX(d), SIX(e), SIX(f)) {}

kernel void numbers(global long *out, global float *real, long a, ulong b, int c, float d, float e) {
  out[0] = a, out[1] = b, out[2] = c;
  real[0] = d, real[1] = e;
}

struct pair {
  int first, second;
};

kernel void values(global float *out, float4 four, int3 three, struct pair pair, global int *nothing) {
  out[0] = four.x + four.w, out[1] = three.z, out[2] = pair.second, out[3] = nothing == 0;
}

typedef struct { ushort bits[4]; } four_halves;

kernel void store_halves(global four_halves *out, four_halves x) { *out = x; }

kernel void places(global int *out, uint width) {
  if (get_global_id(0) < width) out[get_global_id(1) * width + get_global_id(0)] = get_local_id(0) + 10 * get_local_id(1);
}

kernel void reverse(global int *data, local int *room) {
  room[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = room[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void count(global int *total, global int *scratch) { total[0] += ++scratch[0]; }

struct record {
  uchar tag;
  float weights[2];
};

kernel void weigh(global struct record *records) { records[get_global_id(0)].weights[1] += records[get_global_id(0)].tag; }

kernel void sum_rows(global float *out, global const float3 *rows) {
  float3 row = rows[get_global_id(0)];
  out[get_global_id(0)] = row.x + row.y + row.z;
}

kernel void ids(global int *out) { out[get_global_id(0) - get_global_offset(0)] = get_global_id(0) + get_global_id(1); }
