#include "engine/host/stencil_order.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"

namespace hetra::engine::host {
namespace {

/// The bytes of an element of each stream that is one slab beyond another.
std::int64_t reread_bytes(const plan::Space& space) {
  const auto streams = space.streams();
  std::int64_t bytes = 0;
  for (std::size_t slot = 0; slot < streams.size(); ++slot) {
    const plan::Stream& stream = streams[slot];
    const auto is_before = [&](const plan::Stream& other) {
      return other.base == stream.base && other.offset + space.stride(slot, 0) == stream.offset;
    };
    if (stream.has_memory() && space.stride(slot, 0) != 0 &&
        std::ranges::any_of(streams, is_before)) {
      bytes += size_of(stream.type);
    }
  }
  return bytes;
}

}  // namespace

StencilOrder::StencilOrder(const Tiling& tiling) : slabs_(tiling.space().extents()[0]) {
  // The strips of the other streams, and of the slabs between, need room too.
  constexpr std::int64_t kStripBytes = 128 << 10;
  constexpr std::int64_t kLeastSlab = 8 << 10;
  const plan::Space& space = tiling.space();
  if (tiling.box().size() == space.rank()) return;
  const std::int64_t elements = element_count(std::span(space.extents()).subspan(1));
  const std::int64_t bytes = elements < kLeastSlab ? 0 : elements * reread_bytes(space);
  if (bytes <= 2 * kStripBytes) return;
  slab_ = tiling.size() / slabs_;
  strip_ = ceil_div(slab_, ceil_div(bytes, kStripBytes));
}

std::int64_t StencilOrder::operator[](std::int64_t turn) const {
  if (strip_ == 0) return turn;
  const std::int64_t first = turn / (strip_ * slabs_) * strip_;
  const std::int64_t width = std::min(strip_, slab_ - first);
  const std::int64_t within = turn - first * slabs_;
  return within / width * slab_ + first + within % width;
}

}  // namespace hetra::engine::host
