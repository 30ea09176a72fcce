#pragma once

#include <cstddef>
#include <cstdint>

#include "plan/space.hpp"

namespace hetra::engine::host {

/// A box within a space, small enough for its values to stay in cache.
struct Tile {
  /// The box's extents on the axes that tiles span, which are the last ones.
  Dims extents;
  std::int64_t count = 0;
  /// The number of its first element, in C order of the space.
  std::int64_t position = 0;
  /// Each stream's offset at that element.
  SmallVector<std::int64_t, 4> offsets;
};

/// Cuts a space into tiles, numbered in C order.
class Tiling {
 public:
  /// Tiles of at most `capacity` elements that follow one another in C order. Short axes are taken
  /// whole and together, so the loops stay long.
  static Tiling runs(const plan::Space& space, std::int64_t capacity);
  /// Tiles of at most `rows` by `columns` over the last two axes.
  static Tiling blocks(const plan::Space& space, std::int64_t rows, std::int64_t columns);

  const plan::Space& space() const { return *space_; }
  std::int64_t size() const { return size_; }
  /// The extents of a whole tile, on the last axes.
  const Dims& box() const { return box_; }
  /// The elements in the largest tile.
  std::int64_t capacity() const { return capacity_; }
  /// Whether each tile of this stream is one run of memory.
  bool is_contiguous(std::size_t slot) const;

  /// Whether each tile of this stream is one element.
  bool is_uniform(std::size_t slot) const;
  /// Whether a tile has just one row along the last axis.
  bool has_single_rows() const { return capacity_ == box_.back(); }

  void locate(std::int64_t number, Tile& tile) const;

 private:
  Tiling(const plan::Space& space, Dims box);

  const plan::Space* space_;
  Dims box_;
  /// The tiles along each axis of the space.
  Dims counts_;
  std::int64_t size_ = 1;
  std::int64_t capacity_;
};

}  // namespace hetra::engine::host
