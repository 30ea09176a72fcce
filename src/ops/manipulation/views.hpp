#pragma once

#include <cstddef>
#include <cstdint>

#include "hetra/array.hpp"

namespace hetra {

/// The elements from `begin` up to `end` along one axis.
Array slice_of(const Array& x, std::size_t axis, std::int64_t begin, std::int64_t end);

/// A vector of the elements in C order; a view if it can be.
Array flattened(const Array& x);

}  // namespace hetra
