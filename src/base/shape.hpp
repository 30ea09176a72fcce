#pragma once

#include <bitset>
#include <cstdint>
#include <span>

#include "hetra/dims.hpp"

namespace hetra {

using AxisSet = std::bitset<kMaxRank>;

/// For a shape that has passed `check_shape`.
inline std::int64_t element_count(std::span<const std::int64_t> shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) count *= extent;
  return count;
}

/// Throws unless an array of this shape can be addressed. Returns its size in bytes.
std::int64_t check_shape(const Dims& shape, std::int64_t itemsize);

/// 0, 1, ..., rank - 1.
Dims natural_axes(std::size_t rank);
Dims reversed(Dims dims);

/// The strides of a gapless array whose axes lie in the order `axes`, the slowest first.
Dims dense_strides(const Dims& shape, const Dims& axes);
Dims c_strides(const Dims& shape);

bool is_c_contiguous(const Dims& shape, const Dims& strides);

/// The lowest and highest element offsets of a view.
struct Reach {
  std::int64_t low = 0;
  std::int64_t high = 0;

  std::int64_t count() const { return high - low + 1; }
};
/// More elements than any memory holds, and few enough that offsets in bytes cannot overflow.
inline constexpr std::int64_t kMaxReach = std::int64_t{1} << 56;

/// For a view that has elements. Throws if it reaches beyond `kMaxReach`.
Reach reach(const Dims& shape, std::span<const std::int64_t> strides);
/// Checks a shape and strides that a user gave. The reach of an empty view has a count of zero.
Reach check_view(const Dims& shape, const Dims& strides, std::int64_t itemsize);

/// Widens `shape` so that `other` broadcasts to it.
void broadcast_with(Dims& shape, const Dims& other);
/// The strides with which a view of `shape` covers `target`.
Dims broadcast_strides(const Dims& shape, const Dims& strides, const Dims& target);

/// `axis` counted from the front.
std::size_t normalize_axis(std::int64_t axis, std::size_t rank);
/// Throws if an axis is repeated.
AxisSet normalize_axes(const Dims& axes, std::size_t rank);

}  // namespace hetra
