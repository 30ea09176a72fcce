#pragma once

// The shape of a stack of matrices.

#include <span>

#include "base/text.hpp"
#include "hetra/array.hpp"

namespace hetra::linalg {

/// Rows and columns. Throws unless there are two axes or more.
inline std::span<const std::int64_t> sides_of(const Array& x) {
  if (x.ndim() < 2) fail(Errc::value, "a matrix needs two axes, not shape ", x.shape());
  return std::span(x.shape()).last(2);
}

inline Dims batch_of(const Array& x) {
  return Dims(std::span(x.shape()).first(x.ndim() - sides_of(x).size()));
}

/// The shape of a stack of matrices with these sides.
inline Dims stacked(Dims batch, std::int64_t rows, std::int64_t columns) {
  batch.push_back(rows);
  batch.push_back(columns);
  return batch;
}

inline void check_square(const Array& x, const char* function) {
  if (sides_of(x)[0] != sides_of(x)[1]) {
    fail(Errc::linear_algebra, function, " needs square matrices, not shape ", x.shape());
  }
}

}  // namespace hetra::linalg
