#pragma once

// Polynomials and constants for the elementary functions, worked out at compile time.

#include <algorithm>
#include <array>
#include <cstddef>

namespace hetra::engine::host::series {

/// The `kCount` coefficients, the constant first, of a polynomial that is close to a power series
/// from `low` to `high`. `term(i)` is the series' coefficient of x ** i.
///
/// This is Chebyshev economisation: each higher power is replaced by its best approximation.
template <class T, std::size_t kCount>
constexpr std::array<T, kCount> fit(long double (*term)(int), long double low, long double high) {
  constexpr std::size_t kTerms = 36;
  const long double middle = (low + high) / 2;
  const long double step = (high - low) * (high - low) / 16;
  // Chebyshev's polynomials on the interval, scaled so that each leads with a one.
  std::array<std::array<long double, kTerms>, kTerms> monic{{{1}, {-middle, 1}}};
  for (std::size_t n = 2; n < kTerms; ++n) {
    for (std::size_t i = 0; i <= n; ++i) {
      monic[n][i] = (i > 0 ? monic[n - 1][i - 1] : 0) - middle * monic[n - 1][i] -
                    (n == 2 ? 2 : 1) * step * monic[n - 2][i];
    }
  }
  std::array<long double, kTerms> terms{};
  for (std::size_t i = 0; i < kTerms; ++i) terms[i] = term(static_cast<int>(i));
  for (std::size_t n = kTerms - 1; n >= kCount; --n) {
    for (std::size_t i = 0; i < n; ++i) terms[i] -= terms[n] * monic[n][i];
  }
  std::array<T, kCount> rounded{};
  std::copy_n(terms.begin(), kCount, rounded.begin());
  return rounded;
}

constexpr long double inverse_factorial(int n) { return n < 2 ? 1 : inverse_factorial(n - 1) / n; }
constexpr long double alternating(int n) { return n % 2 == 0 ? 1 : -1; }
constexpr long double binomial(long double top, int n) {
  return n == 0 ? 1 : binomial(top, n - 1) * (top - n + 1) / n;
}

// Each series from its term in x ** kFrom on. Those of odd and even functions are in x ** 2.
template <int kFrom>
constexpr long double exp(int i) {
  return inverse_factorial(kFrom + i);
}
template <int kFrom>
constexpr long double sin_or_cos(int i) {
  return alternating(kFrom / 2 + i) * inverse_factorial(kFrom + 2 * i);
}
template <int kFrom>
constexpr long double twice_atanh(int i) {
  return 2.0L / (kFrom + 2 * i);
}
// These two are from x ** 3 on.
constexpr long double atan(int i) { return alternating(i + 1) / (2 * i + 3); }
constexpr long double asin(int i) {
  return alternating(i + 1) * binomial(-0.5L, i + 1) / (2 * i + 3);
}
/// Of `erf(x)` over its slope at zero, from x ** 5 on.
constexpr long double erf(int i) { return alternating(i) * inverse_factorial(i + 2) / (2 * i + 5); }
/// Of 1 + x.
constexpr long double inverse_cbrt(int i) { return binomial(-1.0L / 3, i); }

/// A number as a sum of three, each of which is what the rounding of those before it left out.
template <class T>
struct Constant {
  constexpr Constant(double first, double second, double third = 0)
      : high(static_cast<T>(first)),
        low(static_cast<T>(first - high + second)),
        lowest(static_cast<T>(first - high - low + second + third)) {}

  T high;
  T low;
  T lowest;
};

// NOLINTBEGIN(modernize-use-std-numbers)
template <class T>
constexpr Constant<T> kLn2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
template <class T>
constexpr Constant<T> kLog2E{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
template <class T>
constexpr Constant<T> kLog10E{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
template <class T>
constexpr Constant<T> kHalfPi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
template <class T>
constexpr Constant<T> kThird{0x1.5555555555555p-2, 0x1.5555555555555p-56};
template <class T>
constexpr Constant<T> kErfSlope{0x1.20dd750429b6dp+0, 0x1.1ae3a914fed80p-56};
// NOLINTEND(modernize-use-std-numbers)

}  // namespace hetra::engine::host::series
