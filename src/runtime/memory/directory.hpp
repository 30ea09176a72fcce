#pragma once

// Finds the block that an address lies in. Blocks come and go only with the driver's allocations,
// so using the pool costs nothing here.

#include "runtime/memory/block.hpp"

namespace hetra::runtime {

void enter_block(Block& block);
void remove_block(Block& block) noexcept;

/// The block in use that `pointer` is in, with a new reference; null if there is none.
Block* find_block(const void* pointer);

}  // namespace hetra::runtime
