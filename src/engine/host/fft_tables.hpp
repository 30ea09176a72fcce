#pragma once

// What a Fourier transform of some length needs to know beforehand.

#include <cstdint>
#include <vector>

#include "base/types.hpp"

namespace hetra::engine::host::fft {

using Point = Complex<double>;

inline Point operator*(Point a, Point b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
inline Point conj(Point z) { return {z.re, -z.im}; }

/// `exp(-2 pi i k / n) - less`. The quarter turns are taken off exactly.
Point root(std::int64_t k, std::int64_t n, int less = 0);

/// `exp(-2 pi i k / n)` for any `k` below `n`, from two tables of about `sqrt(n)` entries.
struct Roots {
  Roots() = default;
  explicit Roots(std::int64_t n);
  /// With `1 << shift` fine ones.
  Roots(std::int64_t n, int shift);

  Point operator[](std::int64_t k) const {
    const Point near = coarse[k >> shift];
    const Point step = near * fine[k & mask()];
    return {near.re + step.re, near.im + step.im};
  }
  std::int64_t mask() const { return (std::int64_t{1} << shift) - 1; }

  int shift = 0;
  std::vector<Point> coarse;
  /// Less one, so that their rounding errors are small beside a root's.
  std::vector<Point> fine;
};

inline constexpr int kLargestRadix = 727;

/// Whether stages are quicker than a convolution. A stage's cost grows with its prime radix, and a
/// convolution's once it leaves the cache.
bool has_small_factors(std::int64_t n);
/// The least length from `n` on that has no prime factor above five.
std::int64_t fast_length(std::int64_t n);
/// The largest divisor of `n` that is not above its root.
std::int64_t middle_divisor(std::int64_t n);

/// Joins `radix` transforms of `span` points each into one.
struct Stage {
  int radix;
  std::int64_t span;
  /// `radix - 1` for each of the `span` butterflies.
  std::vector<Point> twiddles;
  /// The roots of unity of an odd radix.
  std::vector<Point> roots;
};

/// Cooley and Tukey's decimation in time, for a length that `has_small_factors`.
struct Stages {
  /// `is_packed` if each point stands for two real numbers.
  Stages(std::int64_t length, bool is_packed);

  std::int64_t length;
  std::vector<Stage> stages;
  /// Where each point must lie before the first stage. One more point stays in its place.
  std::vector<std::uint32_t> slots;
  /// If it is packed, the roots of twice the length over a quarter turn.
  std::vector<Point> real_roots;
};

}  // namespace hetra::engine::host::fft
