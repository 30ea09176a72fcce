// Functions of packs of complex numbers, by the formulas of their scalar bodies.

#if defined(HETRA_COMPLEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_COMPLEX_INL
#undef HETRA_COMPLEX_INL
#else
#define HETRA_COMPLEX_INL
#endif

#include "base/types.hpp"
#include "engine/host/powers-inl.hpp"
#include "engine/host/trigonometry-inl.hpp"

#ifdef HETRA_HAS_PACKS
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::packs {

template <class T>
struct ComplexPack {
  Pack<T> re;
  Pack<T> im;
};

template <class T>
using PartialComplex = Partial<T, ComplexPack<T>>;

template <class T>
HWY_INLINE ComplexPack<T> load(const Complex<T>* from) {
  const hn::ScalableTag<T> d;
  ComplexPack<T> z{0, 0};
  hn::LoadInterleaved2(d, &from->re, z.re.a, z.im.a);
  hn::LoadInterleaved2(d, &from[Pack<T>::kHalf].re, z.re.b, z.im.b);
  return z;
}

template <class T>
HWY_INLINE void store(ComplexPack<T> z, Complex<T>* to) {
  const hn::ScalableTag<T> d;
  hn::StoreInterleaved2(z.re.a, z.im.a, d, &to->re);
  hn::StoreInterleaved2(z.re.b, z.im.b, d, &to[Pack<T>::kHalf].re);
}

template <class T>
HWY_INLINE ComplexPack<T> select(Mask<T> mask, ComplexPack<T> if_true, ComplexPack<T> if_false) {
  return {select(mask, if_true.re, if_false.re), select(mask, if_true.im, if_false.im)};
}

template <class T>
HWY_INLINE ComplexPack<T> operator*(ComplexPack<T> a, ComplexPack<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class T>
HWY_INLINE ComplexPack<T> times_i(ComplexPack<T> z) {
  return {-z.im, z.re};
}

template <class T>
HWY_INLINE PartialComplex<T> over_i(PartialComplex<T> z) {
  return {{z.value.im, -z.value.re}, z.ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> divide(ComplexPack<T> a, ComplexPack<T> b) {
  Mask<T> is_wide = abs(b.re) >= abs(b.im);
  Pack<T> greater = select(is_wide, b.re, b.im);
  Pack<T> lesser = select(is_wide, b.im, b.re);
  Pack<T> ratio = lesser / greater;
  Pack<T> divisor = greater + lesser * ratio;
  Pack<T> re = a.re * ratio;
  Pack<T> im = a.im * ratio;
  return {{select(is_wide, a.re + im, re + a.im) / divisor,
           select(is_wide, a.im - re, im - a.re) / divisor},
          abs(greater) > 0};
}

template <class T>
HWY_INLINE PartialComplex<T> reciprocal(ComplexPack<T> z) {
  return divide(ComplexPack<T>{1, 0}, z);
}

template <class T>
HWY_INLINE Partial<T> abs(ComplexPack<T> z) {
  if constexpr (sizeof(T) == 4) return hypot(z.re, z.im);
  Pack<T> bound = abs(z.re) + abs(z.im);
  return {sqrt(fma(z.re, z.re, z.im * z.im)), is_within(bound, kLargeRoot<T>) | (bound == 0)};
}

template <class T>
HWY_INLINE Partial<T> angle(ComplexPack<T> z) {
  return atan2(z.im, z.re);
}

template <class T>
HWY_INLINE PartialComplex<T> sign(ComplexPack<T> z) {
  auto [size, ordinary] = hypot(z.re, z.im);
  return {{z.re / size, z.im / size}, ordinary & (size > 0)};
}

template <class T>
HWY_INLINE PartialComplex<T> sqrt(ComplexPack<T> z) {
  auto [size, ordinary] = hypot(z.re, z.im);
  Pack<T> larger = sqrt((abs(z.re) + size) * 0.5);
  Pack<T> smaller = z.im / (larger + larger);
  return {
      select(z.re >= 0, ComplexPack<T>{larger, smaller}, {abs(smaller), copysign(larger, z.im)}),
      ordinary & (size > 0)};
}

/// `exp(i * angle)`.
template <class T>
HWY_INLINE PartialComplex<T> phasor(Pack<T> angle) {
  Rotation<T> rotation = rotation_by(abs(angle));
  return {{sine_of(rotation, 1), sine_of(rotation) ^ sign_of(angle)}, abs(angle) < kAngleLimit<T>};
}

template <class T>
HWY_INLINE PartialComplex<T> polar(Partial<T> size, Pack<T> angle) {
  auto [unit, ordinary] = phasor(angle);
  return {{unit.re * size.value, unit.im * size.value}, ordinary & size.ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> exp(ComplexPack<T> z) {
  return polar(exp(z.re), z.im);
}

template <class T>
HWY_INLINE PartialComplex<T> exp2(ComplexPack<T> z) {
  return polar(exp2(z.re), z.im * series::kLn2<T>.high);
}

template <class T>
HWY_INLINE PartialComplex<T> expm1(ComplexPack<T> z) {
  auto [unit, ordinary] = phasor(z.im);
  Sum<T> excess = precise_expm1(z.re);
  Pack<T> size = select(z.re < -1, exp_of(reduce_exponent(z.re)), rounded(excess + 1));
  Pack<T> versine = select(unit.re > 0, unit.im * unit.im / (unit.re + 1), 1 - unit.re);
  return {{fms(rounded(excess), unit.re, versine) + 0, size * unit.im},
          ordinary & (abs(z.re) < kExpLimit<T>)};
}

/// `log(abs(x + yi))`, where `square` is that of `x`.
template <class T>
HWY_INLINE Pack<T> log_of_size(Sum<T> square, Pack<T> y) {
  Sum<T> second = exact_product(y, y);
  return log_of(normalised(plus_small(square + second.high, second.low))) * 0.5;
}

template <class T>
HWY_INLINE PartialComplex<T> log(ComplexPack<T> z) {
  auto [phase, ordinary] = angle(z);
  return {{log_of_size(exact_product(z.re, z.re), z.im), phase}, ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> log_in_base(ComplexPack<T> z, series::Constant<T> log_of_e) {
  auto [natural, ordinary] = log(z);
  return {{fma(natural.re, log_of_e.high, natural.re * log_of_e.low),
           copysign(fma(natural.im, log_of_e.high, natural.im * log_of_e.low), natural.im)},
          ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> log2(ComplexPack<T> z) {
  return log_in_base(z, series::kLog2E<T>);
}

template <class T>
HWY_INLINE PartialComplex<T> log10(ComplexPack<T> z) {
  return log_in_base(z, series::kLog10E<T>);
}

template <class T>
HWY_INLINE PartialComplex<T> log1p(ComplexPack<T> z) {
  Sum<T> x = exact_sum(z.re, 1);
  auto [phase, ordinary] = atan2(z.im, x.high);
  return {{log_of_size(x * x, z.im), phase}, ordinary & (abs(z.re) > kLinearLimit<T>)};
}

/// The body raises to a small whole power by squaring, and so does this where all lanes have one
/// exponent. The steps are the same, so the results are too.
template <class T>
HWY_INLINE PartialComplex<T> pow(ComplexPack<T> a, ComplexPack<T> b) {
  Mask<T> is_whole = (b.im == 0) & (abs(b.re) < 100) & (rint(b.re) == b.re);
  const T first = hn::GetLane(b.re.a);
  if (first != 0 && all(is_whole & (b.re == first))) {
    Mask<T> ordinary = abs(a.re) + abs(a.im) > 0;
    auto bits = static_cast<unsigned>(std::abs(first));
    ComplexPack<T> power = bits % 2 == 1 ? a : ComplexPack<T>{1, 0};
    for (bits /= 2; bits != 0; bits /= 2) {
      a = a * a;
      if (bits % 2 == 1) power = power * a;
    }
    if (first > 0) return {power, ordinary};
    PartialComplex<T> inverse = reciprocal(power);
    return {inverse.value, inverse.ordinary & ordinary};
  }
  PartialComplex<T> logarithm = log(a);
  PartialComplex<T> power = exp(b * logarithm.value);
  return {power.value, power.ordinary & logarithm.ordinary & !is_whole};
}

/// `cosh(x)` and `sinh(x)`, as the two parts.
template <class T>
HWY_INLINE ComplexPack<T> hyperbolic(Pack<T> x) {
  Sum<T> excess = normalised(precise_expm1(abs(x)));
  Sum<T> deficit = excess / (excess + 1);
  return {rounded(ordered_sum(excess + 2, Sum<T>{-deficit.high, -deficit.low})) * 0.5,
          (rounded(ordered_sum(excess, deficit)) * 0.5) ^ sign_of(x)};
}

template <class T>
HWY_INLINE PartialComplex<T> sinh(ComplexPack<T> z) {
  auto [unit, ordinary] = phasor(z.im);
  auto [even, odd] = hyperbolic(z.re);
  return {{odd * unit.re, even * unit.im}, ordinary & (abs(z.re) < kExpLimit<T>)};
}

template <class T>
HWY_INLINE PartialComplex<T> cosh(ComplexPack<T> z) {
  auto [unit, ordinary] = phasor(z.im);
  auto [even, odd] = hyperbolic(z.re);
  return {{even * unit.re, odd * unit.im}, ordinary & (abs(z.re) < kExpLimit<T>)};
}

template <class T>
HWY_INLINE PartialComplex<T> tanh(ComplexPack<T> z) {
  auto [unit, ordinary] = phasor(z.im);
  auto [even, odd] = hyperbolic(z.re);
  Pack<T> divisor = fma(odd, odd, unit.re * unit.re);
  return {{even * odd / divisor, copysign(unit.re * unit.im / divisor, unit.re * unit.im)},
          ordinary & (abs(z.re) < 20)};
}

template <class T>
HWY_INLINE PartialComplex<T> sin(ComplexPack<T> z) {
  return over_i(sinh(times_i(z)));
}

template <class T>
HWY_INLINE PartialComplex<T> cos(ComplexPack<T> z) {
  return cosh(times_i(z));
}

template <class T>
HWY_INLINE PartialComplex<T> tan(ComplexPack<T> z) {
  return over_i(tanh(times_i(z)));
}

/// The inverse functions each take two roots, so this is not copied into them.
template <class T>
HWY_NOINLINE ComplexPack<T> root_of(const ComplexPack<T>& z, Mask<T>& ordinary) {
  PartialComplex<T> root = sqrt(z);
  ordinary = ordinary & root.ordinary;
  return root.value;
}

template <class T>
HWY_INLINE Mask<T> is_moderate(ComplexPack<T> z) {
  return abs(z.re) + abs(z.im) < 1e9;
}

template <class T>
HWY_INLINE PartialComplex<T> acos(ComplexPack<T> z) {
  Mask<T> ordinary = is_moderate(z);
  ComplexPack<T> a = root_of<T>({1 - z.re, -z.im}, ordinary);
  ComplexPack<T> b = root_of<T>({1 + z.re, z.im}, ordinary);
  Partial<T> half = atan2(a.re, b.re);
  return {{half.value * 2, asinh(b.re * a.im - b.im * a.re).value}, ordinary & half.ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> acosh(ComplexPack<T> z) {
  auto [arc, ordinary] = acos(z);
  return {{abs(arc.im), copysign(arc.re, z.im)}, ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> asinh(ComplexPack<T> z) {
  Mask<T> ordinary = is_moderate(z);
  ComplexPack<T> a = root_of<T>({1 + z.im, -z.re}, ordinary);
  ComplexPack<T> b = root_of<T>({1 - z.im, z.re}, ordinary);
  Partial<T> arc = atan2(z.im, a.re * b.re - a.im * b.im);
  return {{copysign(asinh(a.re * b.im - b.re * a.im).value, z.re), arc.value},
          ordinary & arc.ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> asin(ComplexPack<T> z) {
  return over_i(asinh(times_i(z)));
}

template <class T>
HWY_INLINE PartialComplex<T> atanh(ComplexPack<T> z) {
  Pack<T> x = abs(z.re);
  Pack<T> gap = 1 - x;
  Partial<T> real = log1p(4 * x / fma(gap, gap, z.im * z.im));
  Partial<T> arc = atan2(z.im + z.im, fnma(z.im, z.im, gap * (1 + x)));
  return {{copysign(real.value * 0.25, z.re), arc.value * 0.5},
          is_moderate(z) & real.ordinary & arc.ordinary};
}

template <class T>
HWY_INLINE PartialComplex<T> atan(ComplexPack<T> z) {
  return over_i(atanh(times_i(z)));
}

}  // namespace hetra::engine::host::HWY_NAMESPACE::packs
HWY_AFTER_NAMESPACE();
#endif

#endif
