#pragma once

#include <cstddef>
#include <cstring>

namespace hetra::engine::host {

/// Whether a run holds one number throughout, and is long enough to gain from knowing it.
template <class T>
bool is_one_number(const T* run, std::size_t count) {
  return count >= 16 && run[0] == run[count - 1] &&
         std::memcmp(run, run + 1, (count - 1) * sizeof(T)) ==
             0;  // NOLINT(bugprone-suspicious-memory-comparison)
}

}  // namespace hetra::engine::host
