// The OpenCL C that also builds on CUDA. The tests compare what each kernel gives with NumPy.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define GLOBAL __global
#define GROUP 16

typedef struct {
  float scale;
  int shift;
} Affine;

constant float kWeights[3] = {0.25f, 0.5f, 0.25f};

/* A comment with kernel and local in it, and names that C++ reserves. */
static float blend(local const float* this, int new) {
  float total = 0;
  for (int i = 0; i < 3; ++i) total += kWeights[i] * this[(new + i) % GROUP];
  return total;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void smooth(GLOBAL float* restrict x) {
  __local float tile[GROUP];
  const size_t i = get_global_id(0);
  tile[get_local_id(0)] = x[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[i] = blend(tile, get_local_id(0));
}

// Each group's elements reversed plus the next element, through two arguments of local memory.
kernel void mirror(global int* x, local char* first, volatile __local int second[]) {
  const uint me = get_local_id(0), size = get_local_size(0);
  first[me] = second[me] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = 100 * second[size - 1 - me] + first[(me + 1) % size];
}

kernel void where_am_i(global long* out) {
  size_t linear = 0;
  for (int axis = 2; axis >= 0; --axis) linear = linear * get_global_size(axis) + get_global_id(axis);
  for (uint axis = 0; axis < 3; ++axis) {
    global long* row = out + 4 * (3 * linear + axis);
    row[0] = get_global_id(axis) + get_global_offset(axis);
    row[1] = get_local_id(axis);
    row[2] = get_group_id(axis);
    row[3] = get_num_groups(axis);
  }
}

kernel void tally(global const int* x, global int* out, global long* wide) {
  local int count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int value = x[get_global_id(0)];
  atomic_inc(&count);
  atomic_add(out, value);
  atomic_min(out + 1, value);
  atomic_max(out + 2, value);
  atomic_xor(out + 3, value);
  atomic_sub(out + 4, value);
  for (int seen = 0, found; (found = atomic_cmpxchg(out + 5, seen, seen + 2)) != seen;) seen = found;
  atom_add(wide, (long)value << 32);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(out + 6, count);
}

kernel void reals(constant float* in, global float* out) {
  const float x = in[get_global_id(0)];
  const float results[] = {sin(x),        exp(x),          rsqrt(fabs(x)),     pown(x, 3),
                           mad(x, x, 1.f), clamp(x, -1.f, 1.f), mix(x, 2.f, .25f), sign(x),
                           fmax(x, 0.f),  floor(x),        atan2(x, M_PI_F),   degrees(x),
                           step(0.f, x),  isfinite(x / 0), native_exp(x),      copysign(2.f, x)};
  for (int i = 0; i < 16; ++i) out[16 * get_global_id(0) + i] = results[i];
}

kernel void integers(global const int* in, global long* out) {
  const int x = in[get_global_id(0)];
  const long results[] = {abs(x),
                          popcount(x),
                          clz(x),
                          rotate((uint)x, 8u),
                          mul_hi(x, x),
                          add_sat(x, x),
                          sub_sat((uchar)x, (uchar)100),
                          hadd(x, 7),
                          min(x, 3),
                          convert_uchar_sat(x),
                          convert_short_sat_rte(x * 0.5f),
                          as_uint(x)};
  for (int i = 0; i < 12; ++i) out[12 * get_global_id(0) + i] = results[i];
}

// Named as one of CUDA's own functions is.
kernel void norm(global float* x, Affine by) {
  x[get_global_id(0)] = x[get_global_id(0)] * by.scale + by.shift;
}
