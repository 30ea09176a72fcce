// The host as a device. Its work runs within the call that submits it, so its queues are always
// idle.

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <new>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "driver/driver.hpp"
#include "driver/host/device.hpp"

namespace hetra::driver {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kPage = std::size_t{64} << 10;  // A multiple of every page size in use.

/// How far into its first page the next large block starts. Arrays that all started on a page would
/// have the same elements in the same sets of each cache, and evict one another.
std::size_t next_colour() {
  constexpr std::size_t kStep = 75 * kAlignment;  // Odd in lines, and more than a small page.
  static constinit std::atomic<std::size_t> count = 0;
  return count.fetch_add(1, std::memory_order_relaxed) * kStep % kPage;
}

std::size_t mapped_length(std::size_t bytes) { return round_up(bytes, kPage) + kPage; }

/// Maps memory on huge pages, which make first touches and strided walks far cheaper.
void* map_huge(std::size_t bytes) {
  const std::size_t length = mapped_length(bytes);
  void* mapped =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::size_t>(mapped);
  const std::size_t head = round_up(address, kHugePage) - address;
  std::byte* start = static_cast<std::byte*>(mapped) + head;
  if (head != 0) munmap(mapped, head);
  munmap(start + length, kHugePage - head);
  madvise(start, length, MADV_HUGEPAGE);
  return start + next_colour();
}

void unmap_huge(void* block, std::size_t bytes) {
  const std::size_t colour = reinterpret_cast<std::size_t>(block) % kPage;
  munmap(static_cast<std::byte*>(block) - colour, mapped_length(bytes));
}

std::uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class HostEvent final : public Event {
 public:
  HostEvent(std::uint64_t start, std::uint64_t end) : times_{start, start, end} {}

  void wait() override {}
  EventStatus status() override { return EventStatus::complete; }
  EventTimes times() override { return times_; }

 private:
  EventTimes times_;
};

class HostQueue final : public Queue {
 public:
  HostQueue(host::ThreadPool& threads, bool profiling) : threads_(threads), profiling_(profiling) {}

  void copy(void* target, const void* source, std::size_t bytes, Done done) override {
    in_pieces(bytes, done, [&](std::size_t at, std::size_t length) {
      std::memcpy(static_cast<std::byte*>(target) + at, static_cast<const std::byte*>(source) + at,
                  length);
    });
  }

  void fill(void* target, std::size_t bytes, std::span<const std::byte> pattern,
            Done done) override {
    std::array<std::byte, 64> line;
    for (std::size_t i = 0; i < line.size(); ++i) line[i] = pattern[i % pattern.size()];
    in_pieces(bytes, done, [&](std::size_t at, std::size_t length) {
      std::byte* next = static_cast<std::byte*>(target) + at;
      for (; length >= line.size(); length -= line.size(), next += line.size()) {
        std::memcpy(next, line.data(), line.size());
      }
      std::memcpy(next, line.data(), length);
    });
  }

  void launch(Kernel&, const Grid&, std::span<const Argument>, Done) override {
    fail(Errc::kernel_submit, "the host's driver has no kernels of its own");
  }

  void call(const std::function<void()>& task, Done done) override {
    const std::uint64_t start = clock();
    task();
    if (done != nullptr) *done = std::make_unique<HostEvent>(start, clock());
  }
  std::unique_ptr<Event> record() override {
    const std::uint64_t time = clock();
    return std::make_unique<HostEvent>(time, time);
  }
  void wait_for(Event&) override {}
  void finish() override {}

 private:
  std::uint64_t clock() const { return profiling_ ? now() : 0; }

  /// Calls `work(offset, length)` for pieces that cover `bytes`.
  template <class Work>
  void in_pieces(std::size_t bytes, Done done, const Work& work) {
    const std::uint64_t start = clock();
    threads_.parallel_for(ceil_div(bytes, kHugePage), [&](std::size_t piece) {
      work(piece * kHugePage, std::min(kHugePage, bytes - piece * kHugePage));
    });
    if (done != nullptr) *done = std::make_unique<HostEvent>(start, clock());
  }

  host::ThreadPool& threads_;
  const bool profiling_;
};

class HostContext final : public Context {
 public:
  std::unique_ptr<Queue> create_queue(Device& device, bool profiling) override {
    return std::make_unique<HostQueue>(host::threads_of(device), profiling);
  }

  void* allocate(Device&, UsmKind, std::size_t bytes) override {
    if (bytes >= kHugePage) return map_huge(bytes);
    return operator new(bytes, std::align_val_t{kAlignment}, std::nothrow);
  }
  void free(void* pointer, UsmKind, std::size_t bytes) noexcept override {
    if (bytes >= kHugePage) {
      unmap_huge(pointer, bytes);
    } else {
      ::operator delete(pointer, std::align_val_t{kAlignment});
    }
  }
  bool shares_device_memory() const override { return true; }
};

class HostPlatform final : public Platform {
 public:
  HostPlatform() : Platform({Backend::host, "hetra host", "hetra", HETRA_VERSION}) {
    devices.push_back(std::make_unique<host::HostDevice>(*this));
  }
  std::unique_ptr<Context> create_context(std::span<Device* const>) override {
    return std::make_unique<HostContext>();
  }
};

}  // namespace

Platforms discover_host() {
  Platforms platforms;
  platforms.push_back(std::make_unique<HostPlatform>());
  return platforms;
}

}  // namespace hetra::driver
