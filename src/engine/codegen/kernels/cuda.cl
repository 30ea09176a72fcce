// The prelude for CUDA C++. opencl.cl defines the same names, and says what they mean.
//
// It includes no header: that would make compiling many times slower.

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
#define FULL_BARRIER() __syncthreads()
#define ATOMIC_ADD atomicAdd
#define ATOMIC_COMPARE_EXCHANGE atomicCAS
#define ATOMIC_MAX atomicMax
#define ATOMIC_ADD_64 atomicAdd
#define ATOMIC_COMPARE_EXCHANGE_64 atomicCAS
#define MUL_HI __umulhi
#define EXP_OVERFLOWS_EARLY 0
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)

#define WARP 32
template <class T> FUNCTION T shuffled(T value, int gap) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  UNROLL for (unsigned& word : words) word = __shfl_xor_sync(~0u, word, gap);
  memcpy(&value, words, sizeof(T));
  return value;
}

#define WIDEN_HALF(bits, x) asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits))
#define NARROW_FLOAT(x, bits) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x))
#define NARROW_DOUBLE(x, bits) asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x))
