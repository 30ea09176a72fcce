// OpenCL C's scalar built-ins in CUDA C++, for NVRTC. A translated program is put in the same
// namespace, where these hide CUDA's functions of the same names, and its own names clash with
// none.

#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define __ENDIAN_LITTLE__ 1
#define cl_khr_fp64 1
#define cl_khr_int64_base_atomics 1
#define cl_khr_int64_extended_atomics 1
#define _Bool bool

#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xffffffffffffffffUL
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define MAXFLOAT FLT_MAX
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define REQUIRE_WORK_GROUP_SIZE(x, y, z) \
  asm volatile("// reqd_work_group_size %0, %1, %2" ::"n"((int)(x)), "n"((int)(y)), "n"((int)(z)))

namespace opencl {

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef long intptr_t;
typedef unsigned long uintptr_t;

// OpenCL's char is signed. CUDA's is the host's, which on Arm is not.
#ifdef HETRA_CHAR_IS_UNSIGNED
#define char signed char
#endif

#define BUILTIN static inline

#define CONSTANT(name, value)    \
  constexpr double name = value; \
  constexpr float name##_F = value
CONSTANT(M_E, 2.718281828459045);
CONSTANT(M_LOG2E, 1.4426950408889634);
CONSTANT(M_LOG10E, 0.4342944819032518);
CONSTANT(M_LN2, 0.6931471805599453);
CONSTANT(M_LN10, 2.302585092994046);
CONSTANT(M_PI, 3.141592653589793);
CONSTANT(M_PI_2, 1.5707963267948966);
CONSTANT(M_PI_4, 0.7853981633974483);
CONSTANT(M_1_PI, 0.3183098861837907);
CONSTANT(M_2_PI, 0.6366197723675814);
CONSTANT(M_2_SQRTPI, 1.1283791670955126);
CONSTANT(M_SQRT2, 1.4142135623730951);
CONSTANT(M_SQRT1_2, 0.7071067811865476);
#undef CONSTANT

// Work-items and local memory.

#define ALONG(vector, beyond) \
  (axis == 0 ? vector.x : axis == 1 ? vector.y : axis == 2 ? vector.z : beyond)
BUILTIN size_t get_local_id(uint axis) { return ALONG(threadIdx, 0); }
BUILTIN size_t get_group_id(uint axis) { return ALONG(blockIdx, 0); }
BUILTIN size_t get_local_size(uint axis) { return ALONG(blockDim, 1); }
BUILTIN size_t get_num_groups(uint axis) { return ALONG(gridDim, 1); }
#undef ALONG
BUILTIN size_t get_global_offset(uint) { return 0; }
BUILTIN size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
BUILTIN size_t get_global_id(uint axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}

BUILTIN void barrier(uint) { __syncthreads(); }
BUILTIN void work_group_barrier(uint) { __syncthreads(); }
BUILTIN void mem_fence(uint) { __threadfence(); }
BUILTIN void read_mem_fence(uint) { __threadfence(); }
BUILTIN void write_mem_fence(uint) { __threadfence(); }

extern __shared__ __align__(16) char all_local_parameters[];

template <class Pointer>
struct local_parameter {
  Pointer resolve() const { return (Pointer)(all_local_parameters + offset); }
  uint offset;
};

// Atomics. Only min and max care about a word's sign.

#define ATOMICS(prefix, T, Word, Ordered)                                                  \
  BUILTIN T prefix##add(volatile T* p, T x) { return atomicAdd((Word*)p, (Word)x); }       \
  BUILTIN T prefix##sub(volatile T* p, T x) { return atomicAdd((Word*)p, -(Word)x); }      \
  BUILTIN T prefix##inc(volatile T* p) { return prefix##add(p, 1); }                       \
  BUILTIN T prefix##dec(volatile T* p) { return prefix##sub(p, 1); }                       \
  BUILTIN T prefix## and (volatile T * p, T x) { return atomicAnd((Word*)p, (Word)x); }    \
  BUILTIN T prefix## or (volatile T * p, T x) { return atomicOr((Word*)p, (Word)x); }      \
  BUILTIN T prefix## xor (volatile T * p, T x) {                                           \
    return atomicXor((Word*)p, (Word)x);                                                   \
  } BUILTIN T prefix##min(volatile T* p, T x) {                                            \
    return atomicMin((Ordered*)p, (Ordered)x);                                             \
  }                                                                                        \
  BUILTIN T prefix##max(volatile T* p, T x) { return atomicMax((Ordered*)p, (Ordered)x); } \
  BUILTIN T prefix##xchg(volatile T* p, T x) { return atomicExch((Word*)p, (Word)x); }     \
  BUILTIN T prefix##cmpxchg(volatile T* p, T old, T x) {                                   \
    return atomicCAS((Word*)p, (Word)old, (Word)x);                                        \
  }
