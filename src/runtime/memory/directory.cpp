#include "runtime/memory/directory.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/immortal.hpp"

namespace hetra::runtime {
namespace {

struct Directory {
  std::mutex mutex;
  /// By their start. These never overlap.
  std::map<const std::byte*, Block*> allocated;
  std::set<Block*> imported;
};

bool try_retain(Block& block, const std::byte* address) {
  std::uint32_t references = block.references.load();
  // A block without references is in a free list, or on its way out.
  while (references != 0) {
    if (address < block.data || address >= block.data + std::max<std::size_t>(block.size, 1)) break;
    if (block.references.compare_exchange_weak(references, references + 1)) return true;
  }
  return false;
}

}  // namespace

void enter_block(Block& block) {
  auto& [mutex, allocated, imported] = immortal<Directory>();
  const std::scoped_lock lock(mutex);
  if (block.is_pooled()) {
    allocated[block.data] = &block;
  } else {
    imported.insert(&block);
  }
}

void remove_block(Block& block) noexcept {
  auto& [mutex, allocated, imported] = immortal<Directory>();
  const std::scoped_lock lock(mutex);
  if (block.is_pooled()) {
    allocated.erase(block.data);
  } else {
    imported.erase(&block);
  }
}

Block* find_block(const void* pointer) {
  const auto* address = static_cast<const std::byte*>(pointer);
  auto& [mutex, allocated, imported] = immortal<Directory>();
  const std::scoped_lock lock(mutex);
  if (const auto after = allocated.upper_bound(address); after != allocated.begin()) {
    if (Block* block = std::prev(after)->second; try_retain(*block, address)) return block;
  }
  for (Block* block : imported) {
    if (try_retain(*block, address)) return block;
  }
  return nullptr;
}

}  // namespace hetra::runtime
