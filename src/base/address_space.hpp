#pragma once

// A limit such as `ulimit -v` makes allocations fail long before the machine's memory is full.

#include <cstddef>
#include <optional>

namespace hetra {

/// The most bytes that the process may map, if it has a limit.
std::optional<std::size_t> address_space_limit() noexcept;

/// Whether it could map so many more now.
bool can_map(std::size_t bytes) noexcept;

}  // namespace hetra
