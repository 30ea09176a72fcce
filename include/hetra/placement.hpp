#pragma once

// Compute follows data: the inputs decide where an operation runs and what memory its result gets.

#include <optional>
#include <span>

#include "hetra/enums.hpp"
#include "hetra/export.hpp"
#include "hetra/queue.hpp"

namespace hetra {

/// The queue that all of `queues` equal; nothing if they differ or there are none.
HETRA_API std::optional<Queue> get_execution_queue(std::span<const Queue> queues);

/// Device memory beats shared memory, which beats host memory.
constexpr UsmKind coerce(UsmKind a, UsmKind b) { return a < b ? a : b; }

}  // namespace hetra
