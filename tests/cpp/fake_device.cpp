#include "fake_device.hpp"

#include <array>
#include <bit>
#include <cstdlib>

namespace hetra::testing {
namespace {

// A kernel from the disk cache would never reach `compile`, and the user's cache is no place for
// fakes. NOLINTNEXTLINE(concurrency-mt-unsafe): this runs before main.
[[maybe_unused]] const int kNoDiskCache = setenv("HETRA_CACHE_SIZE_MB", "0", 1);

class FakeEvent final : public driver::Event {
 public:
  void wait() override {}
  EventStatus status() override { return EventStatus::complete; }
  EventTimes times() override { return {}; }
};

class FakeQueue final : public driver::Queue {
 public:
  explicit FakeQueue(FakePlatform& platform) : platform_(platform) {}

  void copy(void*, const void*, std::size_t, driver::Done) override {}
  void fill(void*, std::size_t, std::span<const std::byte>, driver::Done) override {}
  void launch(driver::Kernel&, const driver::Grid&, std::span<const driver::Argument>,
              driver::Done) override {
    ++platform_.launches;
  }
  std::unique_ptr<driver::Event> record() override { return std::make_unique<FakeEvent>(); }
  void wait_for(driver::Event&) override { ++platform_.waits; }
  void finish() override { ++platform_.finishes; }

 private:
  FakePlatform& platform_;
};

class FakeContext final : public driver::Context {
 public:
  explicit FakeContext(FakePlatform& platform) : platform_(platform) {}

  std::unique_ptr<driver::Queue> create_queue(driver::Device&, bool) override {
    return std::make_unique<FakeQueue>(platform_);
  }
  void* allocate(driver::Device& device, UsmKind, std::size_t bytes) override {
    if (platform_.allocated + bytes > device.info.global_mem_size) return nullptr;
    platform_.allocated += bytes;
    return std::bit_cast<void*>(static_cast<std::uintptr_t>(++platform_.allocations) << 40);
  }
  void free(void*, UsmKind, std::size_t bytes) noexcept override { platform_.allocated -= bytes; }
  bool shares_device_memory() const override { return true; }
  void finish_foreign_work() override { ++platform_.foreign_finishes; }

  std::string compiler_identity(driver::Device&) override { return "fake"; }
  std::string compile(driver::Device&, const std::string& source) override {
    return platform_.sources.emplace_back(source);
  }
  std::unique_ptr<driver::Kernel> load(driver::Device&, const std::string&, const char*) override {
    return std::make_unique<driver::Kernel>();
  }

 private:
  FakePlatform& platform_;
};

}  // namespace

FakePlatform::FakePlatform(driver::Dialect dialect, std::uint64_t memory)
    : Platform({Backend::hip, "fake", "", ""}) {
  DeviceInfo info;
  info.device_type = DeviceType::gpu;
  info.max_compute_units = 100;
  info.max_work_group_size = 1024;
  info.max_work_item_sizes = {64, 1024, 1024};
  info.local_mem_size = 32 << 10;
  info.global_mem_size = info.max_mem_alloc_size = memory;
  info.has_aspect_fp64 = info.has_aspect_usm_device_allocations = true;
  const bool is_cuda = dialect == driver::Dialect::cuda;
  const driver::Capabilities capabilities{.has_forward_progress = is_cuda,
                                          .cluster_size = is_cuda ? 8 : 1};
  devices.push_back(std::make_unique<driver::Device>(*this, dialect, info, capabilities));
}

Queue FakePlatform::make_queue() {
  const Device device(*devices[0]);
  return {Context(std::array{device}), device};
}

std::unique_ptr<driver::Context> FakePlatform::create_context(std::span<driver::Device* const>) {
  return std::make_unique<FakeContext>(*this);
}

}  // namespace hetra::testing
