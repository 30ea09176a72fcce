#pragma once

// The last step of fusion: allocates the kernels' results, and launches the kernels.

#include <vector>

#include "fuse/kernel.hpp"

namespace hetra::fuse {

/// Launches the kernels of one schedule, in order, which stores their terms. A temporary is freed
/// once the last kernel that reads it has been launched. If this throws, the terms that are left
/// can be scheduled again.
void execute(std::vector<Kernel> kernels);

/// The memory of a stored term, with the strides that the program sees. If its kernel chose others,
/// as one that unrolls an axis of a reduction may, the term is first copied.
Memory memory_of(Term& term);

}  // namespace hetra::fuse
