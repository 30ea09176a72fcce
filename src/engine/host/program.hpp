#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/immovable.hpp"
#include "engine/host/loops.hpp"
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

/// So many elements that the graph's buffers stay in the first-level cache, or a whole row of
/// `columns` if that is near.
std::int64_t tile_capacity(const expr::Graph& graph, std::int64_t widest, std::int64_t columns);

/// A graph as the steps that compute one tile, with a buffer for each value that needs one. All
/// threads share it.
///
/// Two arithmetic operations in a row are one step. A buffer is reused once its value is dead, and
/// a value that is the same all over the tile gets only a cache line if its users can do with that.
class Program : Immovable {
 public:
  /// One for each node.
  struct Step {
    /// Whether it is an operation on uniform values, which needs doing for one element only.
    bool is_scalar() const { return is_uniform && loop != nullptr; }
    bool is_loop() const { return !is_uniform && loop != nullptr; }

    Loop loop = nullptr;
    Chain chain = nullptr;
    std::array<expr::Value, 3> inputs = {};
    std::uint8_t arity = 0;
    /// It is computed within its user's step, or nothing needs it.
    bool is_absorbed = false;
    /// It has one value for the whole tile, and then whether only a line of that is kept.
    bool is_uniform = false;
    bool is_line = false;
    /// It has one value for the whole space.
    bool is_fixed = false;
    /// A load or store that needs no gather or scatter.
    bool is_contiguous = false;
    /// Its values are in an array whose rows are contiguous, with gaps between them.
    bool is_pitched = false;
    /// It or an input is pitched, so its loop is called for each row.
    bool by_rows = false;
    std::uint16_t uses = 0;
    std::int64_t buffer = 0;
  };

  /// The values `kept` are wanted after each tile. `streaming` writes outputs past the caches.
  Program(const expr::Graph& graph, const Tiling& tiling, std::span<const expr::Value> kept = {},
          bool streaming = false);

  const expr::Graph& graph;
  const Tiling& tiling;
  const bool streaming;
  SmallVector<Step, 8> steps;
  /// The nodes that have work to do for each tile.
  SmallVector<expr::Value, 16> active;
  /// The node whose values are computed straight into the output, if any.
  std::size_t written_in_place;
  std::int64_t buffer_bytes = 0;

 private:
  void describe(const expr::Node& node, Step& step) const;
  void make_chain(std::size_t number);
  void drop_unused();
  bool has_long_rows(std::size_t slot) const;
  void pitch_loads(std::span<const expr::Value> kept);
  void place_output();
  /// Gives a clip, or a choice by a test of one value, a single step.
  void join_choice(std::size_t number);
  /// Lets logic, choices and casts read bools as they lie in memory.
  void skip_conversions(std::size_t number);
  /// Whether this value is computed for each element, and for one user alone.
  bool can_absorb(expr::Value value) const;
  void assign_buffers();
};

}  // namespace hetra::engine::host
