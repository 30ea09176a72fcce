#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "hetra/array.hpp"

namespace hetra {

/// A copy sorted along an axis. Sorting is stable, NaN is the greatest value, and complex numbers
/// go by real part first.
HETRA_API Array sort(const Array& x, std::int64_t axis = -1, bool descending = false);
/// The indices that `sort` along an axis.
HETRA_API Array argsort(const Array& x, std::int64_t axis = -1, bool descending = false);

/// As if sorted, but only at `places` along the axis: nothing before one of those is greater, and
/// nothing after it is less. The order in between may differ from one device to another.
HETRA_API Array partition(const Array& x, std::span<const std::int64_t> places,
                          std::int64_t axis = -1);
/// The indices that `partition` along an axis.
HETRA_API Array argpartition(const Array& x, std::span<const std::int64_t> places,
                             std::int64_t axis = -1);

/// What `top_k` gives.
struct TopK {
  /// The elements, the most extreme first.
  Array values;
  /// Their positions.
  Array indices;
};
/// The `k` largest or smallest elements along an axis, or of the flattened array, in order.
HETRA_API TopK top_k(const Array& x, std::int64_t k, std::optional<std::int64_t> axis = {},
                     bool largest = true);

}  // namespace hetra
