// Trigonometric functions of packs and their inverses, each within one ULP.

#if defined(HETRA_TRIGONOMETRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_TRIGONOMETRY_INL
#undef HETRA_TRIGONOMETRY_INL
#else
#define HETRA_TRIGONOMETRY_INL
#endif

#include "engine/host/compensated-inl.hpp"

#ifdef HETRA_HAS_PACKS
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::packs {

/// Up to this size, three parts of pi / 2 reduce an angle.
template <class T>
constexpr T kAngleLimit = by_type<T>(0x1p17, 0x1p40);

/// `angle - quarters * pi / 2`. The first step is exact where `angle` is at least half of the rest.
template <class T>
HWY_INLINE Sum<T> less_quarters(Pack<T> angle, Pack<T> quarters) {
  constexpr series::Constant<T> kQuarter = series::kHalfPi<T>;
  Sum<T> second = exact_product(quarters, -kQuarter.low);
  return plus_small(ordered_sum(fnma(quarters, kQuarter.high, angle), second.high),
                    fnma(quarters, kQuarter.lowest, second.low));
}

/// The sine of `r + low`. `tail` has the terms from the fifth power on, and `cosine` is rough.
template <class T, std::size_t kCount>
HWY_INLINE Sum<T> sine_near_zero(Pack<T> r, Pack<T> low, Pack<T> cosine,
                                 const std::array<T, kCount>& tail) {
  // The cubic term is too large to be rounded like the higher ones.
  constexpr T kSixth = series::kThird<T>.high / 2;
  Sum<T> square = exact_product(r, r);
  Sum<T> cube = square * r;
  Sum<T> cubic = ordered_fma(cube.high, -kSixth, r);
  Pack<T> higher = fma(square.high, polynomial(square.high, tail), -series::kThird<T>.low / 2);
  Pack<T> slope = fms(square.high, 1.0 / 130, kSixth);
  return {cubic.high, fma(cube.high, higher, fma(cube.low, slope, fma(low, cosine, cubic.low)))};
}

/// Of an angle up to a quarter turn, with the sign changed if `half_turns + kRounder` is odd.
template <class T>
HWY_INLINE Pack<T> sine_after(Pack<T> offset_half_turns, Sum<T> rest) {
  static constexpr auto kTail = series::fit<T, by_type<T>(4, 8)>(series::sin_or_cos<5>, 0, 2.52L);
  Pack<T> z = rest.high * rest.high;
  Pack<T> cosine = fma(z, fms(z, 0.0372, 0.4966), 1);
  return rounded(sine_near_zero(rest.high, rest.low, cosine, kTail)) ^
         bit_cast<T>(shift_left<8 * sizeof(T) - 1>(bits_of(offset_half_turns)));
}

template <class T>
HWY_INLINE Partial<T> sin(Pack<T> x) {
  Pack<T> offset_k = fma(abs(x), 0.5 / series::kHalfPi<T>.high, kRounder<T>);
  Sum<T> rest = less_quarters(abs(x), fms(offset_k, 2, 2 * kRounder<T>));
  return {sine_after(offset_k, rest) ^ sign_of(x), abs(x) < kAngleLimit<T>};
}

template <class T>
HWY_INLINE Partial<T> cos(Pack<T> x) {
  Pack<T> offset_k = fma(abs(x), 0.5 / series::kHalfPi<T>.high, 0.5) + kRounder<T>;
  Pack<T> quarters = fms(offset_k - kRounder<T>, 2, 1);
  // The low bits of a small angle do not survive the first step.
  constexpr T kQuarter = series::kHalfPi<T>.high;
  Pack<T> lost = abs(x) - fma(quarters, kQuarter, fnma(quarters, kQuarter, abs(x)));
  return {sine_after(offset_k, plus_small(less_quarters(abs(x), quarters), lost)),
          abs(x) < kAngleLimit<T>};
}

/// The sine and cosine of what is left of an angle, once some quarter turns are taken off.
template <class T>
struct Rotation {
  /// In the low bits.
  Bits<T> quarters;
  Sum<T> sine;
  Sum<T> cosine;
};

template <class T>
HWY_INLINE Rotation<T> rotation_by(Pack<T> angle) {
  static constexpr auto kSine = series::fit<T, by_type<T>(3, 6)>(series::sin_or_cos<5>, 0, 0.63L);
  static constexpr auto kCosine = series::fit<T, by_type<T>(3, 6)>(series::sin_or_cos<4>, 0, 0.63L);
  Pack<T> offset_k = fma(angle, 1 / series::kHalfPi<T>.high, kRounder<T>);
  auto [r, low] = less_quarters(angle, offset_k - kRounder<T>);
  auto [z, z_low] = exact_product(r, r);
  Sum<T> parabola = ordered_fma(z, -0.5, 1);
  Pack<T> cosine_low =
      fma(z * z, polynomial(z, kCosine), fnma(r, low, fnma(z_low, 0.5, parabola.low)));
  return {
      bits_of(offset_k), sine_near_zero(r, low, parabola.high, kSine), {parabola.high, cosine_low}};
}

template <class T>
HWY_INLINE Mask<T> is_odd(Bits<T> quarters) {
  return bit_cast<T>(shift_left<kFractionBits<T>>(quarters & 1)) > 0;
}

/// The sine of the whole angle, plus `more` quarter turns.
template <class T>
HWY_INLINE Pack<T> sine_of(const Rotation<T>& rotation, int more = 0) {
  Bits<T> quarters = rotation.quarters + more;
  return select(is_odd<T>(quarters), rounded(rotation.cosine), rounded(rotation.sine)) ^
         sign_of(bit_cast<T>(shift_left<8 * sizeof(T) - 2>(quarters)));
}

template <class T>
HWY_INLINE Partial<T> tan(Pack<T> x) {
  auto [quarters, sine, cosine] = rotation_by(abs(x));
  Mask<T> swapped = is_odd<T>(quarters);
  Pack<T> ratio = rounded(normalised(select(swapped, cosine, sine)) /
                          normalised(select(swapped, sine, cosine)));
  return {ratio ^ or_zero(swapped, -0.0) ^ sign_of(x), abs(x) < kAngleLimit<T>};
}

/// `quarters * pi / 2 + angle`, where the first term is exact and the larger, or zero.
template <class T>
HWY_INLINE Pack<T> add_quarters(Pack<T> quarters, Sum<T> angle) {
  return rounded(
      ordered_sum(Sum<T>{series::kHalfPi<T>.high, series::kHalfPi<T>.low} * quarters, angle));
}

template <class T>
HWY_INLINE Partial<T> atan2(Pack<T> y, Pack<T> x) {
  static constexpr auto kTail = series::fit<T, by_type<T>(6, 12)>(series::atan, 0, 0.1716L);
  Mask<T> is_steep = abs(y) > abs(x);
  Pack<T> lesser = select(is_steep, abs(x), abs(y));
  Pack<T> greater = select(is_steep, abs(y), abs(x));
  // Beyond a sixteenth of a turn, the angle is measured from the diagonal.
  Mask<T> is_diagonal = lesser > greater * 0.4142;
  Sum<T> t = ordered_sum(or_zero(is_diagonal, -greater), lesser) /
             ordered_sum(greater, or_zero(is_diagonal, lesser));
  Pack<T> z = t.high * t.high;
  Pack<T> low = fma(z, fms(t.high, polynomial(z, kTail), t.low), t.low);

  Pack<T> mirror = or_zero(is_steep, -0.0) ^ sign_of(x);
  Pack<T> axis = select(is_steep, 1, 1 - copysign(Pack<T>(1), x));
  Pack<T> angle = add_quarters(axis + (or_zero(is_diagonal, 0.5) ^ mirror),
                               Sum<T>{t.high ^ mirror, low ^ mirror});
  return {angle ^ sign_of(y),
          is_within(greater, kLargeRoot<T>) & ((lesser > 1 / kLargeRoot<T>) | (lesser == 0))};
}

template <class T>
HWY_INLINE Partial<T> atan(Pack<T> x) {
  return atan2(x, Pack<T>(1));
}

/// `asin(size)` up to a half. Beyond, `acos(size)`, from the sine of half of that angle.
template <class T>
HWY_INLINE Sum<T> lesser_arc(Pack<T> size, Mask<T> is_beyond) {
  static constexpr auto kTail = series::fit<T, by_type<T>(6, 13)>(series::asin, 0, 0.25L);
  Pack<T> z = select(is_beyond, fnma(size, 0.5, 0.5), size * size);
  Sum<T> root = sqrt(Sum<T>{z * 4, 0});
  Pack<T> high = select(is_beyond, root.high, size);
  Pack<T> excess = z * polynomial(z, kTail);
  Pack<T> low = or_zero(is_beyond, root.low);
  return {high, fma(high, excess, fma(low, excess, low))};
}

template <class T>
HWY_INLINE Partial<T> asin(Pack<T> x) {
  Mask<T> is_beyond = abs(x) > 0.5;
  Sum<T> arc = lesser_arc(abs(x), is_beyond);
  Pack<T> mirror = or_zero(is_beyond, -0.0);
  return {
      add_quarters(or_zero(is_beyond, 1), Sum<T>{arc.high ^ mirror, arc.low ^ mirror}) ^ sign_of(x),
      everywhere<T>()};
}

template <class T>
HWY_INLINE Partial<T> acos(Pack<T> x) {
  Mask<T> is_beyond = abs(x) > 0.5;
  Sum<T> arc = lesser_arc(abs(x), is_beyond);
  Pack<T> mirror = or_zero(!is_beyond, -0.0) ^ sign_of(x);
  return {add_quarters(select(is_beyond, or_zero(x < 0, 2), 1),
                       Sum<T>{arc.high ^ mirror, arc.low ^ mirror}),
          everywhere<T>()};
}

}  // namespace hetra::engine::host::HWY_NAMESPACE::packs
HWY_AFTER_NAMESPACE();
#endif

#endif
