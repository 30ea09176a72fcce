#pragma once

// Indexing with arrays among the indices.

#include <span>

#include "hetra/indexing.hpp"
#include "ops/indexing/selection.hpp"

namespace hetra {

/// What `x[indices]` picks.
Selection selection_at(const Array& x, std::span<const Index> indices);

Array gather_at(const Array& x, std::span<const Index> indices);
void scatter_at(const Array& x, std::span<const Index> indices, const Operand& value);

}  // namespace hetra
