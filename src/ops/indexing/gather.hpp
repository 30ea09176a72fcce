#pragma once

// Indexing with arrays among the indices.

#include <span>

#include "hetra/indexing.hpp"

namespace hetra {

Array gather_at(const Array& x, std::span<const Index> indices);
void scatter_at(const Array& x, std::span<const Index> indices, const Operand& value);

}  // namespace hetra