ATOMICS(atomic_, int, uint, int)
ATOMICS(atomic_, uint, uint, uint)
ATOMICS(atom_, int, uint, int)
ATOMICS(atom_, uint, uint, uint)
ATOMICS(atom_, long, unsigned long long, long long)
ATOMICS(atom_, ulong, unsigned long long, unsigned long long)
#undef ATOMICS
BUILTIN float atomic_xchg(volatile float* p, float x) { return atomicExch((float*)p, x); }

// Functions of any number.

template <class T>
BUILTIN T min(T x, T y) {
  return y < x ? y : x;
}
template <class T>
BUILTIN T max(T x, T y) {
  return x < y ? y : x;
}
template <class T>
BUILTIN T clamp(T x, T low, T high) {
  return min(max(x, low), high);
}
template <class T, class Choice>
BUILTIN T select(T no, T yes, Choice choice) {
  return choice ? yes : no;
}

template <class T, class From>
BUILTIN T reinterpreted(From x) {
  static_assert(sizeof(T) == sizeof(From), "as_type needs two types of one size");
  T result;
  memcpy(&result, &x, sizeof x);
  return result;
}

// Floating-point functions.

#define FOR_REALS(DEFINE, name) DEFINE(float, name, name##f) DEFINE(double, name, name)
#define UNARY(T, name, theirs) \
  BUILTIN T name(T x) { return ::theirs(x); }
#define BINARY(T, name, theirs) \
  BUILTIN T name(T x, T y) { return ::theirs(x, y); }
#define FOUR(DEFINE, a, b, c, d) \
  FOR_REALS(DEFINE, a) FOR_REALS(DEFINE, b) FOR_REALS(DEFINE, c) FOR_REALS(DEFINE, d)
FOUR(UNARY, sin, cos, tan, sinpi)
FOUR(UNARY, cospi, asin, acos, atan)
FOUR(UNARY, sinh, cosh, tanh, asinh)
FOUR(UNARY, acosh, atanh, exp, exp2)
FOUR(UNARY, exp10, expm1, log, log2)
FOUR(UNARY, log10, log1p, logb, sqrt)
FOUR(UNARY, rsqrt, cbrt, erf, erfc)
FOUR(UNARY, tgamma, lgamma, fabs, ceil)
FOUR(UNARY, floor, rint, round, trunc)
FOUR(BINARY, atan2, pow, hypot, copysign)
FOUR(BINARY, fmin, fmax, fmod, fdim)
FOR_REALS(BINARY, nextafter)
FOR_REALS(BINARY, remainder)
#undef FOUR
#undef BINARY
#undef UNARY
#undef FOR_REALS

