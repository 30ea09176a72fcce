#include "base/address_space.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>

namespace hetra {

std::optional<std::size_t> address_space_limit() noexcept {
  rlim_t least = RLIM_INFINITY;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  }
  return least != RLIM_INFINITY ? std::optional(least) : std::nullopt;
}

bool can_map(std::size_t bytes) noexcept {
  void* const trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

}  // namespace hetra
