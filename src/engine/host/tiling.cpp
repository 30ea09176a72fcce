#include "engine/host/tiling.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"

namespace hetra::engine::host {

Tiling Tiling::runs(const plan::Space& space, std::int64_t capacity) {
  const Dims& extents = space.extents();
  std::size_t first = space.rank() - 1;
  std::int64_t whole = 1;
  while (first > 0 && extents[first] * whole <= capacity) whole *= extents[first--];
  Dims box{std::span(extents).subspan(first)};
  if (box[0] * whole > capacity) box[0] = capacity / whole;
  return {space, std::move(box)};
}

Tiling Tiling::blocks(const plan::Space& space, std::int64_t rows, std::int64_t columns) {
  const Dims& extents = space.extents();
  return {space, {std::min(rows, extents[space.rank() - 2]), std::min(columns, extents.back())}};
}

Tiling::Tiling(const plan::Space& space, Dims box)
    : space_(&space),
      box_(std::move(box)),
      counts_(space.extents()),
      capacity_(element_count(box_)) {
  const std::size_t first = space.rank() - box_.size();
  for (std::size_t i = 0; i < box_.size(); ++i) {
    counts_[first + i] = ceil_div(counts_[first + i], box_[i]);
  }
  size_ = element_count(counts_);
}

bool Tiling::is_contiguous(std::size_t slot) const {
  const std::size_t first = space_->rank() - box_.size();
  std::int64_t expected = 1;
  bool is_cut = false;
  for (std::size_t i = box_.size(); i-- > 0;) {
    if (box_[i] > 1 && (is_cut || space_->stride(slot, first + i) != expected)) return false;
    expected *= box_[i];
    is_cut |= counts_[first + i] > 1;
  }
  return true;
}

bool Tiling::is_uniform(std::size_t slot) const {
  const auto strides = space_->strides(slot).last(box_.size());
  for (std::size_t i = 0; i < box_.size(); ++i) {
    if (box_[i] > 1 && strides[i] != 0) return false;
  }
  return true;
}

void Tiling::locate(std::int64_t number, Tile& tile) const {
  const std::size_t first = space_->rank() - box_.size();
  const auto streams = space_->streams();
  tile.extents = box_;
  tile.position = 0;
  tile.offsets.resize(streams.size());
  for (std::size_t slot = 0; slot < streams.size(); ++slot) {
    tile.offsets[slot] = streams[slot].offset;
  }

  std::int64_t inner = 1;
  for (std::size_t axis = space_->rank(); number != 0 && axis-- > 0;) {
    const std::int64_t outer = number < counts_[axis] ? 0 : number / counts_[axis];
    std::int64_t start = number - outer * counts_[axis];
    number = outer;
    if (axis >= first) {
      start *= box_[axis - first];
      tile.extents[axis - first] = std::min(box_[axis - first], space_->extents()[axis] - start);
    }
    for (std::size_t slot = 0; slot < streams.size(); ++slot) {
      tile.offsets[slot] += start * space_->stride(slot, axis);
    }
    tile.position += start * inner;
    inner *= space_->extents()[axis];
  }
  tile.count = element_count(tile.extents);
}

}  // namespace hetra::engine::host
