#pragma once

#include <cstdint>
#include <ranges>
#include <type_traits>

namespace hetra {

/// FNV-1a over bytes or words. Unlike `std::hash` it is the same in every build, so it can name
/// and check files.
template <std::ranges::range Range>
constexpr std::uint64_t stable_hash(const Range& values) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const auto value : values) {
    hash = (hash ^ static_cast<std::make_unsigned_t<decltype(value)>>(value)) * 0x100000001b3;
  }
  return hash;
}

}  // namespace hetra
