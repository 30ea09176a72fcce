#pragma once

#include <cstdint>

#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {

/// The most elements of a row that one work-item holds.
inline constexpr std::int64_t kRowShare = 16;

/// A map whose graph folds along the last axis. A row fits the registers of one work-group.
void map_rows(const Queue& queue, const expr::Graph& graph, const plan::Space& space);

}  // namespace hetra::engine::codegen
