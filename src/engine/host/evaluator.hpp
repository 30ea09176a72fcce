#pragma once

#include <cstddef>
#include <cstdint>

#include "base/pinned.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/tiling.hpp"
#include "expr/graph.hpp"

namespace hetra::engine::host {

/// The size of the graph's largest element type.
std::int64_t widest_element(const expr::Graph& graph);

/// About how many times longer than a copy the graph takes.
std::int64_t relative_cost(const expr::Graph& graph);

/// Runs a graph on one thread, tile by tile and node by node. Streams that are contiguous are used
/// where they lie; all else passes through buffers that stay in cache.
class Evaluator : Pinned {
 public:
  /// `streaming` writes contiguous outputs past the caches.
  Evaluator(const expr::Graph& graph, const Tiling& tiling, bool streaming = false);
  ~Evaluator();

  /// Returns the values of the last node, in C order of the tile.
  const void* run(std::int64_t tile_number);
  const Tile& tile() const { return tile_; }

 private:
  struct Step {
    Loop loop = nullptr;
    std::byte* buffer = nullptr;
    /// Where the node's values for the current tile are.
    std::byte* values = nullptr;
    /// For a load or store, whether it needs no gather or scatter.
    bool contiguous = false;
    /// For a gathered load, what the buffer holds, so that a broadcast is gathered only once.
    const std::byte* gathered_from = nullptr;
    std::int64_t gathered_count = 0;
    std::int64_t gathered_columns = 0;
  };

  std::byte* address(const expr::Node& node) const;
  void load(const expr::Node& node, Step& step, std::byte* target);
  void store(const expr::Node& node, const Step& step, std::byte* values) const;
  void count_off(const expr::Node& node, std::byte* target) const;
  /// Copies between a buffer and the tile of a stream.
  void exchange(const expr::Node& node, std::byte* buffer, bool into_buffer) const;

  const expr::Graph& graph_;
  const Tiling& tiling_;
  const MoveLoops& moves_ = move_loops();
  const bool streaming_;
  /// The node whose values are computed straight into the output, if any.
  std::size_t written_in_place_;
  SmallVector<Step, 8> steps_;
  Tile tile_;
};

}  // namespace hetra::engine::host
