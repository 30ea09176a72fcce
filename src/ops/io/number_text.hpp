#pragma once

#include <span>
#include <string>
#include <vector>

#include "hetra/printing.hpp"

namespace hetra {

/// The text of each of an array's elements, all in one notation and padded to one width.
std::vector<std::string> aligned_texts(std::span<const Scalar> numbers, DType dtype,
                                       const PrintOptions& options);

}  // namespace hetra
