#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/immovable.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/stages.hpp"
#include "engine/host/step.hpp"
#include "engine/host/tiling.hpp"
#include "expr/graph.hpp"

namespace hetra::engine::host {

/// Null unless the node computes on its inputs, element by element.
Loop loop_for(const expr::Graph& graph, const expr::Node& node);

inline bool has_effect(const expr::Node& node) {
  return node.action == expr::Action::store || node.action == expr::Action::scatter;
}

/// Nothing unless a chain can start with this operation.
std::optional<Inner> as_inner(Op op, DType type);
Chain chain_for(DType type, Inner inner, Outer outer);

/// The size of the graph's largest element type.
std::int64_t widest_element(const expr::Graph& graph);

/// With buffers of this size, those of most graphs stay in the first-level cache.
inline constexpr std::int64_t kTileBytes = 4096;

/// So many elements that the graph's buffers have `bytes`, or a whole row of `columns` if that is
/// near.
std::int64_t tile_capacity(const expr::Graph& graph, std::int64_t bytes, std::int64_t columns);

/// A graph as the steps that compute one tile, with a buffer for each value that needs one. All
/// threads share it.
///
/// A run of arithmetic is one step if a loop has been generated for it, and otherwise each two
/// operations are. A buffer is reused once its value is dead, and a value that is the same all over
/// the tile gets only a cache line if its users can do with that.
class Program : Immovable {
 public:
  struct Options {
    /// The values that are wanted after each tile.
    std::span<const expr::Value> kept = {};
    /// Those of them whose sums along the rows would do. `Step::is_summed` tells which are given
    /// so.
    std::span<const expr::Value> summable = {};
    /// Whether to write outputs past the caches.
    bool streaming = false;
  };
  Program(const expr::Graph& graph, const Tiling& tiling, const Options& options);

  const expr::Graph& graph;
  const Tiling& tiling;
  const bool streaming;
  /// One for each node.
  SmallVector<Step, 8> steps;
  std::vector<GeneratedStep> generated;
  /// The nodes that have work to do for each tile. A generated loop is there as its last node.
  SmallVector<expr::Value, 16> active;
  /// The summed values that no generated loop sums.
  SmallVector<expr::Value, 4> left_to_sum;
  /// The loads whose next tile is fetched while tile loops compute, and how many loops those are.
  SmallVector<expr::Value, 4> prefetched;
  std::size_t tile_loops = 0;
  /// The node whose values are computed straight into the output, if any.
  std::size_t written_in_place;
  std::int64_t buffer_bytes = 0;

 private:
  void describe(const expr::Node& node, Step& step) const;
  void activate(expr::Value number);
  /// Whether this is not the last of its generated loop's nodes in `active`.
  bool continues_loop(std::size_t place) const;
  void make_chain(std::size_t number);
  void drop_unused();
  void choose_sums(std::span<const expr::Value> summable);
  bool has_long_rows(std::size_t slot) const;
  void pitch_loads(std::span<const expr::Value> kept);
  void place_output();
  void plan_prefetches();
  /// Gives a clip, or a choice by a test of one value, a single step.
  void join_choice(std::size_t number);
  /// Lets logic, choices and casts read bools as they lie in memory.
  void skip_conversions(std::size_t number);
  /// Whether this value is computed for each element, and for one user alone.
  bool can_absorb(expr::Value value) const;
  void assign_buffers();
};

}  // namespace hetra::engine::host
