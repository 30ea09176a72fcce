#pragma once

// Breaks a Fourier transform into passes of kernels/fft.cl, and works out the tables that they
// read.
//
// A row that fits in local memory takes one pass. A longer one takes a pass for each of a few
// factors of its length. A length with a large prime factor becomes a convolution (Bluestein's
// algorithm), which is two longer transforms with weights. A real row of even length is transformed
// as half as many complex pairs.

#include <cstdint>
#include <vector>

#include "base/types.hpp"
#include "engine/plans.hpp"

namespace hetra::engine::codegen {

/// What a pass makes of a row of its input.
enum class Reading : std::uint8_t {
  points,             ///< Complex numbers, as they are.
  reals,              ///< A point of each real number.
  pairs,              ///< A point of each two real numbers.
  whole_spectrum,     ///< From the half spectrum of an odd number of reals.
  spectrum_of_pairs,  ///< From the half spectrum of an even number of reals.
  spectrum_of_reals,  ///< The half spectrum, from that of the pairs.
};

enum class Writing : std::uint8_t {
  points,
  reals,              ///< The real parts.
  pairs,              ///< Two real numbers of each point. Only interleaved rows need this.
  half_spectrum,      ///< Points, of which the first is real.
  spectrum_of_reals,  ///< The half spectrum, from that of the pairs. For a transform's only pass.
};

/// Where the fine and then the coarse entries of a `host::fft::Roots` are.
struct RootTable {
  std::int64_t start = 0;
  std::int64_t shift = 0;
};

/// How a pass reads or writes each row.
struct RowAccess {
  static constexpr std::int64_t kUnweighted = -1;

  bool is_weighted() const { return weights != kUnweighted; }

  /// The points that are read or written.
  std::int64_t count;
  /// The real numbers of a row.
  std::int64_t pitch;
  bool conjugates = false;
  /// Where the factors for the points are.
  std::int64_t weights = kUnweighted;
};

struct FftPass {
  /// A row is `length` by `columns` points, and each column is transformed.
  std::int64_t length;
  std::int64_t columns;
  /// The product of the lengths of the same transform's earlier passes.
  std::int64_t done;
  /// Their product is `length`.
  std::vector<std::int64_t> radices;
  RowAccess input;
  RowAccess output;
  Reading reading = Reading::points;
  Writing writing = Writing::points;
  /// Where the twiddle factors of the radices are.
  std::int64_t twiddles = 0;
  /// For the twiddle factors between passes, or for those of a real transform.
  RootTable roots = {};
};

struct FftPasses {
  std::vector<FftPass> passes;
  /// The passes hold positions in this.
  std::vector<Complex<double>> tables;
};

/// For the plan's kind, type and length, and for whether it has columns, where a work-group can
/// hold `capacity` points.
FftPasses plan_passes(const TransformPlan& plan, std::int64_t capacity);

}  // namespace hetra::engine::codegen
