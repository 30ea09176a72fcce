// The host as a device. Its work runs within the call that submits it, so its queues are always
// idle.

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "driver/driver.hpp"
#include "driver/host/machine.hpp"
#include "driver/host/thread_pool.hpp"

namespace hetra::driver {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kPage = std::size_t{64} << 10;  // A multiple of every page size in use.

[[noreturn]] void refuse_kernels() {
  fail(Errc::driver, "the host device builds no kernels; use 'opencl:cpu', which needs an OpenCL ",
       "CPU driver (apt install pocl-opencl-icd)");
}

/// Maps memory that starts on a huge page, which makes first touches and strided walks far cheaper.
void* map_huge(std::size_t bytes) {
  const std::size_t length = round_up(bytes, kPage);
  void* mapped =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::size_t>(mapped);
  const std::size_t head = round_up(address, kHugePage) - address;
  std::byte* start = static_cast<std::byte*>(mapped) + head;
  if (head != 0) munmap(mapped, head);
  munmap(start + length, kHugePage - head);
  madvise(start, length, MADV_HUGEPAGE);
  return start;
}

class HostEvent final : public Event {
 public:
  void wait() override {}
  EventStatus status() override { return EventStatus::complete; }
};

class HostQueue final : public Queue {
 public:
  void copy(void* target, const void* source, std::size_t bytes) override {
    const auto pieces = static_cast<std::int64_t>(ceil_div(bytes, kHugePage));
    host::parallel_for(pieces, [&](std::size_t piece) {
      const std::size_t at = piece * kHugePage;
      std::memcpy(static_cast<std::byte*>(target) + at, static_cast<const std::byte*>(source) + at,
                  std::min(kHugePage, bytes - at));
    });
  }
  void launch(Kernel&, Grid, std::span<const Argument>) override { refuse_kernels(); }
  std::unique_ptr<Event> record() override { return std::make_unique<HostEvent>(); }
  void wait_for(Event&) override {}
  void finish() override {}
};

class HostContext final : public Context {
 public:
  std::unique_ptr<Queue> create_queue(Device&, bool) override {
    return std::make_unique<HostQueue>();
  }

  void* allocate(Device&, UsmKind, std::size_t bytes) override {
    if (bytes >= kHugePage) return map_huge(bytes);
    return operator new(bytes, std::align_val_t{kAlignment}, std::nothrow);
  }
  void free(void* pointer, UsmKind, std::size_t bytes) noexcept override {
    if (bytes >= kHugePage) {
      munmap(pointer, round_up(bytes, kPage));
    } else {
      operator delete(pointer, std::align_val_t{kAlignment});
    }
  }
  bool shares_device_memory() const override { return true; }

  std::string compiler_identity(Device&) override { refuse_kernels(); }
  std::string compile(Device&, const std::string&) override { refuse_kernels(); }
  std::unique_ptr<Kernel> load(Device&, const std::string&, const char*) override {
    refuse_kernels();
  }
};

class HostPlatform final : public Platform {
 public:
  HostPlatform() {
    devices.push_back(std::make_unique<Device>(*this, Dialect::none, host::describe_machine()));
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
