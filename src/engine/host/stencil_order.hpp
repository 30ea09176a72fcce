#pragma once

#include <cstdint>

#include "engine/host/tiling.hpp"

namespace hetra::engine::host {

/// The order in which to take a space's tiles. It is theirs, except for a stencil whose *slabs*,
/// the slices along the first axis, are too large for a core's cache. There it takes one strip of
/// every slab before the next strip, so that a point's neighbours are still in that cache.
class StencilOrder {
 public:
  explicit StencilOrder(const Tiling& tiling);

  /// The number of the tile whose turn this is.
  std::int64_t operator[](std::int64_t turn) const;

 private:
  std::int64_t slabs_;
  /// In tiles. A strip of zero leaves the order as it is.
  std::int64_t slab_ = 0;
  std::int64_t strip_ = 0;
};

}  // namespace hetra::engine::host
