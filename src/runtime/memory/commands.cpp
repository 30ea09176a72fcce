// Copies, fills and prefetches.

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "base/blocking.hpp"
#include "base/text.hpp"
#include "runtime/profiling/span.hpp"
#include "runtime/queues/command.hpp"

namespace hetra {
namespace {

using runtime::address_of;
using runtime::Block;

bool host_can_address(const Region& region) {
  const Block& block = region.memory().impl();
  return block.kind != UsmKind::device || block.device->info.has_aspect_host;
}

bool overlap(const Region& a, const Region& b) {
  return address_of(a) < address_of(b) + b.size() && address_of(b) < address_of(a) + a.size();
}

/// Whether the region is the caller's host memory, or memory that `queue` can use.
bool is_at_hand(const Region& region, const Queue& queue) {
  return region.memory().impl().is_borrowed() || region.memory().is_usable_on(queue);
}

/// Whether one command of `queue` makes the copy.
bool is_direct(const Queue& queue, const Region& target, const Region& source) {
  return is_at_hand(target, queue) && is_at_hand(source, queue) && !overlap(target, source);
}

SmallVector<Block*, 2> blocks_of(const Region& target, const Region& source) {
  SmallVector<Block*, 2> blocks;
  for (Block* block : {&target.memory().impl(), &source.memory().impl()}) {
    if (!block->is_borrowed()) blocks.push_back(block);
  }
  return blocks;
}

/// The queue that orders the uses of `region`, for a copy that `queue` was asked to make.
Queue keeper_of(const Region& region, const Queue& queue) {
  return is_at_hand(region, queue) ? queue : region.memory().queue();
}

/// For memory of other contexts, and for regions that overlap.
void copy_in_steps(const Queue& queue, const Region& target, const Region& source) {
  queue.wait();
  const Queue writer = keeper_of(target, queue);
  const Queue reader = keeper_of(source, queue);
  const auto as_host_memory = [](const Region& region, const Queue& keeper) {
    if (!region.memory().impl().is_borrowed()) region.memory().impl().claim(keeper.impl());
    keeper.wait();
    return Memory::borrow_host(address_of(region), region.size());
  };
  if (!overlap(target, source)) {
    if (host_can_address(source)) {
      return writer.copy_and_wait(target, as_host_memory(source, reader));
    }
    if (host_can_address(target)) {
      return reader.copy_and_wait(as_host_memory(target, writer), source);
    }
  }
  const Region buffer = Memory(runtime::host_queue(), UsmKind::host, source.size());
  const Region staging = Memory::borrow_host(address_of(buffer), buffer.size());
  reader.copy_and_wait(staging, source);
  writer.copy_and_wait(target, staging);
}

Block& own_block(const Region& region, const Queue& queue) {
  Block& block = region.memory().impl();
  if (!block.is_usable_on(queue.impl())) {
    fail(Errc::value, "this memory is of ", region.memory().device(), " and cannot be used on ",
         queue, "; use a queue of the memory's context");
  }
  return block;
}

}  // namespace

Event Queue::copy(const Region& whole_target, const Region& source,
                  Dependencies dependencies) const {
  const Region target = whole_target.first(source.size());
  if (source.size() == 0) return submit_barrier(dependencies);
  if (!is_direct(*this, target, source)) {
    impl_->follow(dependencies);
    copy_in_steps(*this, target, source);
    return submit_barrier(dependencies);
  }
  const BlockingScope blocking;  // A driver may copy within the call.
  const auto blocks = blocks_of(target, source);
  return runtime::run_command(*this, blocks, dependencies, [&](driver::Queue&, driver::Done done) {
    impl_->copy(blocks, address_of(target), address_of(source), source.size(), done);
  });
}

void Queue::copy_and_wait(const Region& whole_target, const Region& source) const {
  const Region target = whole_target.first(source.size());
  if (source.size() == 0) return;
  if (!is_direct(*this, target, source)) return copy_in_steps(*this, target, source);
  impl_->copy_and_wait(blocks_of(target, source), address_of(target), address_of(source),
                       source.size());
}

Event Queue::fill(const Region& target, std::span<const std::byte> pattern,
                  Dependencies dependencies) const {
  if (!std::has_single_bit(pattern.size()) || pattern.size() > sizeof(Element)) {
    fail(Errc::value, "a pattern has 1, 2, 4, 8 or 16 bytes, not ", pattern.size());
  }
  if (target.size() % pattern.size() != 0 || !is_aligned(address_of(target), pattern.size())) {
    fail(Errc::value, "to be filled with a pattern of ", pattern.size(),
         " bytes, memory must have an address and a size that are multiples of that");
  }
  // A driver is fastest with the shortest pattern.
  while (pattern.size() > 1 &&
         std::ranges::equal(pattern.first(pattern.size() / 2), pattern.last(pattern.size() / 2))) {
    pattern = pattern.first(pattern.size() / 2);
  }
  return runtime::run_command(*this, std::array{&own_block(target, *this)}, dependencies,
                              [&](driver::Queue& on, driver::Done done) {
                                if (target.size() == 0) return;
                                const runtime::Span span(Activity::kernel, *impl_, "fill");
                                on.fill(address_of(target), target.size(), pattern, done);
                              });
}

Event Queue::prefetch(const Region& region, Dependencies dependencies) const {
  Block& block = own_block(region, *this);
  return runtime::run_command(*this, std::array{&block}, dependencies,
                              [&](driver::Queue& on, driver::Done) {
                                if (block.kind != UsmKind::shared || region.size() == 0) return;
                                on.prefetch(address_of(region), region.size());
                              });
}

}  // namespace hetra
