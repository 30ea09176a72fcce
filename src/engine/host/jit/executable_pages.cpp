#include "engine/host/jit/executable_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "base/arithmetic.hpp"

namespace hetra::engine::host::jit {

std::optional<ExecutablePages> ExecutablePages::holding(std::span<const std::uint8_t> code) {
  const auto size = round_up<std::size_t>(code.size(), sysconf(_SC_PAGESIZE));
  void* const data = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (data == MAP_FAILED) return std::nullopt;
  ExecutablePages pages(data, size);
  std::memcpy(data, code.data(), code.size());
  if (mprotect(data, size, PROT_READ | PROT_EXEC) != 0) return std::nullopt;
  return pages;
}

void ExecutablePages::Unmap::operator()(void* pages) const { munmap(pages, size); }

}  // namespace hetra::engine::host::jit
