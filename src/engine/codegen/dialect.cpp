#include "engine/codegen/dialect.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::string_view kCuda = R"(
typedef long long i64;
typedef unsigned long long u64;
#define KERNEL(size) extern "C" __global__ void __launch_bounds__(size)
#define FUNCTION static __device__ inline
#define GLOBAL
#define LOCAL __shared__
#define LOCAL_POINTER
#define ALIGNED(bytes) __align__(bytes)
#define UNROLL _Pragma("unroll")
#define GROUP_IN_LAUNCH blockIdx.x
#define LOCAL_ID threadIdx.x
#define BARRIER() __syncthreads()
#define GLOBAL_BARRIER() __syncthreads()
#define MUL_HI __umulhi
#define WARP 32
#define EXP_OVERFLOWS_EARLY 0
template <class T> FUNCTION T shuffled(T value, int gap) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  UNROLL for (unsigned& word : words) word = __shfl_xor_sync(~0u, word, gap);
  memcpy(&value, words, sizeof(T));
  return value;
}
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#define WIDEN_HALF(bits, x) asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits))
#define NARROW_FLOAT(x, bits) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x))
#define NARROW_DOUBLE(x, bits) asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x))
)";

constexpr std::string_view kOpenCl = R"(
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef long i64;
typedef ulong u64;
#define KERNEL(size) __kernel __attribute__((reqd_work_group_size(size, 1, 1))) void
#define FUNCTION static inline
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_POINTER __local
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define UNROLL _Pragma("unroll")
#define GROUP_IN_LAUNCH get_group_id(0)
#define LOCAL_ID get_local_id(0)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER() barrier(CLK_GLOBAL_MEM_FENCE)
#define MUL_HI mul_hi
#define WARP 1
#define EXP_OVERFLOWS_EARLY 1
#define shuffled(value, gap) value
#define WIDEN_HALF(bits, x) { ushort copy = bits; x = vload_half(0, (const half*)&copy); }
#define NARROW_FLOAT(x, bits) vstore_half_rte(x, 0, (half*)&bits)
#define NARROW_DOUBLE NARROW_FLOAT
)";

}  // namespace

std::string_view prelude(driver::Dialect dialect) {
  return dialect == driver::Dialect::cuda ? kCuda : kOpenCl;
}

}  // namespace hetra::engine::codegen
