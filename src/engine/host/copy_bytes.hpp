#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace hetra::engine::host {

/// `memcpy`. The C library gives longer copies to `rep movsb`, which on AMD's CPUs is several times
/// slower if the two addresses lie differently in their cache lines, as when an array is shifted.
inline void copy_bytes(std::byte* target, const std::byte* source, std::size_t bytes) {
  constexpr std::size_t kVectorised = 2048;
  const bool are_alike =
      (reinterpret_cast<std::uintptr_t>(target) ^ reinterpret_cast<std::uintptr_t>(source)) % 64 ==
      0;
  const std::size_t piece = are_alike ? bytes : kVectorised;
  for (std::size_t at = 0; at < bytes; at += piece) {
    std::memcpy(target + at, source + at, std::min(piece, bytes - at));
  }
}

}  // namespace hetra::engine::host
