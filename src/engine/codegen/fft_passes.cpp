#include "engine/codegen/fft_passes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/arithmetic.hpp"
#include "engine/host/fft_tables.hpp"
#include "engine/host/primitives.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::engine::codegen {
namespace {

using Factors = std::vector<std::int64_t>;
using host::fft::Point;
using host::fft::Roots;

/// Those with a butterfly, from the largest.
constexpr std::array kPrimes{13, 11, 7, 5, 3, 2};
/// A work-item has registers for a butterfly of so many bytes, if it is a power of two.
constexpr std::int64_t kButterflyBytes = 128;
/// A pass over part of a row reads and writes runs of at least so many bytes.
constexpr std::int64_t kLeastRunBytes = 64;
/// Up to this order, a table holds every root of unity.
constexpr std::int64_t kMostPlainRoots = 1 << 13;

/// The factors of `n` that are in `kPrimes`. What is left stays in `n`.
Factors take_small_primes(std::int64_t& n) {
  Factors primes;
  for (const std::int64_t prime : kPrimes) {
    for (; n % prime == 0; n /= prime) primes.push_back(prime);
  }
  return primes;
}

bool has_small_primes_only(std::int64_t n) {
  take_small_primes(n);
  return n == 1;
}

/// As few factors of `n` as there can be of about the same size, with none above `most`.
Factors balanced_factors(std::int64_t n, std::int64_t most) {
  const Factors primes = take_small_primes(n);
  for (std::size_t count = 1;; ++count) {
    Factors factors(count, 1);
    for (const std::int64_t prime : primes) *std::ranges::min_element(factors) *= prime;
    if (std::ranges::max(factors) <= most) return factors;
  }
}

Factors radices_of(std::int64_t length, std::int64_t point_bytes) {
  const std::int64_t twos = length & -length;
  Factors radices = twos > 1 ? balanced_factors(twos, kButterflyBytes / point_bytes) : Factors();
  for (length /= twos; length % 9 == 0; length /= 9) radices.push_back(9);
  std::ranges::copy(take_small_primes(length), std::back_inserter(radices));
  return radices;
}

/// At least `least`. The choice is small, so that many lengths share their kernels.
std::int64_t convolution_length(std::int64_t least) {
  const auto multiple_of = [&](std::int64_t odd) {
    return odd * static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(ceil_div(least, odd)));
  };
  return std::min({multiple_of(1), multiple_of(3), multiple_of(5)});
}

class Planner {
 public:
  Planner(const TransformPlan& plan, std::int64_t capacity)
      : point_bytes_(2 * size_of(plan.type)),
        capacity_(capacity),
        is_interleaved_(plan.columns > 1) {}

  FftPasses plan(FftKind kind, std::int64_t n) && {
    const bool is_real = kind == FftKind::from_real || kind == FftKind::to_real;
    const bool in_pairs = is_real && n % 2 == 0;
    add_transform(in_pairs ? n / 2 : n);
    FftPass& first = passes_.front();
    FftPass& last = passes_.back();
    first.input.conjugates = last.output.conjugates =
        kind == FftKind::backward || kind == FftKind::to_real;
    const std::int64_t terms = n / 2 + 1;
    if (kind == FftKind::to_real) {
      first.reading = in_pairs ? Reading::spectrum_of_pairs : Reading::whole_spectrum;
      first.input.pitch = 2 * terms;
      if (in_pairs) first.roots = add_roots(n);
      last.writing = !in_pairs         ? Writing::reals
                     : is_interleaved_ ? Writing::pairs
                                       : Writing::points;
      last.output.pitch = n;
    } else if (kind == FftKind::from_real) {
      first.reading = in_pairs ? Reading::pairs : Reading::reals;
      first.input.pitch = n;
      if (in_pairs) {
        untangle_pairs(n);
      } else {
        last.writing = Writing::half_spectrum;
      }
      passes_.back().output.count = terms;
      passes_.back().output.pitch = 2 * terms;
    }
    return {std::move(passes_), std::move(tables_)};
  }

 private:
  std::int64_t next_entry() const { return std::ssize(tables_); }

