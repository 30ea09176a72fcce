// Remainders, exponents and neighbours of packs. All are exact.

#if defined(HETRA_REMAINDERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_REMAINDERS_INL
#undef HETRA_REMAINDERS_INL
#else
#define HETRA_REMAINDERS_INL
#endif

#include "engine/host/compensated-inl.hpp"

#ifdef HETRA_HAS_PACKS
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::packs {

/// The rounded quotient is the whole one or one too large, and the remainder of either is exact.
template <class T>
HWY_INLINE Partial<T> fmod(Pack<T> x, Pack<T> y) {
  Pack<T> quotient = floor(abs(x) / abs(y));
  Pack<T> rest = fnma(quotient, abs(y), abs(x));
  return {copysign(rest + or_zero(rest < 0, abs(y)), x), (quotient < kRounder<T>)&is_finite(y)};
}

template <class T>
HWY_INLINE Mask<T> signs_differ(Pack<T> rest, Pack<T> y) {
  return (rest ^ sign_of(y)) < 0;
}

template <class T>
HWY_INLINE Partial<T> remainder(Pack<T> x, Pack<T> y) {
  auto [rest, ordinary] = fmod(x, y);
  return {copysign(rest + or_zero(signs_differ(rest, y), y), y), ordinary};
}

/// Only where the scalar body's own roundings cannot change the whole number.
template <class T>
HWY_INLINE Partial<T> floor_divide(Pack<T> x, Pack<T> y) {
  Pack<T> quotient = floor(x / y);
  Mask<T> is_over = signs_differ(fnma(quotient, y, x), y);
  return {quotient - or_zero(is_over, 1), (abs(quotient) < kRounder<T> / 8) & is_finite(y)};
}

template <class T>
HWY_INLINE Partial<T> floored_quotient(Pack<T> x, Pack<T> y) {
  return floor_divide(x, y);
}

template <class T>
HWY_INLINE Partial<T> ldexp(Pack<T> x, Pack<T> power) {
  return {x * power_of_two(power + kRounder<T>),
          abs(power) < std::numeric_limits<T>::max_exponent - 1};
}

template <class T>
HWY_INLINE Partial<T> binary_exponent(Pack<T> x) {
  Mask<T> is_normal = is_positive_normal(abs(x));
  return {or_zero(is_normal, exponent_in<T>(bits_of(abs(x))) + 1), is_normal | (x == 0)};
}

template <class T>
HWY_INLINE Partial<T> nextafter(Pack<T> x, Pack<T> y) {
  Pack<T> neighbour =
      select((y > x) ^ (x < 0), bit_cast<T>(bits_of(x) + 1), bit_cast<T>(bits_of(x) - 1));
  return {select(x == y, y, neighbour), (abs(x) > 0) & (abs(y) >= 0)};
}

}  // namespace hetra::engine::host::HWY_NAMESPACE::packs
HWY_AFTER_NAMESPACE();
#endif

#endif
