#pragma once

// What an array function hands over to be recorded.

#include <cstdint>
#include <span>

#include "base/shape.hpp"
#include "expr/graph.hpp"
#include "expr/reducers.hpp"
#include "hetra/memory.hpp"
#include "plan/space.hpp"

namespace hetra::fuse {

/// What one stream of a pass reads.
struct Input {
  /// Null if the stream only counts, as for `arange`.
  const Memory* memory;
  DType type;
  /// Whether the stream stays at an array's first element, to gather from.
  bool is_origin;
};

/// The view that a pass writes.
struct Output {
  const Memory& memory;
  DType type;
  const Dims& shape;
  const Dims& strides;
  std::int64_t offset;
};

/// How the values of a pass are reduced.
struct AxisReduction {
  expr::Reducer reducer;
  AxisSet axes;
  /// For the reducer's `finish`, such as the number of elements for a mean.
  Element divisor;
};

/// A loop over `space` that computes `value` for each element. The streams' addresses mean nothing,
/// since an array may have no memory yet. No memory here has a proxy.
struct Pass {
  const plan::Space& space;
  const expr::Graph& graph;
  /// One for each stream.
  std::span<const Input> inputs;
  expr::Value value;
  /// Null for an element-wise pass. The output of a reduction is all of a new placeholder.
  const AxisReduction* reduction;
  Output output;
  /// Whether it is part of a fused call, which would rather compile and recompute than store.
  bool is_traced;
  /// For a roll, which only copies its one input: by how much along each axis, within its extent.
  std::span<const std::int64_t> shifts = {};
  /// The passes for the outputs of one call of a user's function share a number other than zero.
  /// They come one after another, with one graph.
  std::int64_t call = 0;
};

}  // namespace hetra::fuse
