// The error function and the normal distribution, of packs.

#if defined(HETRA_ERF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_ERF_INL
#undef HETRA_ERF_INL
#else
#define HETRA_ERF_INL
#endif

#include "engine/host/bodies-inl.hpp"
#include "engine/host/exponentials-inl.hpp"

#ifdef HETRA_HAS_PACKS
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {

// These let packs share the bodies' tables of coefficients.
template <class T>
struct BodyTypes<packs::Pack<T>> {
  using Element = T;
  using Mask = packs::Mask<T>;
};

/// For an odd count. The even and the odd powers are two chains, each half as long.
template <class T>
HWY_INLINE packs::Pack<T> split_horner(packs::Pack<T> x, const T* c, int count) {
  packs::Pack<T> square = x * x;
  packs::Pack<T> even = c[0];
  packs::Pack<T> odd = c[1];
#pragma GCC unroll 16
  for (int i = 2; i + 1 < count; i += 2) {
    even = fma(even, square, c[i]);
    odd = fma(odd, square, c[i + 1]);
  }
  return fma(fma(even, x, odd), x, c[count - 1]);
}

template <>
HWY_INLINE packs::Pack<float> horner<packs::Pack<float>>(packs::Pack<float> x, const float* c,
                                                         int count) {
  return split_horner(x, c, count);
}
template <>
HWY_INLINE packs::Pack<double> horner<packs::Pack<double>>(packs::Pack<double> x, const double* c,
                                                           int count) {
  return split_horner(x, c, count);
}

namespace packs {

/// `erfc(x)` for a positive `x`, given `-x * x` exactly.
template <class T>
HWY_INLINE HWY_FLATTEN Pack<T> upper_tail(Pack<T> x, Sum<T> power) {
  Exponent<T> exponent = reduce_exponent(power.high);
  exponent.rest = plus_small(exponent.rest, power.low);
  return exp_of(exponent) / fma(x, erfcx_fit<Pack<T>>(3 / (x + 3)), 1);
}

template <class T>
HWY_INLINE Partial<T> erf(Pack<T> x) {
  static constexpr auto kTail = series::fit<T, by_type<T>(6, 11)>(series::erf, 0, 1.1L);
  constexpr series::Constant<T> kSlope = series::kErfSlope<T>;
  Pack<T> size = min(abs(x), 6);
  Mask<T> is_near = size < 1.045;
  Sum<T> square = exact_product(size, size);
  Sum<T> parabola = ordered_fma(square.high, -series::kThird<T>.high, 1);
  Pack<T> higher = fms(square.high, polynomial(square.high, kTail), series::kThird<T>.low);
  Sum<T> ratio =
      plus_small(parabola, fma(square.high, higher, square.low * fms(square.high, 0.13, 0.33)));
  Pack<T> value = rounded(normalised(ratio) * (Sum<T>{kSlope.high, kSlope.low} * size));
  if (!all(is_near))
    value = select(is_near, value, 1 - upper_tail(size, {-square.high, -square.low}));
  return {value ^ sign_of(x), (abs(x) > 1 / kLarge<T>) | (x == 0)};
}

template <class T>
HWY_INLINE Partial<T> ndtr(Pack<T> x) {
  Sum<T> power = exact_product(x * -0.5, x);
  Pack<T> tail = upper_tail(abs(x) * (std::numbers::sqrt2 / 2), power) * 0.5;
  return {select(x > 0, 1 - tail, tail), power.high > 8 - kExpLimit<T>};
}

}  // namespace packs

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