  RootTable add_roots(std::int64_t order) {
    const Roots roots = order <= kMostPlainRoots ? Roots(order, 0) : Roots(order);
    const RootTable table{next_entry(), roots.shift};
    tables_.insert(tables_.end(), roots.fine.begin(), roots.fine.end());
    tables_.insert(tables_.end(), roots.coarse.begin(), roots.coarse.end());
    return table;
  }

  /// After radices whose product is `before`, the factor for point `r` of a butterfly at `k` is
  /// entry `r * before + k - 1`.
  std::int64_t add_twiddles(const Factors& radices) {
    const std::int64_t start = next_entry();
    std::int64_t before = 1;
    for (const std::int64_t radix : radices) {
      for (std::int64_t i = before; i < before * radix; ++i) {
        tables_.push_back(host::fft::root((i / before) * (i % before), before * radix));
      }
      before *= radix;
    }
    return start;
  }

  void add_transform(std::int64_t n) {
    if (!has_small_primes_only(n)) return add_convolution(n);
    const std::int64_t longest =
        n <= capacity_ && !is_interleaved_ ? capacity_ : capacity_ * point_bytes_ / kLeastRunBytes;
    std::int64_t done = 1;
    for (const std::int64_t length : balanced_factors(n, longest)) {
      FftPass pass{length,     n / length, done, radices_of(length, point_bytes_),
                   {n, 2 * n}, {n, 2 * n}};
      pass.twiddles = add_twiddles(pass.radices);
      if (done > 1) pass.roots = add_roots(done * length);
      passes_.push_back(std::move(pass));
      done *= length;
    }
  }

  /// With the chirp `w[k] = exp(-pi i k k / n)`, the transform of `x` is `w` times the convolution
  /// of `w x` and the conjugate of `w`.
  void add_convolution(std::int64_t n) {
    const std::int64_t padded = convolution_length(2 * n - 1);
    const std::int64_t chirp = next_entry();
    const Roots roots(2 * n);
    for (std::int64_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), ++k) {
      tables_.push_back(roots[square]);
    }
    const std::int64_t filter = add_filter(chirp, n, padded);

    add_transform(padded);
    const std::vector<FftPass> forward = passes_;
    passes_.insert(passes_.end(), forward.begin(), forward.end());
    passes_.front().input = passes_.back().output = {n, 2 * n, false, chirp};
    passes_[forward.size()].input = {padded, 2 * padded, true, filter};
  }

  /// The conjugate of the spectrum to convolve with, scaled for the transform back.
  std::int64_t add_filter(std::int64_t chirp, std::int64_t n, std::int64_t padded) {
    const double scale = 1 / static_cast<double>(padded);
    std::vector<Point> wrapped(padded);
    for (std::int64_t k = 0; k < n; ++k) {
      const auto [re, im] = tables_[chirp + k];
      wrapped[k] = wrapped[k == 0 ? 0 : padded - k] = {re * scale, im * scale};
    }
    const std::int64_t start = next_entry();
    tables_.resize(start + padded);
    host::transform(runtime::host_queue(), {.kind = FftKind::backward,
                                            .type = DType::float64,
                                            .input = reinterpret_cast<std::byte*>(wrapped.data()),
                                            .output = reinterpret_cast<std::byte*>(&tables_[start]),
                                            .rows = 1,
                                            .length = padded});
    return start;
  }

  /// Each term needs two of the pairs' spectrum. Unless one work-group has both, that takes a pass.
  void untangle_pairs(std::int64_t n) {
    if (passes_.size() == 1 && !is_interleaved_) {
      passes_.back().writing = Writing::spectrum_of_reals;
    } else {
      const std::int64_t terms = n / 2 + 1;
      passes_.push_back({1, terms, 1, {}, {terms, n}, {}, Reading::spectrum_of_reals});
    }
    passes_.back().roots = add_roots(n);
  }

  const std::int64_t point_bytes_;
  const std::int64_t capacity_;
  const bool is_interleaved_;
  std::vector<FftPass> passes_;
  std::vector<Point> tables_;
};

}  // namespace

FftPasses plan_passes(const TransformPlan& plan, std::int64_t capacity) {
  return Planner(plan, capacity).plan(plan.kind, plan.length);
}

}  // namespace hetra::engine::codegen
