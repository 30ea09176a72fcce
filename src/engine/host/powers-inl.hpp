// Powers and roots of packs, each within one ULP.

#if defined(HETRA_POWERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_POWERS_INL
#undef HETRA_POWERS_INL
#else
#define HETRA_POWERS_INL
#endif

#include <bit>
#include <cmath>

#include "engine/host/exponentials-inl.hpp"

#ifdef HETRA_HAS_PACKS
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::packs {

template <class T>
HWY_INLINE Partial<T> hypot(Pack<T> x, Pack<T> y) {
  Sum<T> second = exact_product(y, y);
  Sum<T> square = plus_small(exact_product(x, x) + second.high, second.low);
  Pack<T> bound = abs(x) + abs(y);
  return {rounded(sqrt(square)), is_within(bound, kLargeRoot<T>) | (bound == 0)};
}

template <class T>
HWY_INLINE Partial<T> cbrt(Pack<T> x) {
  static constexpr auto kGuess = series::fit<T, 6>(series::inverse_cbrt, -0.293L, 0.415L);
  // 2 ** (-j / 3) for j of -1, 0 and 1.
  static constexpr std::array<T, 3> kOctave{1, T(-0.23311026195538671), T(0.02681078793948645)};
  Binade<T> binade = binade_of(abs(x));
  Pack<T> offset_third = fma(binade.k, series::kThird<T>.high, kRounder<T>);
  Pack<T> j = fnma(offset_third - kRounder<T>, 3, binade.k);
  Pack<T> cube = (binade.f + 1) * power_of_two(j + kRounder<T>);
  // Newton's method on the reciprocal root needs no division.
  Pack<T> inverse = polynomial(binade.f, kGuess) * polynomial(j, kOctave);
  if constexpr (sizeof(T) == 8) {
    inverse =
        fma(inverse * series::kThird<T>.high, fnma(inverse * inverse, inverse * cube, 1), inverse);
  }
  Pack<T> slope = inverse * inverse;
  Pack<T> root = cube * slope;
  Sum<T> square = exact_product(root, root);
  Pack<T> residual = fnma(square.low, root, fnma(square.high, root, cube));
  Pack<T> size = fma(residual, slope * series::kThird<T>.high, root) * power_of_two(offset_third);
  return {select(x == 0, x, size ^ sign_of(x)), is_positive_normal(abs(x)) | (x == 0)};
}

/// `exp(y * log(x))`. The logarithm needs the more bits, the larger `y` is.
template <class T>
HWY_INLINE Partial<T> any_power(Pack<T> x, Pack<T> y) {
  static constexpr auto kTail =
      series::fit<T, by_type<T>(4, 8)>(series::twice_atanh<5>, 0, kLargestAtanhSquare);
  Binade<T> binade = binade_of(abs(x));
  auto [s, twice_error] = atanh_argument(binade.f);
  Sum<T> square = exact_product(s, s);
  Sum<T> cubic = square * (s + s) * series::kThird<T>;
  Pack<T> z = square.high;
  Pack<T> fifth = z * z * s;
  Pack<T> small = fma(twice_error, fma(z, z, z), twice_error) + cubic.low;
  Sum<T> near = ordered_sum(s + s, cubic.high);
  Sum<T> product = normalised(add_octaves(binade.k, near.high,
                                          fma(fifth, polynomial(z, kTail), near.low + small))) *
                   y;
  Exponent<T> exponent = reduce_exponent(product.high);
  exponent.rest = plus_small(exponent.rest, product.low);
  Pack<T> size = rounded(add_excess(Pack<T>(1), Exponent<T>{1, exponent.rest})) * exponent.scale;

  Mask<T> is_accurate = (abs(product.high) < kExpLimit<T>)&(abs(y * fifth) < 0.01);
  if (all(is_positive_normal(x))) [[likely]] {
    return {size, is_accurate};
  }
  Mask<T> is_whole = rint(y) == y;
  Mask<T> is_even = rint(y * 0.5) * 2 == y;
  Mask<T> vanishes = (x == 0) & (y > 0);
  return {or_zero(!vanishes, size) ^ or_zero(is_whole & !is_even, sign_of(x)),
          vanishes | (is_accurate & is_positive_normal(abs(x)) & (is_whole | (x > 0)))};
}

/// The whole and half exponents up to this size are computed by multiplying.
constexpr int kLargestSmallPower = 16;

/// `x ** (halves / 2)` by squaring.
template <class T>
HWY_INLINE Partial<T> multiplied(Pack<T> x, int halves) {
  auto count = static_cast<unsigned>(std::abs(halves));
  const bool is_half = count % 2 == 1;
  if (is_half) x = x + 0;  // The root of -0 has no sign.
  Sum<T> power{x, 0};
  for (unsigned bit = std::bit_floor(count) / 2; bit > 1; bit /= 2) {
    Sum<T> square = exact_product(power.high, power.high);
    power = {square.high, fma(power.high + power.high, power.low, square.low)};
    if ((count & bit) != 0) power = power * x;
  }
  if (is_half) {
    Sum<T> root = sqrt(Sum<T>{x, 0});
    power = count == 1 ? root : power * root;
  }
  Mask<T> in_range = is_within(abs(power.high), count == 1 ? kLargeRoot<T> : kLarge<T>);
  if (halves < 0) return {rounded(Sum<T>{1, 0} / power), in_range};
  return {copysign(rounded(power), power.high), in_range | (x == 0)};
}

template <class T>
HWY_INLINE Mask<T> is_small_exponent(Pack<T> y) {
  return (rint(y + y) == y + y) & (abs(y) < kLargestSmallPower + 0.25);
}

template <class T>
HWY_INLINE Partial<T> cubed(Pack<T> x) {
  Sum<T> square = exact_product(x, x);
  Pack<T> high = square.high * x;
  // Subtracting the excess keeps the sign of a zero.
  return {high - fnma(square.low, x, fnma(square.high, x, high)),
          is_within(abs(high), kLarge<T>) | (x == 0)};
}

template <class T>
HWY_INLINE Partial<T> inverse_square(Pack<T> x) {
  Sum<T> square = exact_product(x, x);
  Pack<T> inverse = 1 / square.high;
  return {fma(inverse, fnma(inverse, square.low, fnma(inverse, square.high, 1)), inverse),
          is_within(square.high, kLarge<T>)};
}

/// The commonest exponents get straight code.
template <class T>
HWY_INLINE Partial<T> small_power(Pack<T> x, T y) {
  if (y == 3) return cubed(x);
  if (y == T{0.5}) return {sqrt(x) + 0, x >= 0};
  if (y == -2) return inverse_square(x);
  if (y == 4) return multiplied(x, 8);
  if (y == -1) return {1 / x, everywhere<T>()};
  if (y == 2) return {x * x, everywhere<T>()};
  if (y == 0) return {1, everywhere<T>()};
  return multiplied(x, static_cast<int>(2 * y));
}

/// Each lane's method follows from its own exponent, so no result depends on its neighbours.
template <class T>
HWY_NOINLINE void redo_small_powers(const Pack<T>& x, const Pack<T>& y, std::uint32_t lanes,
                                    Partial<T>& result) {
  T exponents[Pack<T>::kSize];
  store(y, exponents);
  while (lanes != 0) {
    const T exponent = exponents[std::countr_zero(lanes)];
    Mask<T> same = y == exponent;
    Partial<T> part = small_power(x, exponent);
    result = {select(same, part.value, result.value),
              (same & part.ordinary) | ((!same) & result.ordinary)};
    lanes &= ~lanes_of(same);
  }
}

template <class T>
HWY_INLINE Partial<T> pow(Pack<T> x, Pack<T> y) {
  const T first = hn::GetLane(y.a);
  if (all(y == first) && all(is_small_exponent(y))) return small_power(x, first);
  Mask<T> is_small = is_small_exponent(y);
  Partial<T> general = any_power(x, y);
  if (all(!is_small)) return general;
  Partial<T> result = general;
  redo_small_powers(Pack<T>(x), Pack<T>(y), lanes_of(is_small), result);
  return result;
}

}  // namespace hetra::engine::host::HWY_NAMESPACE::packs
HWY_AFTER_NAMESPACE();
#endif

#endif
