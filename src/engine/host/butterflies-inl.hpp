// The stages of a forward Fourier transform, in place, on a line in each lane.

#if defined(HETRA_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_BUTTERFLIES_INL
#undef HETRA_BUTTERFLIES_INL
#else
#define HETRA_BUTTERFLIES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <numbers>

#include "engine/host/fft_tables.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::fft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;
inline constexpr std::int64_t kLanes = hn::MaxLanes(Tag());

/// One point of each line. Variables of it are not `const`, since GCC 12 would keep those in
/// memory.
struct Points {
  Vector re;
  Vector im;
};

HWY_INLINE Vector spread(double x) { return hn::Set(Tag(), x); }
HWY_INLINE Points spread(Point z) { return {spread(z.re), spread(z.im)}; }
HWY_INLINE Points operator+(Points a, Points b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}
HWY_INLINE Points operator-(Points a, Points b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}
HWY_INLINE Points operator*(Points a, Vector b) { return {hn::Mul(a.re, b), hn::Mul(a.im, b)}; }
HWY_INLINE Points operator*(Points a, Points b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
          hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
}
HWY_INLINE Points mul_add(Points a, Vector b, Points c) {
  return {hn::MulAdd(a.re, b, c.re), hn::MulAdd(a.im, b, c.im)};
}
/// `a + i * b` and `a - i * b`.
HWY_INLINE Points plus_i(Points a, Points b) { return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)}; }
HWY_INLINE Points minus_i(Points a, Points b) { return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)}; }

/// Member by member, which keeps them in registers.
HWY_INLINE Points get(const Points& from) { return {from.re, from.im}; }
HWY_INLINE void put(Points& to, Points value) {
  to.re = value.re;
  to.im = value.im;
}

HWY_INLINE void four_points(Points a, Points b, Points c, Points d, Points* out,
                            std::int64_t step) {
  put(out[0], (a + c) + (b + d));
  put(out[step], minus_i(a - c, b - d));
  put(out[2 * step], (a + c) - (b + d));
  put(out[3 * step], plus_i(a - c, b - d));
}

/// `n % radix`, for an `n` below twice that.
HWY_INLINE int wrapped(unsigned n, unsigned radix) {
  return static_cast<int>(std::min(n, n - radix));
}

/// Results `k` and `radix - k` for `kCount` values of `k`, from the sums and differences in `x`.
template <int kCount>
HWY_INLINE void odd_results(const Points* x, int radix, const Point* roots, int k, Points* out,
                            std::int64_t step) {
  Points even[kCount];
  Points odd[kCount];
  int turns[kCount];
  for (int i = 0; i < kCount; ++i) {
    turns[i] = k + i;
    put(even[i], mul_add(x[1], spread(roots[k + i].re), x[0]));
    put(odd[i], x[radix - 1] * spread(roots[k + i].im));
  }
  for (int j = 2; 2 * j < radix; ++j) {
    for (int i = 0; i < kCount; ++i) {
      turns[i] = wrapped(turns[i] + k + i, radix);
      put(even[i], mul_add(x[j], spread(roots[turns[i]].re), even[i]));
      put(odd[i], mul_add(x[radix - j], spread(roots[turns[i]].im), odd[i]));
    }
  }
  for (int i = 0; i < kCount; ++i) {
    put(out[(k + i) * step], plus_i(even[i], odd[i]));
    put(out[(radix - k - i) * step], minus_i(even[i], odd[i]));
  }
}

/// Terms `j` and `radix - j` share their products.
HWY_INLINE void odd_points(Points* x, int radix, const Point* roots, Points* out,
                           std::int64_t step) {
  Points total = x[0];
  for (int j = 1; 2 * j < radix; ++j) {
    Points sum = x[j] + x[radix - j];
    put(x[radix - j], x[j] - x[radix - j]);
    put(x[j], sum);
    total = total + sum;
  }
  put(out[0], total);
  int k = 1;
  for (; 2 * (k + 1) < radix; k += 2) odd_results<2>(x, radix, roots, k, out, step);
  if (2 * k < radix) odd_results<1>(x, radix, roots, k, out, step);
}

/// A `kRadix` of 0 stands for any odd one.
template <int kRadix, bool kHasTwiddles>
HWY_INLINE void butterfly(Points* at, std::int64_t step, int radix, const Point* twiddles,
                          const Point* roots) {
  Points x[kRadix == 0 ? kLargestRadix : kRadix];
  put(x[0], get(at[0]));
  for (int j = 1; j < radix; ++j) {
    put(x[j], kHasTwiddles ? get(at[j * step]) * spread(twiddles[j - 1]) : get(at[j * step]));
  }
  if constexpr (kRadix == 2) {
    put(at[0], x[0] + x[1]);
    put(at[step], x[0] - x[1]);
  } else if constexpr (kRadix == 4) {
    four_points(x[0], x[1], x[2], x[3], at, step);
  } else if constexpr (kRadix == 8) {
    four_points(x[0] + x[4], x[1] + x[5], x[2] + x[6], x[3] + x[7], at, 2 * step);
    Points u = minus_i(x[1] - x[5], x[3] - x[7]);
    Points v = plus_i(x[1] - x[5], x[3] - x[7]);
    u = minus_i(u, u) * spread(std::numbers::sqrt2 / 2);
    v = plus_i(v, v) * spread(std::numbers::sqrt2 / 2);
    put(at[step], minus_i(x[0] - x[4], x[2] - x[6]) + u);
    put(at[5 * step], minus_i(x[0] - x[4], x[2] - x[6]) - u);
    put(at[3 * step], plus_i(x[0] - x[4], x[2] - x[6]) - v);
    put(at[7 * step], plus_i(x[0] - x[4], x[2] - x[6]) + v);
  } else {
    odd_points(x, radix, roots, at, step);
  }
}

template <int kRadix>
HWY_NOINLINE void run_butterflies(const Stage& stage, Points* points, std::int64_t count) {
  const int radix = kRadix == 0 ? stage.radix : kRadix;
  const std::int64_t span = stage.span;
  const Point* const twiddles = stage.twiddles.data();
  const Point* const roots = stage.roots.data();
  for (Points* block = points; block != points + count; block += span * radix) {
    butterfly<kRadix, false>(block, span, radix, nullptr, roots);
    // Only a first stage has a radix of 2 or 8.
    for (std::int64_t k = 1; kRadix != 2 && kRadix != 8 && k < span; ++k) {
      butterfly<kRadix, true>(block + k, span, radix, twiddles + k * (radix - 1), roots);
    }
  }
}

inline void run_stage(const Stage& stage, Points* points, std::int64_t count) {
  switch (stage.radix) {
    case 2:
      return run_butterflies<2>(stage, points, count);
    case 3:
      return run_butterflies<3>(stage, points, count);
    case 4:
      return run_butterflies<4>(stage, points, count);
    case 5:
      return run_butterflies<5>(stage, points, count);
    case 7:
      return run_butterflies<7>(stage, points, count);
    case 8:
      return run_butterflies<8>(stage, points, count);
    default:
      return run_butterflies<0>(stage, points, count);
  }
}

/// Depth first, so that most stages find their points in the first-level cache.
inline void run_stages(const Stage* first, const Stage* end, Points* points, std::int64_t count) {
  if (count * sizeof(Points) <= 24 << 10 || end == first + 1) {
    for (; first != end; ++first) run_stage(*first, points, count);
    return;
  }
  const Stage& last = end[-1];
  for (int j = 0; j < last.radix; ++j) run_stages(first, &last, points + j * last.span, last.span);
  run_stage(last, points, count);
}

}  // namespace hetra::engine::host::fft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
