#pragma once

// Pending work is a list of terms, each of them one array operation, and the buffers that they use.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "fuse/pass.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::fuse {

/// A term that costs no more than this is computed wherever it is used, however often.
inline constexpr double kTrivialCost = 3;

struct Term;

/// An array's memory, which may be a placeholder.
struct Buffer {
  /// As a `last_use`: the program still has an array of it.
  static constexpr std::size_t kLive = std::numeric_limits<std::size_t>::max();

  runtime::Block& block() const { return memory.handle(); }
  bool is_free() const { return memory == Memory(nullptr); }
  bool is_live() const { return last_use == kLive; }
  bool is_in_use() const { return uses != 0 || definition != nullptr; }

  Memory memory{nullptr};
  /// The term that gives all its elements their values, until that has been computed. Those who
  /// read the buffer can inline the term, and then it may never need memory.
  Term* definition = nullptr;

  /// How often pending terms read it or write to it, its definition aside.
  std::size_t uses = 0;
  const Buffer* next_large = nullptr;
  /// While the list is tidied: whether a term that stays writes to it.
  bool is_target = false;

  // Each issue works these out afresh.

  /// The position after the last of those terms, or zero if there is none.
  std::size_t last_use = 0;
  /// One bit, if something is about to change the buffer. Beyond 64 of those, some share a bit.
  std::uint64_t change_bit = 0;
};

/// What a term reads through one slot of its graph.
struct Source {
  /// Null if it only counts.
  Buffer* buffer;
  DType type;
  bool is_origin;
  /// Whether each element of the term reads the same element of the buffer's definition.
  bool is_whole;
};

/// How a view walks through a term: one step of the view is `count` steps along the term's `axis`.
/// For `y[:, ::-2]`, the view's second axis has `{.axis = 1, .count = -2}`.
struct AxisStep {
  std::int64_t axis = 0;
  std::int64_t count = 0;
};

/// A source as indices of the term that defines its buffer.
struct Slicing {
  /// Nothing unless each axis of the view runs along one axis of `definition`. Slices, broadcasts
  /// and transposes do; a `reshape` that joins two axes does not.
  static std::optional<Slicing> of(const Term& reader, std::size_t slot, const Term& definition);

  /// The definition's indices at the reader's first element.
  Dims starts;
  /// One for each axis of the reader.
  SmallVector<AxisStep, 6> steps;
};

/// How many elements the fastest axes of a view have, counting only axes that are short and leave
/// no gaps: 3 for an image of shape (1080, 1920, 3), and 1 for a long vector. Offsets below that
/// depend on no long extent, so a kernel can have them compiled in and still serve every size.
std::int64_t inner_size_of(const Dims& extents, std::span<const std::int64_t> strides);

/// A pass that has not run. It is either the definition of its target, or a write to it.
struct Term {
  enum class State : std::uint8_t { pending, scheduled, done };

  /// Takes on a pass, but for its buffers.
  void assign(const Pass& pass);
  /// Works out what follows from the definitions beneath it that are pending.
  void measure();

  const Dims& extents() const { return space.extents(); }
  bool is_roll() const { return !shifts.empty(); }
  bool is_write() const { return target->definition != this; }
  /// The definition of what it reads through a slot, or null if that will be in memory.
  Term* pending_input(std::size_t slot) const {
    const Buffer* const buffer = sources[slot].buffer;
    Term* const term = buffer != nullptr ? buffer->definition : nullptr;
    return term != nullptr && term->state == State::pending ? term : nullptr;
  }
  /// Whether it is worth a kernel that serves only its own short extents.
  bool may_specialise() const;

  expr::Graph graph;
  /// Has a stream for each source.
  plan::Space space{Dims{1}};
  SmallVector<Source, 4> sources;
  expr::Value value = 0;
  bool reduces = false;
  bool is_traced = false;
  State state = State::pending;
  /// Empty unless it reduces.
  AxisReduction reduction{};
  /// Empty unless it is a roll. See `Pass::shifts`.
  Dims shifts;
  /// See `Pass::call`.
  std::int64_t call = 0;

  /// Where the program asked for it, if a profile was running.
  std::string line;

  /// The view that it writes. A sum over the rows of a 5 by 7 matrix has the extents (5, 7) and the
  /// shape (5, 1). A definition's strides leave no gaps.
  Buffer* target = nullptr;
  DType type = DType::boolean;
  Dims shape;
  Dims strides;
  std::int64_t offset = 0;
  /// The number of elements in `shape`.
  std::int64_t size = 0;

  /// How many elements are reduced into each of its own.
  std::int64_t length = 1;
  /// The only reduced axis, if there is just one and it is the fastest in memory.
  std::optional<std::size_t> row_axis;
  /// Whether its reduction must not be unrolled, as when that has made a kernel too large.
  bool keeps_loop = false;

  // From `measure`.

  /// About how many additions one element costs.
  double cost = 0;
  /// The most terms on a path down from it, and the most reductions.
  std::int64_t depth = 0;
  std::int64_t reduction_depth = 0;
  /// The number of elements in the largest array that is read.
  std::int64_t largest_input = 0;
  /// The `change_bit`s of all that is read.
  std::uint64_t reads = 0;

  // For the walks through the list.

  /// Terms that share pending work form a family, whose head is reached by following these.
  Term* relative = nullptr;
  /// The last walk that visited it, as a number from `new_walk`.
  std::uint64_t last_walk = 0;
  /// In the walk for shared terms, the root of the first kernel that would compute it.
  const Term* first_root = nullptr;
  /// The last kernel that inlined it, likewise, and how often that did so.
  std::uint64_t last_kernel = 0;
  double times_inlined = 0;
};

using Terms = SmallVector<Term*, 8>;

/// A number for a walk through terms that no earlier one has had.
std::uint64_t new_walk();

/// As `std::erase_if`.
template <class Vector, class Predicate>
void erase_where(Vector& vector, const Predicate& predicate) {
  vector.resize(std::remove_if(vector.begin(), vector.end(), predicate) - vector.begin());
}

}  // namespace hetra::fuse
