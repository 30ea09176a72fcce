#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "base/immovable.hpp"
#include "engine/engine.hpp"
#include "fuse/term.hpp"

namespace hetra::fuse {

/// The loops of a kernel.
struct Frame {
  Dims extents;
  /// Empty for a map.
  AxisSet reduced;
  /// The axes whose every index gets nodes of its own, in place of a loop.
  AxisSet unrolled = {};
  bool may_unroll = true;
};

/// A reduction over just the loops of a frame that also unrolls, such as a count beside the sums
/// of a few channels. It can share that kernel, and whatever both read.
struct Guest {
  /// Nothing unless its axes match the loops in order, those of extent 1 aside.
  static std::optional<Guest> of(const TermPointer& term, const Frame& frame);

  TermPointer term;
  /// The frame's axis for each of the term's, or -1 for one of extent 1.
  Dims axes;
};

/// What must change before some terms fit one kernel.
struct Obstacle {
  enum class Remedy : std::uint8_t {
    store,      ///< Compute `term` first.
    keep_loop,  ///< Do not unroll the reduction of `term`.
    unroll,     ///< Unroll `axes` too.
    roll,       ///< Unroll no axis of the frame.
    split,      ///< Give the terms kernels of their own.
  };
  Remedy remedy;
  TermPointer term = nullptr;
  AxisSet axes = {};
};

/// One graph over one space for some terms, with all that they read inlined.
///
/// A term is inlined at a place: each of its indices as an affine function of the kernel's. That
/// takes care of slices, broadcasts and transposes. A short reduction is unrolled, and a long one
/// along the kernel's rows becomes a fold. For a term that would be computed too often, or that
/// cannot be inlined, it stops at an obstacle.
class Lowering : Immovable {
 public:
  /// The value of a root, before its reduction if the frame reduces, where the unrolled axes have
  /// the indices `at`. The other indices in that are zero.
  struct Output {
    Term* root;
    Dims at;
    expr::Value value;
  };

  Lowering(std::span<const TermPointer> roots, const Frame& frame);

  /// The guest's value before its reduction. This may meet an obstacle too.
  expr::Value lower(const Guest& guest);

  /// Adds a store of `value` to the part of `target` that is at these indices.
  std::size_t store(const Array& target, const Dims& at, expr::Value value);

  std::optional<Obstacle> obstacle;
  expr::Graph graph;
  /// The frame's, with each unrolled extent made 1.
  plan::Space space;
  SmallVector<runtime::Block*, 8> blocks;
  std::vector<Output> outputs;
  /// The axis along which the graph folds, if it does.
  std::optional<std::size_t> folded_axis;

 private:
  /// For each axis of a term, a row: its index at the kernel's first element, and then its step
  /// along each axis of the kernel.
  using Place = SmallVector<std::int64_t, 24>;
  struct Hash {
    std::size_t operator()(const Place& place) const;
  };

  void lower_roots(const Dims& at);
  /// The value of the term's array.
  expr::Value value_at(Term& term, const Place& place);
  /// The value of the term's graph.
  expr::Value element_at(Term& term, const Place& place);
  expr::Value unroll(Term& term, Place place);
  expr::Value source_at(const Source& source, const expr::Node& node, const Place& place);
  /// Nothing if it should be inlined.
  std::optional<Obstacle> judge(Term& term, const Place& place);
  bool can_fold(const Term& term, const Place& place) const;
  Obstacle shrink() const;

  /// A stream's offset and then its strides.
  Place address(std::int64_t offset, const Dims& strides, const Place& place) const;
  expr::Value load(const Memory& memory, DType type, Place address, std::int64_t first,
                   std::int64_t block);
  std::size_t stream(runtime::Block* block, DType type, const Place& address);
  /// Calls `make` only the first time that it meets this key, which it extends by the tags.
  template <class Make>
  expr::Value once(Place key, const void* owner, std::int64_t tag, const Make& make);

  const std::span<const TermPointer> roots_;
  const Frame& frame_;
  const engine::Limits limits_;
  /// The numbers in one row of a place.
  const std::size_t pitch_;
  std::optional<std::size_t> row_axis_;
  std::unordered_map<Place, expr::Value, Hash> known_;
  std::unordered_map<const Term*, double> visits_;
  /// The outermost reduction that was unrolled, and the inlined term that added the most nodes.
  Term* unrolled_ = nullptr;
  Term* largest_ = nullptr;
  std::size_t largest_size_ = 0;
};

}  // namespace hetra::fuse