#define REAL_FUNCTIONS(T, f)                                               \
  BUILTIN T fma(T x, T y, T z) { return ::fma##f(x, y, z); }               \
  BUILTIN T mad(T x, T y, T z) { return ::fma##f(x, y, z); }               \
  BUILTIN T ldexp(T x, int n) { return ::ldexp##f(x, n); }                 \
  BUILTIN T frexp(T x, int* n) { return ::frexp##f(x, n); }                \
  BUILTIN T modf(T x, T* whole) { return ::modf##f(x, whole); }            \
  BUILTIN int ilogb(T x) { return ::ilogb##f(x); }                         \
  BUILTIN T pown(T x, int n) { return ::pow((double)x, (double)n); }       \
  BUILTIN T powr(T x, T y) { return x < 0 ? NAN : pow(x, y); }             \
  BUILTIN T tanpi(T x) { return sinpi(x) / cospi(x); }                     \
  BUILTIN T asinpi(T x) { return asin(x) / (T)M_PI; }                      \
  BUILTIN T acospi(T x) { return acos(x) / (T)M_PI; }                      \
  BUILTIN T atanpi(T x) { return atan(x) / (T)M_PI; }                      \
  BUILTIN T atan2pi(T y, T x) { return atan2(y, x) / (T)M_PI; }            \
  BUILTIN T sincos(T x, T* cosine) {                                       \
    *cosine = cos(x);                                                      \
    return sin(x);                                                         \
  }                                                                        \
  BUILTIN T degrees(T x) { return x * (T)(180 / M_PI); }                   \
  BUILTIN T radians(T x) { return x * (T)(M_PI / 180); }                   \
  BUILTIN T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); } \
  BUILTIN T mix(T x, T y, T share) { return x + (y - x) * share; }         \
  BUILTIN T step(T edge, T x) { return x < edge ? 0 : 1; }                 \
  BUILTIN T smoothstep(T low, T high, T x) {                               \
    const T t = clamp((x - low) / (high - low), (T)0, (T)1);               \
    return t * t * (3 - 2 * t);                                            \
  }                                                                        \
  BUILTIN T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }  \
  BUILTIN int isnan(T x) { return x != x; }                                \
  BUILTIN int isinf(T x) { return fabs(x) == INFINITY; }                   \
  BUILTIN int isfinite(T x) { return fabs(x) < INFINITY; }                 \
  BUILTIN int signbit(T x) { return copysign((T)1, x) < 0; }
REAL_FUNCTIONS(float, f)
REAL_FUNCTIONS(double, )
#undef REAL_FUNCTIONS

#define FAST(name, parameters, value)                      \
  BUILTIN float native_##name parameters { return value; } \
  BUILTIN float half_##name parameters { return value; }
FAST(sin, (float x), __sinf(x))
FAST(cos, (float x), __cosf(x))
FAST(tan, (float x), __tanf(x))
FAST(exp, (float x), __expf(x))
FAST(exp2, (float x), exp2(x))
FAST(exp10, (float x), __exp10f(x))
FAST(log, (float x), __logf(x))
FAST(log2, (float x), __log2f(x))
FAST(log10, (float x), __log10f(x))
FAST(sqrt, (float x), sqrt(x))
FAST(rsqrt, (float x), rsqrt(x))
FAST(recip, (float x), __fdividef(1, x))
FAST(divide, (float x, float y), __fdividef(x, y))
FAST(powr, (float x, float y), __powf(x, y))
#undef FAST

// Integer functions and conversions.

template <class T, class From>
BUILTIN T saturated(From x, T low, T high) {
  if ((From)0.5 != 0) return x != x ? 0 : x <= (From)low ? low : x >= (From)high ? high : (T)x;
  if (x < (From)0) return (long)x < (long)low ? low : (T)x;
  return (ulong)x > (ulong)high ? high : (T)x;
}
BUILTIN long high_word(long x, long y) { return __mul64hi(x, y); }
BUILTIN ulong high_word(ulong x, ulong y) { return __umul64hi(x, y); }

#define ROUNDED(name, T, mode, function, low, high) \
  template <class From>                             \
  BUILTIN T name##mode(From x) {                    \
    return (T)function(x);                          \
  }                                                 \
  template <class From>                             \
  BUILTIN T name##_sat##mode(From x) {              \
    return saturated<T>(function(x), low, high);    \
  }
#define INTEGER_FUNCTIONS(T, Unsigned, Wide, low, high)                                      \
  BUILTIN Unsigned abs(T x) { return x < (T)1 ? -(Unsigned)x : x; }                          \
  BUILTIN Unsigned abs_diff(T x, T y) { return (Unsigned)max(x, y) - (Unsigned)min(x, y); }  \
  BUILTIN T add_sat(T x, T y) {                                                              \
    return y > 0 ? (x > high - y ? high : x + y) : (x < low - y ? low : x + y);              \
  }                                                                                          \
  BUILTIN T sub_sat(T x, T y) {                                                              \
    return y > 0 ? (x < low + y ? low : x - y) : (x > high + y ? high : x - y);              \
  }                                                                                          \
  BUILTIN T hadd(T x, T y) { return (x >> 1) + (y >> 1) + (x & y & 1); }                     \
  BUILTIN T rhadd(T x, T y) { return (x >> 1) + (y >> 1) + ((x | y) & 1); }                  \
  BUILTIN T popcount(T x) { return __popcll((Unsigned)x); }                                  \
  BUILTIN T clz(T x) { return __clzll((Unsigned)x) - (64 - 8 * sizeof x); }                  \
  BUILTIN T bitselect(T no, T yes, T mask) { return (no & ~mask) | (yes & mask); }           \
  BUILTIN T rotate(T x, T n) {                                                               \
    const uint mask = 8 * sizeof x - 1;                                                      \
    return (Unsigned)x << (n & mask) | (Unsigned)x >> (-(uint)n & mask);                     \
  }                                                                                          \
  BUILTIN T mul_hi(T x, T y) {                                                               \
    return sizeof x == 8 ? high_word((Wide)x, (Wide)y) : (Wide)x * y >> (8 * sizeof x % 64); \
  }                                                                                          \
  BUILTIN T mad_hi(T x, T y, T z) { return mul_hi(x, y) + z; }                               \
  template <class From>                                                                      \
  BUILTIN T as_##T(From x) {                                                                 \
    return reinterpreted<T>(x);                                                              \
  }                                                                                          \
  ROUNDED(convert_##T, T, , , low, high)                                                     \
  ROUNDED(convert_##T, T, _rtz, , low, high)                                                 \
  ROUNDED(convert_##T, T, _rte, rint, low, high)                                             \
  ROUNDED(convert_##T, T, _rtp, ceil, low, high)                                             \
  ROUNDED(convert_##T, T, _rtn, floor, low, high)
INTEGER_FUNCTIONS(char, uchar, long, CHAR_MIN, CHAR_MAX)
INTEGER_FUNCTIONS(uchar, uchar, ulong, 0, UCHAR_MAX)
INTEGER_FUNCTIONS(short, ushort, long, SHRT_MIN, SHRT_MAX)
INTEGER_FUNCTIONS(ushort, ushort, ulong, 0, USHRT_MAX)
INTEGER_FUNCTIONS(int, uint, long, INT_MIN, INT_MAX)
INTEGER_FUNCTIONS(uint, uint, ulong, 0U, UINT_MAX)
INTEGER_FUNCTIONS(long, ulong, long, LONG_MIN, LONG_MAX)
INTEGER_FUNCTIONS(ulong, ulong, ulong, 0UL, ULONG_MAX)
#undef INTEGER_FUNCTIONS
#undef ROUNDED

template <class T>
BUILTIN T mul24(T x, T y) {
  return x * y;
}
template <class T>
BUILTIN T mad24(T x, T y, T z) {
  return x * y + z;
}
template <class From>
BUILTIN float convert_float(From x) {
  return x;
}
template <class From>
BUILTIN double convert_double(From x) {
  return x;
}
template <class From>
BUILTIN float as_float(From x) {
  return reinterpreted<float>(x);
}
template <class From>
BUILTIN double as_double(From x) {
  return reinterpreted<double>(x);
}

// half, for storage only.

struct half {
  ushort bits;
};
BUILTIN float vload_half(size_t index, const half* p) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(p[index].bits));
  return x;
}
BUILTIN void vstore_half(float x, size_t index, half* p) {
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(p[index].bits) : "f"(x));
}

#undef BUILTIN

}  // namespace opencl
