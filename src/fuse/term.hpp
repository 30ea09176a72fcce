#pragma once

// What a trace records: a graph of terms, each of them one array operation that has not run yet.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "array/tracer.hpp"

namespace hetra::fuse {

/// About what writing an element to memory and reading it back costs, in additions.
inline constexpr double kStoringCost = 24;

struct Term;
using TermPointer = std::shared_ptr<Term>;

/// How a view walks through a term: one step of the view is `count` steps along the term's `axis`.
/// For `y[:, ::-2]`, the view's second axis has `{.axis = 1, .count = -2}`.
struct AxisStep {
  std::int64_t axis = 0;
  std::int64_t count = 0;
};

/// What a pass reads through one slot: a view of a term, a view of memory, or, if it has neither,
/// a counter such as that of `arange`.
struct Source {
  /// Nothing unless each axis of the view runs along one axis of the term. Slices, broadcasts and
  /// transposes do; a `reshape` that joins two axes does not.
  static std::optional<Source> of_term(TermPointer term, const Pass& pass, std::size_t slot);
  static Source of_memory(Memory memory, const Pass& pass, std::size_t slot);
  static Source of_count(const Pass& pass, std::size_t slot);

  TermPointer term = nullptr;
  /// The term's indices at the pass's first element.
  Dims starts = {};
  /// One for each axis of the pass.
  SmallVector<AxisStep, 6> steps = {};

  std::optional<Memory> memory = std::nullopt;
  std::int64_t offset = 0;
  Dims strides = {};
  /// The `inner_size_of` the view of memory.
  std::int64_t inner_size = 1;
};

/// How many elements the fastest axes of a view have, counting only axes that are short and leave
/// no gaps: 3 for an image of shape (1080, 1920, 3), and 1 for a long vector. Offsets below that
/// depend on no long extent, so a kernel can have them compiled in and still serve every size.
std::int64_t inner_size_of(const Layout& layout);

/// An array's value, as the pass that would compute it. That value never changes: a write to the
/// array gives it another term.
struct Term : std::enable_shared_from_this<Term> {
  /// `axis_reduction` is null for an element-wise pass.
  Term(const Pass& pass, const AxisReduction* axis_reduction, const Array& target,
       std::vector<Source> inputs);

  /// Whether computing it would read this block. `search` is from `new_search`.
  bool reads(const runtime::Block& block, std::uint64_t search);
  /// Notes that `array` now holds its value, and lets go of its sources.
  void set_stored(Array array);

  const Queue queue;
  const UsmKind kind;
  const DType type;
  /// The pass's extents, and the array's shape. A sum over the rows of a 5 by 7 matrix has the
  /// extents (5, 7) and the shape (5, 1).
  const Dims extents;
  const Dims shape;
  /// The array's strides as the program sees them. They leave no gaps.
  const Dims strides;
  const expr::Graph graph;
  const expr::Value value;
  const bool reduces;
  /// Empty unless it reduces.
  const AxisReduction reduction;
  /// One for each slot of the graph, until it is stored.
  std::vector<Source> sources;
  /// Its value, once that is computed. A reduction's may have other strides than `strides`.
  std::optional<Array> stored;

  /// How many elements are reduced into each of its own.
  std::int64_t length = 1;
  /// The only reduced axis, if there is just one and it is the fastest in memory.
  std::optional<std::size_t> row_axis;
  /// Whether its reduction must not be unrolled, as when that has made a kernel too large.
  bool keeps_loop = false;

  // These cover the terms beneath it too, down to those that were stored when it was recorded.

  /// About how many additions one element costs.
  double cost = 0;
  /// The most terms on a path down from it, and the most reductions.
  std::int64_t depth = 0;
  std::int64_t reduction_depth = 0;
  /// The number of elements in the largest array that is read.
  std::int64_t largest_input = 0;

  /// The last search that visited it, so that no search does so twice.
  std::uint64_t last_search = 0;
};

/// A number for a search through the graph that no earlier one has had.
std::uint64_t new_search();

}  // namespace hetra::fuse
