#pragma once

#include "engine/host/loops.hpp"

namespace hetra::engine::host {

/// The loop of a graph's `search`, which takes the values, the address of the table's int64 length,
/// and the table.
Loop search_loop(Op op, DType type);

}  // namespace hetra::engine::host
