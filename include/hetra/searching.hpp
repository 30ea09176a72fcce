#pragma once

#include <cstdint>
#include <vector>

#include "hetra/array.hpp"

namespace hetra {

/// For each axis, the indices of the elements that are not zero, in C order. Waits for the queue.
HETRA_API std::vector<Array> nonzero(const Array& x);

/// Where a value goes among those equal to it.
enum class Side : std::uint8_t { left, right };

/// The spelling of each Side.
template <>
inline constexpr auto kNames<Side> =
    std::to_array<Named<Side>>({{"left", Side::left}, {"right", Side::right}});

/// The positions at which `values` would be inserted into a vector that is sorted, or is once taken
/// in the order `sorter`.
HETRA_API Array searchsorted(const Array& sorted, const Operand& values, Side side = Side::left,
                             const Array* sorter = nullptr);

/// The elements of `x` where `condition`, of the same shape, is not zero, in C order. Waits for the
/// queue.
HETRA_API Array extract(const Array& condition, const Array& x);
/// Sets the elements of `x` where `condition` is not zero, in C order, to those of the vector
/// `values`. If that runs out it starts again: with three places to fill, [1, 2] gives 1, 2, 1.
HETRA_API void place(const Array& x, const Array& condition, const Array& values);

}  // namespace hetra
