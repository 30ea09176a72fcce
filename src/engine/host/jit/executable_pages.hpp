#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace hetra::engine::host::jit {

/// Pages of machine code. They are written first and then made executable, and are never both.
class ExecutablePages {
 public:
  /// Nothing if the system refuses, as a hardened one may.
  static std::optional<ExecutablePages> holding(std::span<const std::uint8_t> code);

  void* data() const { return pages_.get(); }
  std::size_t size() const { return pages_.get_deleter().size; }

 private:
  struct Unmap {
    void operator()(void* pages) const;
    std::size_t size;
  };

  ExecutablePages(void* pages, std::size_t size) : pages_(pages, Unmap{size}) {}

  std::unique_ptr<void, Unmap> pages_;
};

}  // namespace hetra::engine::host::jit
