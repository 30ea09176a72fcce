// The prelude for OpenCL C, which also serves Level Zero. cuda.cl defines the same names.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

typedef long i64;
typedef ulong u64;

#define KERNEL(size) __kernel __attribute__((reqd_work_group_size(size, 1, 1))) void
#define FUNCTION static inline
#define GLOBAL __global
#define LOCAL __local          // Declares a variable that a work-group shares.
#define LOCAL_POINTER __local  // Qualifies a pointer to one.
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define UNROLL _Pragma("unroll")
#define GROUP_IN_LAUNCH get_group_id(0)
#define LOCAL_ID get_local_id(0)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER() barrier(CLK_GLOBAL_MEM_FENCE)
#define FULL_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
// On 32-bit words, in local or global memory. All give the word as it was before.
#define ATOMIC_ADD atomic_add
#define ATOMIC_COMPARE_EXCHANGE atomic_cmpxchg
#define ATOMIC_MAX atomic_max
// On 64-bit words in global memory, if the device has the aspect `atomic64`.
#define ATOMIC_ADD_64 atom_add
#define ATOMIC_COMPARE_EXCHANGE_64 atom_cmpxchg
#define MUL_HI mul_hi
#define EXP_OVERFLOWS_EARLY 1  // For the scalar bodies: see src/expr/bodies/all.inc.

// `shuffled(value, gap)` is the `value` of the work-item whose id is this one's XOR `gap`, for a
// gap below WARP. OpenCL promises no warps, so there is no such gap here.
#define WARP 1
#define shuffled(value, gap) value

// Statements that convert between the `bits` of a float16 and a float or double `x`.
#define WIDEN_HALF(bits, x) { ushort copy = bits; x = vload_half(0, (const half*)&copy); }
#define NARROW_FLOAT(x, bits) vstore_half_rte(x, 0, (half*)&bits)
#define NARROW_DOUBLE NARROW_FLOAT
