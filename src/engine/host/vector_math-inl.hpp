// SLEEF's vector routines, which take the place of scalar bodies that a compiler cannot vectorise.

#if defined(HETRA_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_VECTOR_MATH_INL
#undef HETRA_VECTOR_MATH_INL
#else
#define HETRA_VECTOR_MATH_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/loops.hpp"

// SLEEF's names hold the lane count and the instruction set. These are its deterministic routines:
// the others choose a method by all lanes together, so a result would depend on its neighbours.
#undef HETRA_SLEEF_F32
#undef HETRA_SLEEF_F64
#if HWY_TARGET == HWY_AVX3
#define HETRA_SLEEF_F32(name) Sleef_finz_##name##f16_u10avx512f
#define HETRA_SLEEF_F64(name) Sleef_finz_##name##d8_u10avx512f
#elif HWY_TARGET == HWY_AVX2
#define HETRA_SLEEF_F32(name) Sleef_finz_##name##f8_u10avx2
#define HETRA_SLEEF_F64(name) Sleef_finz_##name##d4_u10avx2
#elif HWY_TARGET == HWY_SSE4
#define HETRA_SLEEF_F32(name) Sleef_cinz_##name##f4_u10sse4
#define HETRA_SLEEF_F64(name) Sleef_cinz_##name##d2_u10sse4
#elif HWY_ARCH_ARM_A64 && !HWY_HAVE_SCALABLE && HWY_TARGET < HWY_EMU128
#define HETRA_SLEEF_F32(name) Sleef_finz_##name##f4_u10advsimd
#define HETRA_SLEEF_F64(name) Sleef_finz_##name##d2_u10advsimd
#endif

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {

#ifdef HETRA_SLEEF_F32
using Floats = decltype(hn::Vec<hn::ScalableTag<float>>::raw);
using Doubles = decltype(hn::Vec<hn::ScalableTag<double>>::raw);

// sleef.h declares only the routines of the instruction sets that the compiler's flags allow.
#undef HETRA_SLEEF_OPS
// clang-format off
#define HETRA_SLEEF_OPS(X)                                                             \
  X(exp, 1) X(exp2, 1) X(expm1, 1) X(log, 1) X(log2, 1) X(log10, 1) X(log1p, 1)        \
  X(sin, 1) X(cos, 1) X(tan, 1) X(asin, 1) X(acos, 1) X(atan, 1) X(atan2, 2)           \
  X(sinh, 1) X(cosh, 1) X(tanh, 1) X(asinh, 1) X(acosh, 1) X(atanh, 1) X(cbrt, 1) X(pow, 2)
// clang-format on
#define HETRA_PARAMETERS_1(Vector) Vector
#define HETRA_PARAMETERS_2(Vector) Vector, Vector
#define HETRA_DECLARE(name, arity)                                           \
  extern "C" Floats HETRA_SLEEF_F32(name)(HETRA_PARAMETERS_##arity(Floats)); \
  extern "C" Doubles HETRA_SLEEF_F64(name)(HETRA_PARAMETERS_##arity(Doubles));
HETRA_SLEEF_OPS(HETRA_DECLARE)
#undef HETRA_DECLARE

template <auto Body, class T>
constexpr bool kIsUnary = std::is_invocable_v<decltype(Body), T>;

/// SLEEF gives infinity for some results just below the largest number, so those go to the body.
template <auto Body, class T>
HWY_NOINLINE void redo_overflows(T* results, const T* a, const T* b) {
  for (std::size_t i = 0; i < hn::Lanes(hn::ScalableTag<T>()); ++i) {
    if (!op_isinf<T>(results[i])) continue;
    if constexpr (kIsUnary<Body, T>) {
      results[i] = Body(a[i]);
    } else {
      results[i] = Body(a[i], b[i]);
    }
  }
}

template <auto Routine, auto Body, class T>
HWY_INLINE void call_routine(T* output, const T* a, const T* b) {
  const hn::ScalableTag<T> d;
  hn::Vec<decltype(d)> result;
  if constexpr (kIsUnary<Body, T>) {
    result.raw = Routine(hn::LoadU(d, a).raw);
  } else {
    result.raw = Routine(hn::LoadU(d, a).raw, hn::LoadU(d, b).raw);
  }
  if (!hn::AllFalse(d, hn::Eq(hn::Abs(result), hn::Set(d, highest<T>())))) [[unlikely]] {
    T lanes[hn::MaxLanes(d)];
    hn::StoreU(result, d, lanes);
    redo_overflows<Body>(lanes, a, b);
    result = hn::LoadU(d, lanes);
  }
  hn::StoreU(result, d, output);
}

/// The last elements go through the same routine, so no result depends on where it lies.
template <auto Routine, auto Body, class T>
void routine_loop(void* output, const void* a, const void* b, const void*, std::size_t count) {
  constexpr std::size_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  auto* result = static_cast<T*>(output);
  const auto* first = static_cast<const T*>(a);
  const auto* second = static_cast<const T*>(kIsUnary<Body, T> ? a : b);
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    call_routine<Routine, Body>(result + i, first + i, second + i);
  }
  if (i == count) return;
  T padded[2][kLanes] = {};
  const std::size_t bytes = (count - i) * sizeof(T);
  std::memcpy(padded[0], first + i, bytes);
  std::memcpy(padded[1], second + i, bytes);
  call_routine<Routine, Body>(padded[0], padded[0], padded[1]);
  std::memcpy(result + i, padded[0], bytes);
}

inline void use_vector_math(OpLoops& loops) {
#define HETRA_OVERRIDE(name, arity)                                           \
  loops.apply[static_cast<std::size_t>(Op::name)][index_of(DType::float32)] = \
      routine_loop<HETRA_SLEEF_F32(name), op_##name<float>, float>;           \
  loops.apply[static_cast<std::size_t>(Op::name)][index_of(DType::float64)] = \
      routine_loop<HETRA_SLEEF_F64(name), op_##name<double>, double>;
  HETRA_SLEEF_OPS(HETRA_OVERRIDE)
#undef HETRA_OVERRIDE
}
#else
inline void use_vector_math(OpLoops&) {}
#endif

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
