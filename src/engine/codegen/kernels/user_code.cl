// What the code of a user's element-wise kernel is translated into, by user_code.cpp. It gives the
// two dialects the same constants, and maths functions that take any mix of types.

#ifdef __CUDACC_RTC__
#define HAS_DOUBLE
#define CONSTANT_DATA
#define OVERLOAD FUNCTION
#define TYPE_OF decltype
// `value`, in which `_a` and `_b` stand for `a` and `b`, each computed once.
#define WITH_BOTH(a, b, value) [](auto _a, auto _b) { return value; }(a, b)
#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define FLT_EPSILON 0x1p-23f
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define DBL_EPSILON 0x1p-52
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xffffffffffffffffUL
#else
#ifdef cl_khr_fp64
#define HAS_DOUBLE
#endif
#define CONSTANT_DATA __constant
#define OVERLOAD FUNCTION __attribute__((overloadable))
#define TYPE_OF __typeof__
#define WITH_BOTH(a, b, value) ({ __auto_type _a = (a); __auto_type _b = (b); value; })
#endif

#define REAL_OVERLOADS(T) \
  OVERLOAD T c_real(T x) { return x; } \
  OVERLOAD T c_abs(T x) { return fabs(x); } \
  OVERLOAD T c_min(T x, T y) { return fmin(x, y); } \
  OVERLOAD T c_max(T x, T y) { return fmax(x, y); }
#define INTEGER_OVERLOADS(T) \
  OVERLOAD widest_real c_real(T x) { return x; } \
  OVERLOAD T c_abs(T x) { return x > 0 ? x : -x; } \
  OVERLOAD T c_min(T x, T y) { return y < x ? y : x; } \
  OVERLOAD T c_max(T x, T y) { return x < y ? y : x; }
REAL_OVERLOADS(float)
#ifdef HAS_DOUBLE
REAL_OVERLOADS(double)
typedef double widest_real;
#else
typedef float widest_real;
#endif
INTEGER_OVERLOADS(int)
INTEGER_OVERLOADS(unsigned)
INTEGER_OVERLOADS(long)
INTEGER_OVERLOADS(unsigned long)
#ifdef __CUDACC_RTC__
INTEGER_OVERLOADS(i64)
INTEGER_OVERLOADS(u64)
#endif

// Calls of `f`: on the arguments' common type, on the real type for that, and on float.
#define CALL_AS(T, f) f((T)_a, (T)_b)
#define COMMON_1(f, x) c_##f(x)
#define COMMON_2(f, x, y) WITH_BOTH(x, y, CALL_AS(TYPE_OF(_a + _b), c_##f))
#define REAL_1(f, x) f(c_real(x))
#define REAL_2(f, x, y) WITH_BOTH(x, y, CALL_AS(TYPE_OF(c_real(_a + _b)), f))
#define FLOAT_1(f, x) f((float)(x))
#define FLOAT_2(f, x, y) f((float)(x), (float)(y))
#define FLOAT_3(f, x, y, z) f((float)(x), (float)(y), (float)(z))

FUNCTION i64 held_within(i64 size, i64 index) { return c_max(c_min(index, size - 1), (i64)0); }
