#pragma once

// Loops in machine code, generated at run time for a run of a graph's nodes. They give the bits
// that the tile loops give, so it is only a matter of speed whether one is used.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "base/immovable.hpp"
#include "engine/host/jit/executable_pages.hpp"
#include "expr/graph.hpp"

namespace hetra::engine::host::jit {

enum class Isa : std::uint8_t { none, avx2, avx512 };

/// A stride along a row, in elements, as far as a loop's code depends on it.
using StrideClass = std::int8_t;
inline constexpr StrideClass kAnyStride = std::numeric_limits<StrideClass>::max();
constexpr StrideClass classify(std::int64_t stride) {
  return stride >= -1 && stride <= 4 ? static_cast<StrideClass>(stride) : kAnyStride;
}

/// How a loop goes through an operand.
struct Access {
  StrideClass stride;
  /// Whether to ask for its lines ahead of their use, as pays for what is in no near cache.
  bool is_prefetched = false;
  /// For a store of float64: the operand gets each row's `kPartialSums` in place of its values.
  bool is_summed = false;
};

/// Everything that decides a loop's code. Addresses, extents and constants are its arguments.
struct Description {
  /// They end in stores. A load, a position or a store names an operand by its slot.
  std::span<const expr::Node> nodes;
  /// One for each operand.
  std::span<const Access> accesses;
  /// Whether to write past the caches. Each stored element must then be aligned to its size, and
  /// lie at the same place in its cache line for all stores.
  bool streaming = false;
};

/// What a loop reads, writes or counts through, for a box of elements.
struct Operand {
  /// The address of the first element, or for a position its offset.
  std::intptr_t start;
  /// In elements, one for each axis of the box.
  const std::int64_t* strides;
  /// That of an element in bytes, or for a position one.
  std::int64_t size;
};

/// A loop's only argument. The operands follow it, and then the vectors that find no register.
struct Frame {
  struct Cursor {
    std::intptr_t start;
    /// The bytes to the next row, and to the next element.
    std::int64_t pitch;
    std::int64_t step;
  };

  std::int64_t rows;
  std::int64_t columns;
  const Element* constants;
  /// Whether an element may be computed twice, so that a row can end in an overlapping vector.
  std::int64_t may_repeat;
  /// For the loop's own use.
  std::int64_t columns_left;
};

struct MachineCode {
  /// The entry is at the start.
  std::vector<std::uint8_t> bytes;
  std::int64_t frame_bytes;
  /// Whether it looks at `Frame::may_repeat`.
  bool can_repeat;
};

class Loop : Immovable {
 public:
  /// Null if the system refuses to make memory executable.
  static std::shared_ptr<const Loop> load(const Description& description, const MachineCode& code);

  Loop(const Description& description, const MachineCode& code, ExecutablePages pages);

  /// Computes a box with at least one element, whose last axis is the row. An output may be
  /// exactly an input, and must not overlap one otherwise.
  void run(std::span<const Operand> operands, std::span<const std::int64_t> extents,
           const Element* constants) const;

  std::size_t mapped_bytes() const { return pages_.size(); }

 private:
  bool is_in_place(std::span<const Operand> operands) const;

  ExecutablePages pages_;
  std::int64_t frame_bytes_;
  bool can_repeat_;
  /// The slots that are stored to.
  SmallVector<std::uint16_t, 4> outputs_;
  /// The most bytes that a load reads beyond its operand's place.
  std::int64_t reach_ = 0;
};

}  // namespace hetra::engine::host::jit
