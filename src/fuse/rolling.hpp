#pragma once

// A roll is a slice of its source on each side of the place where it wraps around, its *seam*. So a
// loop nest that is cut at the seams into boxes can read it through plain strides, and never store
// it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fuse/term.hpp"

namespace hetra::fuse {

/// A part of a loop nest.
struct Box {
  Dims origin;
  Dims extents;
};

/// Where a box has to be cut: before its index `at` along `axis`. That is zero if no cut would do.
struct Seam {
  std::size_t axis = 0;
  std::int64_t at = 0;
};

/// `map` has a row for each axis of the roll: the index at the box's first element, and then the
/// step along each of the box's axes. This changes it to give the source's indices, unless a seam
/// runs through the box.
std::optional<Seam> map_to_source(const Term& roll, const Dims& extents,
                                  std::span<std::int64_t> map);

}  // namespace hetra::fuse
