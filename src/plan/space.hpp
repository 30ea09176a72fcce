#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "hetra/dims.hpp"
#include "hetra/dtype.hpp"

namespace hetra::plan {

/// What a loop nest walks through: an array's memory, or with no `base` just a running offset.
struct Stream {
  std::byte* base;
  /// In elements, like the strides.
  std::int64_t offset;
  DType type;

  bool has_memory() const { return base != nullptr; }
  std::byte* first() const { return base + offset * size_of(type); }
};

/// A loop nest: its extents, the last varying fastest, and each stream's stride on each axis.
class Space {
 public:
  explicit Space(Dims extents) : extents_(std::move(extents)) {}

  /// Returns the stream's slot. There is one stride for each axis.
  std::size_t add(const Stream& stream, std::span<const std::int64_t> strides) {
    streams_.emplace_back(stream.base, stream.offset, stream.type);
    strides_.append(strides);
    return streams_.size() - 1;
  }
  void rebase(std::size_t slot, std::byte* base) { streams_[slot].base = base; }
  void replace(std::size_t slot, Stream stream, std::span<const std::int64_t> strides);

  const Dims& extents() const { return extents_; }
  std::size_t rank() const { return extents_.size(); }
  std::span<const Stream> streams() const { return streams_; }
  std::span<const std::int64_t> strides(std::size_t slot) const {
    return {strides_.data() + slot * rank(), rank()};
  }
  std::int64_t stride(std::size_t slot, std::size_t axis) const {
    return strides_[slot * rank() + axis];
  }

  /// The axes, from the slowest to the fastest in memory. Where streams disagree, `lead` decides,
  /// and after it the earlier ones.
  Dims memory_order(std::size_t lead = 0) const;

  /// Walks `axis` from its other end.
  void flip(std::size_t axis);

  /// Some of a space's axes, made fewer: those of extent one are dropped, and neighbours that every
  /// stream crosses in equal steps are joined. At least one is left.
  struct Run {
    Dims extents;
    /// The axis whose strides each new axis takes; -1 for strides of zero.
    Dims sources;
  };
  Run collapse(const Dims& axes) const;
  Space rearranged(const Run& run) const;

 private:
  Dims extents_;
  SmallVector<Stream, 4> streams_;
  SmallVector<std::int64_t, 16> strides_;
};

}  // namespace hetra::plan
