#pragma once

// Checks on indices and bins. Each waits for the queue, unless it has seen the same array before
// and nothing can have written to its memory since.

#include <cstdint>

#include "hetra/array.hpp"

namespace hetra {

/// The greatest `index - start`, for a `start` of zero or less. It is 2^63 or more if an index is
/// below `start`. There must be an index.
HETRA_API std::uint64_t farthest_from(const Array& indices, std::int64_t start);

/// Whether all indices are from `start`, which is zero or less, up to `stop`.
HETRA_API bool are_within(const Array& indices, std::int64_t start, std::int64_t stop);

/// Whether indices within an axis of `extent` name each place once at most. Finding that out pays
/// only for an array that is used again, so the first answer is always false.
bool are_known_distinct(const Array& indices, std::int64_t extent);

/// Whether no element of a vector is less than the one before.
HETRA_API bool never_falls(const Array& x);

}  // namespace hetra
