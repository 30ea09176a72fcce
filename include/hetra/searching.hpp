#pragma once

#include <cstdint>
#include <vector>

#include "hetra/array.hpp"

namespace hetra {

// A function whose result's shape depends on values waits for the queue.

/// For each axis, the indices of the elements that are not zero, in C order.
HETRA_API std::vector<Array> nonzero(const Array& x);

/// Where a value goes among those equal to it.
enum class Side : std::uint8_t { left, right };

template <>
inline constexpr auto kNames<Side> =
    std::to_array<Named<Side>>({{"left", Side::left}, {"right", Side::right}});

/// The positions at which `values` would be inserted into a vector that is sorted, or is once taken
/// in the order `sorter`.
HETRA_API Array searchsorted(const Array& sorted, const Operand& values, Side side = Side::left,
                             const Array* sorter = nullptr);

/// The elements of `x` where `condition`, of the same shape, is not zero, in C order.
HETRA_API Array extract(const Array& condition, const Array& x);
/// The reverse: writes the vector `values`, over again if it is too short, to those elements.
HETRA_API void place(const Array& x, const Array& condition, const Array& values);

}  // namespace hetra
