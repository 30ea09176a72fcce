#include "hetra/region.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "runtime/memory/directory.hpp"

namespace hetra {

Region Region::allocate(const Queue& queue, UsmKind kind, std::size_t bytes,
                        std::size_t alignment) {
  if (alignment != 0 && !std::has_single_bit(alignment)) {
    fail(Errc::allocation, "cannot align memory to ", alignment, " bytes; use a power of two");
  }
  if (alignment <= driver::kAlignment) return Memory(queue, kind, bytes);
  const std::size_t slack = alignment - driver::kAlignment;
  const Region padded = Memory(queue, kind, std::max(bytes, bytes + slack));
  const auto start = reinterpret_cast<std::size_t>(padded.memory_.impl().data);
  return padded.slice(round_up(start, alignment) - start, bytes);
}

std::optional<Region> Region::find(const void* pointer) {
  runtime::Block* block = runtime::find_block(pointer);
  if (block == nullptr) return std::nullopt;
  const std::size_t offset = static_cast<const std::byte*>(pointer) - block->data;
  return Region(Memory(block)).slice(offset, block->size - offset);
}

Region Region::slice(std::size_t offset, std::size_t bytes) const {
  if (offset > size_ || bytes > size_ - offset) {
    fail(Errc::value, bytes, " bytes", offset != 0 ? cat(" from byte ", offset) : "",
         " do not fit in memory of ", size_, " bytes");
  }
  Region part = *this;
  part.offset_ += offset;
  part.size_ = bytes;
  return part;
}

}  // namespace hetra
