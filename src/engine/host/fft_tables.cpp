#include "engine/host/fft_tables.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace hetra::engine::host::fft {
namespace {

/// A larger radix takes fewer passes, but only the first stage has the registers for eight.
std::vector<int> radices_of(std::int64_t n) {
  std::vector<int> radices;
  const auto take = [&](int radix) {
    radices.push_back(radix);
    n /= radix;
  };
  if (const int twos = std::countr_zero(static_cast<std::uint64_t>(n)); twos % 2 == 1) {
    take(twos == 1 ? 2 : 8);
  }
  while (n % 4 == 0) take(4);
  for (int odd = 3; odd <= kLargestRadix && n > 1; odd += 2) {
    while (n % odd == 0) take(odd);
  }
  return radices;
}

}  // namespace

Point root(std::int64_t k, std::int64_t n, int less) {
  const std::int64_t quarters = (8 * k + n) / (2 * n);
  const long double angle = std::numbers::pi_v<long double> / 2 * (4 * k - quarters * n) / n;
  Complex<long double> z{std::cos(angle), -std::sin(angle)};
  for (std::int64_t i = 0; i < quarters; ++i) z = {z.im, -z.re};
  return {static_cast<double>(z.re - less), static_cast<double>(z.im)};
}

Roots::Roots(std::int64_t n) : Roots(n, static_cast<int>(std::bit_width<std::uint64_t>(n)) / 2) {}

Roots::Roots(std::int64_t n, int shift) : shift(shift) {
  for (std::int64_t k = 0; k < n; k += mask() + 1) coarse.push_back(root(k, n));
  for (std::int64_t k = 0; k <= mask(); ++k) fine.push_back(root(k, n, 1));
}

bool has_small_factors(std::int64_t n) {
  constexpr int kAlwaysQuicker = 127;
  std::int64_t product = 1;
  for (const int radix : radices_of(n)) {
    if (radix <= kAlwaysQuicker || radix <= n / (radix / 2)) product *= radix;
  }
  return product == n;
}

std::int64_t fast_length(std::int64_t n) {
  std::int64_t best = 2 * n;
  for (std::int64_t fives = 1; fives < best; fives *= 5) {
    for (std::int64_t odd = fives; odd < best; odd *= 3) {
      std::int64_t length = odd;
      while (length < n) length *= 2;
      best = std::min(best, length);
    }
  }
  return best;
}

std::int64_t middle_divisor(std::int64_t n) {
  auto divisor = static_cast<std::int64_t>(std::sqrt(static_cast<double>(n)));
  while (n % divisor != 0) --divisor;
  return divisor;
}

Stages::Stages(std::int64_t length, bool is_packed) : length(length), slots{0} {
  std::int64_t span = 1;
  for (const int radix : radices_of(length)) {
    Stage stage{radix, span, {}, {}};
    std::vector<std::uint32_t> joined;
    for (std::int64_t k = 0; k < span; ++k) {
      for (int j = 0; j < radix; ++j) joined.push_back(slots[k] + j * span);
      for (int j = 1; j < radix; ++j) stage.twiddles.push_back(root(j * k, span * radix));
    }
    for (int j = 0; j < radix && radix % 2 == 1; ++j) stage.roots.push_back(root(j, radix));
    stages.push_back(std::move(stage));
    slots = std::move(joined);
    span *= radix;
  }
  slots.push_back(length);
  for (std::int64_t k = 0; is_packed && 2 * k <= length; ++k) {
    real_roots.push_back(root(k, 2 * length));
  }
}

}  // namespace hetra::engine::host::fft
