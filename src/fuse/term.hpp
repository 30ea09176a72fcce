#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "array/tracer.hpp"

namespace hetra::fuse {

/// Axes up to this long may be unrolled into a kernel's graph.
inline constexpr std::int64_t kShortAxis = 32;

/// About what writing an element to memory and reading it back costs, in additions.
inline constexpr double kStoringCost = 24;

struct Term;
using TermPointer = std::shared_ptr<Term>;

/// One step along an axis of a pass is `count` steps along `axis` of a term.
struct Stride {
  std::int64_t axis = 0;
  std::int64_t count = 0;
};

/// What a pass reads through one slot: a term, memory, or with neither a count.
struct Source {
  /// Nothing if the view is no box of the term's indices, as when it joins two axes.
  static std::optional<Source> of_term(TermPointer term, const Pass& pass, std::size_t slot);
  static Source of_memory(Memory memory, const Pass& pass, std::size_t slot);
  static Source of_count(const Pass& pass, std::size_t slot);

  TermPointer term = nullptr;
  /// The term's indices at the pass's first element.
  Dims starts = {};
  SmallVector<Stride, 6> steps = {};

  std::optional<Memory> memory = std::nullopt;
  std::int64_t offset = 0;
  Dims strides = {};
  /// See `small_block`.
  std::int64_t block = 1;
};

/// The elements in the fastest axes of a view, as far as those are short and without gaps. Offsets
/// within such a block do not depend on any long extent, so a kernel may have them compiled in.
std::int64_t small_block(const Layout& layout);

/// An array's value, as a pass that has not been run. Its value never changes.
struct Term : std::enable_shared_from_this<Term> {
  Term(const Pass& pass, const AxisReduction* folding, const Array& target,
       std::vector<Source> sources);

  /// Whether computing it would read this block.
  bool reads(const runtime::Block& block, std::uint64_t search);
  /// New memory for it, with these strides.
  Array allocate(const Dims& strides) const;
  void keep(Array array);

  const Queue queue;
  const UsmKind kind;
  const DType type;
  /// The pass's extents, and the array's: those with each reduced one made 1.
  const Dims extents;
  const Dims shape;
  /// Those that the program sees, which leave no gaps.
  const Dims strides;
  const expr::Graph graph;
  const expr::Value value;
  const bool reduces;
  /// Empty unless it reduces.
  const AxisReduction folding;
  /// By slot. They are let go once it is stored.
  std::vector<Source> sources;
  /// With any strides.
  std::optional<Array> stored;

  /// The elements behind each of its own.
  std::int64_t length = 1;
  /// The only reduced axis, if there is just one and it is the fastest in memory.
  std::optional<std::size_t> row_axis;
  /// Whether its reduction must not be unrolled, as when that has made a kernel too large.
  bool keeps_loop = false;

  // These take in the terms beneath it.

  /// About how many additions one element costs.
  double cost = 0;
  std::int64_t depth = 0;
  /// The most reductions on a path to its sources.
  std::int64_t level = 0;
  /// The elements in the largest array that is read.
  std::int64_t largest_input = 0;

  /// The last search through the graph that came by here.
  std::uint64_t searched = 0;
};

/// A number for a search through the graph that no earlier one has had.
std::uint64_t new_search();

}  // namespace hetra::fuse
