#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "hetra/export.hpp"
#include "hetra/memory.hpp"

namespace hetra {

/// Consecutive bytes of a Memory, which it keeps alive.
class HETRA_API Region {
 public:
  /// All the bytes of `memory`.
  // NOLINTNEXTLINE(google-explicit-constructor): memory stands for all of its bytes.
  Region(Memory memory) : memory_(std::move(memory)), size_(memory_.size()) {}

  /// New memory whose address is a multiple of `alignment`: a power of two, or zero for any.
  static Region allocate(const Queue& queue, UsmKind kind, std::size_t bytes,
                         std::size_t alignment = 0);
  /// The bytes from `pointer` to the end of the live Memory that it points into, if there is one.
  /// Memory from `borrow_host` is not found.
  static std::optional<Region> find(const void* pointer);

  /// Throws if the part would reach outside.
  Region slice(std::size_t offset, std::size_t bytes) const;
  /// Its first bytes. Throws if it has fewer.
  Region first(std::size_t bytes) const { return slice(0, bytes); }

  /// The block that it lies in.
  const Memory& memory() const { return memory_; }
  /// Where it starts in `memory()`, in bytes.
  std::size_t offset() const { return offset_; }
  /// Its size in bytes.
  std::size_t size() const { return size_; }
  /// See `Memory::data`.
  std::byte* data() const { return memory_.data() + offset_; }

 private:
  Memory memory_;
  std::size_t offset_ = 0;
  std::size_t size_;
};

}  // namespace hetra
