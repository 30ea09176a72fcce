#pragma once

// Every NaN differs from every other, and the two zeros are one value.

#include <optional>

#include "hetra/array.hpp"

namespace hetra {

struct UniqueOptions {
  bool indices = false;
  bool inverse = false;
  bool counts = false;
};

/// The parts that were asked for.
struct Unique {
  /// Sorted.
  Array values;
  /// Where each first occurs in the flattened input.
  std::optional<Array> indices = std::nullopt;
  /// For each element of the input, its position among the values.
  std::optional<Array> inverse = std::nullopt;
  std::optional<Array> counts = std::nullopt;
};

/// Waits for the queue.
HETRA_API Unique unique(const Array& x, const UniqueOptions& options = {});

/// Whether each element of `x` equals some element of `tests`, or with `invert` none.
HETRA_API Array isin(const Operand& x, const Operand& tests, bool invert = false);

}  // namespace hetra
