// Vector loops for the bodies that call the maths library, which a compiler cannot vectorise.

#if defined(HETRA_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_VECTOR_MATH_INL
#undef HETRA_VECTOR_MATH_INL
#else
#define HETRA_VECTOR_MATH_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/lanes-inl.hpp"
#include "engine/host/loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {

#ifdef HETRA_SLEEF_F32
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

/// Computes one vector by a routine of SLEEF's.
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

/// Computes one vector by a body for `Lanes<T>`.
template <auto Body, class T>
HWY_NOINLINE HWY_FLATTEN void call_body(T* output, const T* a, const T* b) {
  const hn::ScalableTag<T> d;
  if constexpr (kIsUnary<Body, T>) {
    hn::StoreU(Body(hn::LoadU(d, a)).vector, d, output);
  } else {
    hn::StoreU(Body(hn::LoadU(d, a), hn::LoadU(d, b)).vector, d, output);
  }
}

/// The last elements go through the same routine, so no result depends on where it lies.
template <class T, int Arity, void (*Compute)(T*, const T*, const T*)>
void vector_loop(void* output, const void* a, const void* b, const void*, std::size_t count) {
  constexpr std::size_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  auto* result = static_cast<T*>(output);
  const auto* first = static_cast<const T*>(a);
  const auto* second = static_cast<const T*>(Arity == 1 ? a : b);
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    Compute(result + i, first + i, second + i);
  }
  if (i == count) return;
  T padded[2][kLanes] = {};
  const std::size_t bytes = (count - i) * sizeof(T);
  std::memcpy(padded[0], first + i, bytes);
  std::memcpy(padded[1], second + i, bytes);
  Compute(padded[0], padded[0], padded[1]);
  std::memcpy(result + i, padded[0], bytes);
}

// The ops whose bodies can take lanes, with their arities.
// clang-format off
#define HETRA_LANE_OPS(X)                                                                    \
  X(erfcx, 1) X(erfinv, 1) X(erfcinv, 1) X(ndtr, 1) X(gamma, 1) X(gammaln, 1) X(digamma, 1)  \
  X(beta, 2) X(betaln, 2) X(gammainc, 2) X(gammaincc, 2)                                     \
  X(j0, 1) X(j1, 1) X(y0, 1) X(y1, 1) X(i0e, 1) X(i1e, 1) X(k0e, 1) X(k1e, 1)
// clang-format on

inline void use_vector_math(OpLoops& loops) {
  const auto set = [&](Op op, Loop for_floats, Loop for_doubles) {
    loops.apply[static_cast<std::size_t>(op)][index_of(DType::float32)] = for_floats;
    loops.apply[static_cast<std::size_t>(op)][index_of(DType::float64)] = for_doubles;
  };
#define HETRA_BY_ROUTINE(name, arity, accuracy)                                            \
  set(Op::name,                                                                            \
      vector_loop<float, arity,                                                            \
                  call_routine<sleef::HETRA_SLEEF_F32(name, accuracy), op_##name<float>>>, \
      vector_loop<double, arity,                                                           \
                  call_routine<sleef::HETRA_SLEEF_F64(name, accuracy), op_##name<double>>>);
#define HETRA_BY_BODY(name, arity)                                             \
  set(Op::name, vector_loop<float, arity, call_body<op_##name<Lanes<float>>>>, \
      vector_loop<double, arity, call_body<op_##name<Lanes<double>>>>);
  HETRA_SLEEF_OPS(HETRA_BY_ROUTINE)
  HETRA_LANE_OPS(HETRA_BY_BODY)
#undef HETRA_BY_ROUTINE
#undef HETRA_BY_BODY
}
#else
inline void use_vector_math(OpLoops&) {}
#endif

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
