#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace hetra::engine::host {

struct alignas(64) CacheLine {
  std::byte bytes[64];
};

/// This thread's working memory for `Purpose`, valid until it next asks for it.
template <class Purpose>
std::byte* scratch(std::int64_t bytes) {
  thread_local std::vector<CacheLine> lines;
  const auto needed = static_cast<std::size_t>(bytes) / sizeof(CacheLine) + 1;
  if (lines.size() < needed) lines.resize(needed);
  return lines.front().bytes;
}

}  // namespace hetra::engine::host
