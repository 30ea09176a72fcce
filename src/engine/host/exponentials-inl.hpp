// Exponentials, logarithms and hyperbolic functions of packs, each within one ULP.

#if defined(HETRA_EXPONENTIALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_EXPONENTIALS_INL
#undef HETRA_EXPONENTIALS_INL
#else
#define HETRA_EXPONENTIALS_INL
#endif

#include <numbers>

#include "engine/host/compensated-inl.hpp"

#ifdef HETRA_HAS_PACKS
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::packs {

/// Up to this size, `exp` and its reciprocal are normal numbers.
template <class T>
constexpr T kExpLimit = by_type<T>(86, 707);
/// Below this size, an odd function that starts with x rounds to x.
template <class T>
constexpr T kLinearLimit = by_type<T>(0x1p-13, 0x1p-28);

/// The exponent `log(scale) + rest`, where `scale` is a power of two and `|rest| <= log(2) / 2`.
template <class T>
struct Exponent {
  Pack<T> scale;
  Sum<T> rest;
};

template <class T>
HWY_INLINE Exponent<T> reduce_exponent(Pack<T> x) {
  Pack<T> offset_k = fma(x, series::kLog2E<T>.high, kRounder<T>);
  Pack<T> k = offset_k - kRounder<T>;
  return {power_of_two(offset_k), {fnma(k, series::kLn2<T>.high, x), k * -series::kLn2<T>.low}};
}

template <class T>
HWY_INLINE Pack<T> exp_of(Exponent<T> x) {
  static constexpr auto kTail = series::fit<T, by_type<T>(5, 11)>(series::exp<2>, -0.347L, 0.347L);
  Pack<T> r = rounded(x.rest);
  Sum<T> linear = ordered_sum(Pack<T>(1), x.rest.high);
  return (linear.high + fma(r * r, polynomial(r, kTail), linear.low + x.rest.low)) * x.scale;
}

/// `exp(rest) - 1`, to some bits more than `T` has.
template <class T>
HWY_INLINE Sum<T> excess_of(Exponent<T> x) {
  static constexpr auto kTail = series::fit<T, by_type<T>(5, 10)>(series::exp<3>, -0.347L, 0.347L);
  Pack<T> r = x.rest.high;
  Sum<T> quadratic = ordered_fma(r * 0.5, r, r);
  Sum<T> excess{quadratic.high, fma(r * r * r, polynomial(r, kTail), quadratic.low)};
  return plus_small(excess, fma(x.rest.low, rounded(excess), x.rest.low));
}

/// `start + scale * (exp(rest) - 1)`, where `start` is the larger term or zero.
template <class T>
HWY_INLINE Sum<T> add_excess(Pack<T> start, Exponent<T> x) {
  Sum<T> excess = excess_of(x);
  Sum<T> sum = ordered_fma(excess.high, x.scale, start);
  return {sum.high, fma(excess.low, x.scale, sum.low)};
}

template <class T>
HWY_INLINE Sum<T> precise_expm1(Pack<T> x) {
  Exponent<T> exponent = reduce_exponent(x);
  Sum<T> start = exact_sum(exponent.scale, -1);
  return plus_small(add_excess(start.high, exponent), start.low);
}

/// Masked scores and the tails of bell curves underflow, so that counts as ordinary.
template <class T>
HWY_INLINE Partial<T> with_underflow(Pack<T> power, Pack<T> x, T limit) {
  Mask<T> in_range = abs(x) < limit;
  if (all(in_range)) [[likely]] {
    return {power, in_range};
  }
  return {or_zero(in_range, power), in_range | (x < -limit * by_type<T>(1.22, 1.06))};
}

template <class T>
HWY_INLINE Partial<T> exp(Pack<T> x) {
  return with_underflow(exp_of(reduce_exponent(x)), x, kExpLimit<T>);
}

template <class T>
HWY_INLINE Partial<T> exp2(Pack<T> x) {
  Pack<T> offset_k = x + kRounder<T>;
  Sum<T> rest = Sum<T>{series::kLn2<T>.high, series::kLn2<T>.low} * (x - (offset_k - kRounder<T>));
  return with_underflow(exp_of<T>({power_of_two(offset_k), rest}), x,
                        kExpLimit<T> * series::kLog2E<T>.high);
}

template <class T>
HWY_INLINE Partial<T> expm1(Pack<T> x) {
  return {copysign(rounded(precise_expm1(select(x < -64, -64, x))), x), x < kExpLimit<T>};
}

template <class T>
HWY_INLINE Partial<T> sinh(Pack<T> x) {
  Sum<T> excess = normalised(precise_expm1(abs(x)));
  return {(rounded(ordered_sum(excess, excess / (excess + 1))) * 0.5) ^ sign_of(x),
          abs(x) < kExpLimit<T>};
}

template <class T>
HWY_INLINE Partial<T> cosh(Pack<T> x) {
  Exponent<T> exponent = reduce_exponent(abs(x));
  Sum<T> power = normalised(add_excess(exponent.scale, exponent));
  return {rounded(ordered_sum(power, Sum<T>{1, 0} / power)) * 0.5, abs(x) < kExpLimit<T>};
}

template <class T>
HWY_INLINE Partial<T> tanh(Pack<T> x) {
  Exponent<T> exponent = reduce_exponent(min(abs(x + x), 40));
  Sum<T> excess = normalised(add_excess(exponent.scale - 1, exponent));
  return {rounded(excess / (excess + 2)) ^ sign_of(x), abs(x) >= 0};
}

/// The number `2 ** k * (1 + f)`, where `1 + f` is from the root of a half to that of two.
template <class T>
struct Binade {
  Pack<T> k;
  Pack<T> f;
  Pack<T> inverse_scale;
};

/// Of a positive normal number. `inverse_scale` needs it to be below `kLarge`.
template <class T>
HWY_INLINE Binade<T> binade_of(Pack<T> x) {
  Bits<T> one = bits_of(Pack<T>(1));
  Bits<T> lifted = bits_of(x) + (one - bits_of(Pack<T>(std::numbers::sqrt2 / 2)));
  Bits<T> exponent = (lifted & bits_of(Pack<T>(std::numeric_limits<T>::infinity()))) - one;
  return {exponent_in<T>(lifted), bit_cast<T>(bits_of(x) - exponent) - 1,
          bit_cast<T>(one - exponent)};
}

/// `log(1 + f)` is `2 * atanh(s)`, for `s = f / (2 + f)`. This gives `s`, and twice its error.
template <class T>
HWY_INLINE Sum<T> atanh_argument(Pack<T> f) {
  Pack<T> s = f / (f + 2);
  Pack<T> residual = fnma(s, f, fnma(s, 2, f));
  return {s, fnma(residual, s, residual)};
}

constexpr long double kLargestAtanhSquare = 0.02945L;

/// `k * log(2) + high + low`, where `high` is at most `log(2) / 2`.
template <class T>
HWY_INLINE Sum<T> add_octaves(Pack<T> k, Pack<T> high, Pack<T> low) {
  // So short that its product with k is exact.
  constexpr T kShort = by_type<T>(0x1.62e4p-1, 0x1.62e42fefa38p-1);
  constexpr T kRest = series::kLn2<T>.high - kShort + series::kLn2<T>.low;
  return plus_small(ordered_sum(k * kShort, high), fma(k, kRest, low));
}

/// `k * log(2) + 2 * atanh(s)`, for what `atanh_argument` gives.
template <class T>
HWY_INLINE Sum<T> log_from(Pack<T> k, Sum<T> s) {
  static constexpr auto kTail =
      series::fit<T, by_type<T>(3, 7)>(series::twice_atanh<3>, 0, kLargestAtanhSquare);
  Pack<T> square = s.high * s.high;
  return add_octaves(k, s.high + s.high,
                     fma(square, fma(s.high, polynomial(square, kTail), s.low), s.low));
}

template <class T>
HWY_INLINE Sum<T> precise_log(Pack<T> x) {
  Binade<T> binade = binade_of(x);
  return log_from(binade.k, atanh_argument(binade.f));
}

/// Of a normalised number below `kLarge`.
template <class T>
HWY_INLINE Pack<T> log_of(Sum<T> x) {
  Binade<T> binade = binade_of(x.high);
  Sum<T> f = ordered_sum(binade.f, x.low * binade.inverse_scale);
  Sum<T> s = atanh_argument(f.high);
  Pack<T> slope = 1 - s.high;
  return rounded(log_from(binade.k, Sum<T>{s.high, fma(f.low, slope * slope, s.low)}));
}

/// Zeros are common among counts and probabilities, so they count as ordinary.
template <class T>
HWY_INLINE Partial<T> with_zeros(Pack<T> logarithm, Pack<T> x) {
  Mask<T> in_range = is_positive_normal(x);
  if (all(in_range)) [[likely]] {
    return {logarithm, in_range};
  }
  return {select(in_range, logarithm, -std::numeric_limits<T>::infinity()), in_range | (x == 0)};
}

template <class T>
HWY_INLINE Partial<T> log(Pack<T> x) {
  return with_zeros(rounded(precise_log(x)), x);
}

template <class T>
HWY_INLINE Partial<T> log2(Pack<T> x) {
  return with_zeros(rounded(precise_log(x) * series::kLog2E<T>), x);
}

template <class T>
HWY_INLINE Partial<T> log10(Pack<T> x) {
  return with_zeros(rounded(precise_log(x) * series::kLog10E<T>), x);
}

template <class T>
HWY_INLINE Partial<T> log1p(Pack<T> x) {
  return {copysign(log_of(exact_sum(x, 1)), x), (x > -1) & (x < kLarge<T>)};
}

template <class T>
HWY_INLINE Partial<T> logaddexp(Pack<T> x, Pack<T> y) {
  Partial<T> ratio = exp(-abs(x - y));
  return {max(x, y) + log_of(ordered_sum(Pack<T>(1), ratio.value)), ratio.ordinary};
}

/// An odd function that starts with x, from its value for the size of x.
template <class T>
HWY_INLINE Pack<T> odd(Pack<T> x, Pack<T> of_size) {
  return select(abs(x) < kLinearLimit<T>, x, of_size ^ sign_of(x));
}

template <class T>
HWY_INLINE Partial<T> asinh(Pack<T> x) {
  Sum<T> root = sqrt(exact_product(x, x) + 1);
  return {odd(x, log_of(plus_small(ordered_sum(root.high, abs(x)), root.low))),
          abs(x) < kLargeRoot<T>};
}

template <class T>
HWY_INLINE Partial<T> acosh(Pack<T> x) {
  Sum<T> root = sqrt(normalised(exact_product(x, x) + -1));
  return {log_of(plus_small(ordered_sum(x, root.high), root.low)), (x >= 1) & (x < kLargeRoot<T>)};
}

template <class T>
HWY_INLINE Partial<T> atanh(Pack<T> x) {
  Pack<T> one = 1;
  return {odd(x, log_of(ordered_sum(one, abs(x)) / ordered_sum(one, -abs(x))) * 0.5), abs(x) < 1};
}

}  // namespace hetra::engine::host::HWY_NAMESPACE::packs
HWY_AFTER_NAMESPACE();
#endif

#endif
