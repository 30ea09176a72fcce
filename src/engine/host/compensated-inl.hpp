// Arithmetic on packs that keeps its rounding errors, for about twice the precision. See Joldes,
// Muller and Popescu, "Tight and Rigorous Error Bounds for Basic Building Blocks of Double-Word
// Arithmetic".

#if defined(HETRA_COMPENSATED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_COMPENSATED_INL
#undef HETRA_COMPENSATED_INL
#else
#define HETRA_COMPENSATED_INL
#endif

#include "engine/host/pack-inl.hpp"
#include "engine/host/series.hpp"

#ifdef HETRA_HAS_PACKS
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::packs {

/// The number `high + low`. It is normalised if `low` is within a few ULP of `high`.
template <class T>
struct Sum {
  Pack<T> high;
  Pack<T> low;
};

template <class T>
HWY_INLINE Pack<T> rounded(Sum<T> x) {
  return x.high + x.low;
}

/// Exact if `a` is zero or a multiple of the ULP of `b`, as it is when it is the larger.
template <class T>
HWY_INLINE Sum<T> ordered_sum(Pack<T> a, Like<T> b) {
  Pack<T> high = a + b;
  return {high, (a - high) + b};
}

template <class T>
HWY_INLINE Sum<T> exact_sum(Pack<T> a, Like<T> b) {
  Pack<T> high = a + b;
  Pack<T> from_b = high - a;
  return {high, (a - (high - from_b)) + (b - from_b)};
}

template <class T>
HWY_INLINE Sum<T> exact_product(Pack<T> a, Like<T> b) {
  Pack<T> high = a * b;
  return {high, fms(a, b, high)};
}

/// `a * b + c`, where that is so near to `c` that their difference is exact.
template <class T>
HWY_INLINE Sum<T> ordered_fma(Pack<T> a, Like<T> b, Like<T> c) {
  Pack<T> high = fma(a, b, c);
  return {high, fma(a, b, c - high)};
}

template <class T>
HWY_INLINE Sum<T> normalised(Sum<T> x) {
  return ordered_sum(x.high, x.low);
}

/// Adds a number that is as small as the low part.
template <class T>
HWY_INLINE Sum<T> plus_small(Sum<T> x, Like<T> small) {
  return {x.high, x.low + small};
}

template <class T>
HWY_INLINE Sum<T> operator+(Sum<T> x, Like<T> y) {
  return plus_small(exact_sum(x.high, y), x.low);
}

/// As for two packs, `a` is the larger.
template <class T>
HWY_INLINE Sum<T> ordered_sum(Sum<T> a, Sum<T> b) {
  return plus_small(ordered_sum(a.high, b.high), a.low + b.low);
}

template <class T>
HWY_INLINE Sum<T> operator*(Sum<T> x, Like<T> y) {
  Sum<T> product = exact_product(x.high, y);
  return {product.high, fma(x.low, y, product.low)};
}

/// `y` must be normalised, here and in a quotient.
template <class T>
HWY_INLINE Sum<T> operator*(Sum<T> x, Sum<T> y) {
  Sum<T> product = x * y.high;
  return {product.high, fma(x.high, y.low, product.low)};
}

template <class T>
HWY_INLINE Sum<T> operator/(Sum<T> x, Sum<T> y) {
  Pack<T> inverse = 1 / y.high;
  Pack<T> high = x.high * inverse;
  return {high, fnma(high, y.low, fnma(high, y.high, x.high) + x.low) * inverse};
}

template <class T>
HWY_INLINE Sum<T> operator*(Sum<T> x, series::Constant<T> y) {
  return x * Sum<T>{y.high, y.low};
}

/// Of a normalised number.
template <class T>
HWY_INLINE Sum<T> sqrt(Sum<T> x) {
  Pack<T> root = sqrt(x.high);
  return {root, (fnma(root, root, x.high) + x.low) / fma(root, 2, std::numeric_limits<T>::min())};
}

template <class T>
HWY_INLINE Sum<T> select(Mask<T> mask, Sum<T> if_true, Sum<T> if_false) {
  return {select(mask, if_true.high, if_false.high), select(mask, if_true.low, if_false.low)};
}

/// Horner's rule.
template <std::size_t kFrom = 0, class T, std::size_t kCount>
HWY_INLINE Pack<T> polynomial(Pack<T> x, const std::array<T, kCount>& coefficients) {
  if constexpr (kFrom + 1 == kCount) {
    return coefficients[kFrom];
  } else {
    return fma(polynomial<kFrom + 1>(x, coefficients), x, coefficients[kFrom]);
  }
}

/// Adding this to a number of up to half its size rounds it to a whole one, which is then in the
/// low bits of the sum.
template <class T>
constexpr T kRounder = T{3} * (std::uint64_t{1} << (kFractionBits<T> - 1));

/// 2 ** k, from `k + kRounder`. It must be a normal number.
template <class T>
HWY_INLINE Pack<T> power_of_two(Pack<T> offset_k) {
  return bit_cast<T>(shift_left<kFractionBits<T>>(bits_of(offset_k)) + bits_of(Pack<T>(1)));
}

/// The field of a positive number's bits that holds its exponent, less the bias.
template <class T>
HWY_INLINE Pack<T> exponent_in(Bits<T> bits) {
  constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  return bit_cast<T>(shift_right<kFractionBits<T>>(bits) + bits_of(Pack<T>(kRounder<T>))) -
         (kRounder<T> + kBias);
}

/// Between this and its reciprocal, a number's low part is a normal number too.
template <class T>
constexpr T kLarge = by_type<T>(0x1p96, 0x1p960);
/// Likewise for a number's square.
template <class T>
constexpr T kLargeRoot = by_type<T>(0x1p47, 0x1p470);

template <class T>
HWY_INLINE Mask<T> is_within(Pack<T> size, T bound) {
  return (size > 1 / bound) & (size < bound);
}

template <class T>
HWY_INLINE Mask<T> is_positive_normal(Pack<T> x) {
  return (x >= std::numeric_limits<T>::min()) & (x < std::numeric_limits<T>::infinity());
}

}  // namespace hetra::engine::host::HWY_NAMESPACE::packs
HWY_AFTER_NAMESPACE();
#endif

#endif
