#pragma once

#include <optional>

#include "hetra/array.hpp"

namespace hetra {

/// Which parts `unique` finds besides the values.
struct UniqueOptions {
  /// Asks for Unique::indices.
  bool indices = false;
  /// Asks for Unique::inverse.
  bool inverse = false;
  /// Asks for Unique::counts.
  bool counts = false;
};

/// What `unique` gives: the values, and the other parts that were asked for.
struct Unique {
  /// The distinct elements, sorted.
  Array values;
  /// Where each first occurs in the flattened input.
  std::optional<Array> indices = std::nullopt;
  /// For each element of the input, its position among the values.
  std::optional<Array> inverse = std::nullopt;
  /// How often each occurs.
  std::optional<Array> counts = std::nullopt;
};

/// The distinct elements. Every NaN differs from every other, and the two zeros are one value.
/// Waits for the queue.
HETRA_API Unique unique(const Array& x, const UniqueOptions& options = {});

/// What `unique_counts` gives.
struct UniqueCounts {
  Array values;  ///< The distinct elements, sorted.
  Array counts;  ///< How often each occurs.
};

/// What `unique_inverse` gives.
struct UniqueInverse {
  Array values;           ///< The distinct elements, sorted.
  Array inverse_indices;  ///< Positions among them, so that `values[inverse_indices]` is the input.
};

/// What `unique_all` gives.
struct UniqueAll {
  Array values;           ///< The distinct elements, sorted.
  Array indices;          ///< Where each first occurs in the flattened input.
  Array inverse_indices;  ///< As in UniqueInverse.
  Array counts;           ///< How often each occurs.
};

/// The distinct elements, as `unique` finds them.
HETRA_API Array unique_values(const Array& x);
/// The distinct elements, and how often each occurs.
HETRA_API UniqueCounts unique_counts(const Array& x);
/// The distinct elements, and each element's position among them.
HETRA_API UniqueInverse unique_inverse(const Array& x);
/// The distinct elements with their first positions, inverse and counts.
HETRA_API UniqueAll unique_all(const Array& x);

/// Whether each element of `x` equals some element of `tests`, or with `invert` none.
HETRA_API Array isin(const Operand& x, const Operand& tests, bool invert = false);

}  // namespace hetra
