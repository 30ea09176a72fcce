// SLEEF's routines as functions of Highway's vectors, where HETRA_SLEEF_F32 is defined.

#if defined(HETRA_SLEEF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_SLEEF_INL
#undef HETRA_SLEEF_INL
#else
#define HETRA_SLEEF_INL
#endif

#include <hwy/highway.h>

// SLEEF's names hold the lane count, the accuracy and the instruction set. These are its
// deterministic routines: the others choose a method by all lanes together, so a result would
// depend on its neighbours.
#undef HETRA_SLEEF_F32
#undef HETRA_SLEEF_F64
#if HWY_TARGET == HWY_AVX3
#define HETRA_SLEEF_F32(name, accuracy) Sleef_finz_##name##f16_##accuracy##avx512f
#define HETRA_SLEEF_F64(name, accuracy) Sleef_finz_##name##d8_##accuracy##avx512f
#elif HWY_TARGET == HWY_AVX2
#define HETRA_SLEEF_F32(name, accuracy) Sleef_finz_##name##f8_##accuracy##avx2
#define HETRA_SLEEF_F64(name, accuracy) Sleef_finz_##name##d4_##accuracy##avx2
#elif HWY_TARGET == HWY_SSE4
#define HETRA_SLEEF_F32(name, accuracy) Sleef_cinz_##name##f4_##accuracy##sse4
#define HETRA_SLEEF_F64(name, accuracy) Sleef_cinz_##name##d2_##accuracy##sse4
#elif HWY_ARCH_ARM_A64 && !HWY_HAVE_SCALABLE && HWY_TARGET < HWY_EMU128
#define HETRA_SLEEF_F32(name, accuracy) Sleef_finz_##name##f4_##accuracy##advsimd
#define HETRA_SLEEF_F64(name, accuracy) Sleef_finz_##name##d2_##accuracy##advsimd
#endif

// X(name, arity, accuracy), first for the routines that stand for the op of their name.
// clang-format off
#define HETRA_SLEEF_OPS(X)                                                                   \
  X(exp, 1, u10) X(exp2, 1, u10) X(expm1, 1, u10) X(pow, 2, u10) X(cbrt, 1, u10)             \
  X(log, 1, u10) X(log2, 1, u10) X(log10, 1, u10) X(log1p, 1, u10)                           \
  X(sin, 1, u10) X(cos, 1, u10) X(tan, 1, u10)                                               \
  X(asin, 1, u10) X(acos, 1, u10) X(atan, 1, u10) X(atan2, 2, u10)                           \
  X(sinh, 1, u10) X(cosh, 1, u10) X(tanh, 1, u10)                                            \
  X(asinh, 1, u10) X(acosh, 1, u10) X(atanh, 1, u10) X(erf, 1, u10) X(erfc, 1, u15)
#define HETRA_SLEEF_ROUTINES(X) HETRA_SLEEF_OPS(X) X(tgamma, 1, u10) X(lgamma, 1, u10)
// clang-format on

#ifdef HETRA_SLEEF_F32
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::sleef {

using Floats = hwy::HWY_NAMESPACE::Vec<hwy::HWY_NAMESPACE::ScalableTag<float>>;
using Doubles = hwy::HWY_NAMESPACE::Vec<hwy::HWY_NAMESPACE::ScalableTag<double>>;

// sleef.h declares only the routines of the instruction sets that the compiler's flags allow.
#define HETRA_DECLARE_1(name, routine, Vector)                     \
  extern "C" decltype(Vector::raw) routine(decltype(Vector::raw)); \
  HWY_INLINE Vector name(Vector x) { return Vector{routine(x.raw)}; }
#define HETRA_DECLARE_2(name, routine, Vector)                                            \
  extern "C" decltype(Vector::raw) routine(decltype(Vector::raw), decltype(Vector::raw)); \
  HWY_INLINE Vector name(Vector a, Vector b) { return Vector{routine(a.raw, b.raw)}; }
#define HETRA_DECLARE(name, arity, accuracy)                           \
  HETRA_DECLARE_##arity(name, HETRA_SLEEF_F32(name, accuracy), Floats) \
      HETRA_DECLARE_##arity(name, HETRA_SLEEF_F64(name, accuracy), Doubles)
HETRA_SLEEF_ROUTINES(HETRA_DECLARE)
#undef HETRA_DECLARE
#undef HETRA_DECLARE_1
#undef HETRA_DECLARE_2

}  // namespace hetra::engine::host::HWY_NAMESPACE::sleef
HWY_AFTER_NAMESPACE();
#endif

#endif
