#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/host/jit/loop.hpp"
#include "engine/host/step.hpp"
#include "engine/host/tiling.hpp"

namespace hetra::engine::host {

/// A generated loop within a tile program.
struct GeneratedStep {
  std::shared_ptr<const jit::Loop> loop;
  /// For each of its slots, a node. The loop takes that node's stream if it is `is_direct`, and
  /// otherwise its buffer.
  SmallVector<expr::Value, 12> operands;
  /// Each operand is one run of memory or one element, so a tile is taken as a single row.
  bool is_flat = true;
};

/// A graph in *stages*, which take turns: tile loops for what cannot be generated, such as `exp`,
/// and then one generated loop. Each node is in the latest stage that it can be in, so that few
/// values have to pass through buffers.
struct Stages {
  /// Nothing, with `steps` unchanged, unless all the loops are at hand. Otherwise this marks the
  /// steps that they compute, and absorbs the loads and constants that only they use.
  static std::optional<Stages> generate(const expr::Graph& graph, const Tiling& tiling,
                                        std::span<Step> steps, std::span<const expr::Value> kept,
                                        bool streaming);

  /// All the nodes, stage by stage.
  SmallVector<expr::Value, 32> order;
  std::vector<GeneratedStep> generated;
};

}  // namespace hetra::engine::host
