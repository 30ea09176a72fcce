#pragma once

// Sorting is stable. NaN is the greatest value, and complex numbers go by real part first.

#include <cstdint>
#include <optional>

#include "hetra/array.hpp"

namespace hetra {

HETRA_API Array sort(const Array& x, std::int64_t axis = -1, bool descending = false);
HETRA_API Array argsort(const Array& x, std::int64_t axis = -1, bool descending = false);

struct TopK {
  Array values;
  Array indices;
};
/// The `k` largest or smallest elements along an axis, or of the flattened array, in order.
HETRA_API TopK top_k(const Array& x, std::int64_t k, std::optional<std::int64_t> axis = {},
                     bool largest = true);

}  // namespace hetra
