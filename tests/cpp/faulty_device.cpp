#include "faulty_device.hpp"

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "hetra/error.hpp"

namespace hetra::testing {
namespace {

[[noreturn]] void throw_fault() { throw Error(Errc::driver, "an injected fault"); }

struct BorrowedKernel final : driver::Kernel {
  explicit BorrowedKernel(driver::Kernel& real) : real(real) {}
  driver::Kernel& real;
};

}  // namespace

struct FaultyPlatform::Backlog {
  void run_next() {
    const std::function<void()> command = std::move(commands.front());
    commands.pop_front();
    command();
  }

  std::deque<std::function<void()>> commands;
  bool has_failed = false;
};

class FaultyPlatform::FaultyEvent final : public driver::Event {
 public:
  explicit FaultyEvent(const std::shared_ptr<Backlog>& backlog) {
    // Set once the queue has come this far.
    const auto outcome = std::make_shared<std::optional<bool>>();
    backlog->commands.emplace_back([outcome, &queue = *backlog] { *outcome = !queue.has_failed; });
    has_ended_ = [outcome] { return outcome->has_value(); };
    succeeds = [outcome, backlog] {
      while (!outcome->has_value()) backlog->run_next();
      return *outcome == true;
    };
  }

  void wait() override {
    if (!succeeds()) throw_fault();
  }
  EventStatus status() override {
    if (!has_ended_()) return EventStatus::submitted;
    wait();
    return EventStatus::complete;
  }
  EventTimes times() override { return {}; }

  /// Runs the queue up to the event.
  std::function<bool()> succeeds;

 private:
  std::function<bool()> has_ended_;
};

class FaultyPlatform::FaultyQueue final : public driver::Queue {
 public:
  explicit FaultyQueue(FaultyPlatform& platform) : platform_(platform) {}

  void copy(void* target, const void* source, std::size_t bytes, driver::Done done) override {
    defer({target, source}, done,
          [=](driver::Queue& real) { real.copy(target, source, bytes, nullptr); });
  }
  void fill(void* target, std::size_t bytes, std::span<const std::byte> pattern,
            driver::Done done) override {
    defer({target}, done,
          [=, kept = std::vector(pattern.begin(), pattern.end())](driver::Queue& real) {
            real.fill(target, bytes, kept, nullptr);
          });
  }
  void launch(driver::Kernel& kernel, const driver::Grid& grid,
              std::span<const driver::Argument> arguments, driver::Done done) override {
    using enum driver::Argument::Form;
    std::vector<const void*> addresses;
    std::vector kept(arguments.begin(), arguments.end());
    std::vector<std::shared_ptr<const std::string>> copies;
    for (driver::Argument& argument : kept) {
      if (argument.form == pointer) addresses.push_back(argument.address());
      if (argument.form != indirect) continue;
      copies.push_back(std::make_shared<const std::string>(
          static_cast<const char*>(argument.bytes()), argument.size));
      argument = driver::Argument::holding(copies.back()->data(), indirect, argument.size);
    }
    defer(addresses, done,
          [grid, &code = static_cast<BorrowedKernel&>(kernel).real, kept,
           copies](driver::Queue& real) { real.launch(code, grid, kept, nullptr); });
  }

  std::unique_ptr<driver::Event> record() override {
    platform_.count_call();
    return std::make_unique<FaultyEvent>(backlog_);
  }
  void wait_for(driver::Event& event) override {
    platform_.count_call();
    backlog_->commands.emplace_back([succeeds = static_cast<FaultyEvent&>(event).succeeds,
                                     &backlog = *backlog_] { backlog.has_failed |= !succeeds(); });
  }
  void finish() override {
    while (!backlog_->commands.empty()) backlog_->run_next();
    if (std::exchange(backlog_->has_failed, false)) throw_fault();
  }

 private:
  void defer(const std::vector<const void*>& addresses, driver::Done done,
             const std::function<void(driver::Queue&)>& command) {
    platform_.count_call();
    backlog_->commands.emplace_back([=, &platform = platform_, &backlog = *backlog_] {
      if (platform.fails_now()) backlog.has_failed = platform.has_failed_late = true;
      if (backlog.has_failed) return;
      for (const void* address : addresses) platform.note_use(address);
      command(*platform.queue_);
      platform.queue_->finish();
    });
    if (done != nullptr) *done = std::make_unique<FaultyEvent>(backlog_);
  }

  FaultyPlatform& platform_;
  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
};

class FaultyPlatform::FaultyContext final : public driver::Context {
 public:
  explicit FaultyContext(FaultyPlatform& platform) : platform_(platform) {}

  std::unique_ptr<driver::Queue> create_queue(driver::Device&, bool) override {
    platform_.count_call();
    return std::make_unique<FaultyQueue>(platform_);
  }
  void* allocate(driver::Device&, UsmKind kind, std::size_t bytes) override {
    if (platform_.fails_now()) return nullptr;
    void* data = platform_.context_->allocate(platform_.real_, kind, bytes);
    platform_.allocations_[data] = {kind, bytes};
    ++platform_.live_blocks;
    poison(data, bytes);
    return data;
  }
  void free(void* data, UsmKind, std::size_t bytes) noexcept override {
    platform_.note_use(data);
    platform_.allocations_[data].is_freed = true;
    --platform_.live_blocks;
    poison(data, bytes);
  }
  bool shares_device_memory() const override { return true; }

  std::string compiler_identity(driver::Device&) override { return "faulty"; }
  std::string compile(driver::Device&, const std::string& source) override {
    platform_.count_call();
    return source;
  }
  std::unique_ptr<driver::Kernel> load(driver::Device&, const std::string& source,
                                       const char* name) override {
    platform_.count_call();
    driver::Context& real = *platform_.context_;
    auto& kernel = platform_.kernels_[source];
    if (!kernel) kernel = real.load(platform_.real_, real.compile(platform_.real_, source), name);
    return std::make_unique<BorrowedKernel>(*kernel);
  }

 private:
  void poison(void* data, std::size_t bytes) const {
    platform_.queue_->fill(data, bytes, std::array{std::byte{0xA5}}, nullptr);
    platform_.queue_->finish();
  }

  FaultyPlatform& platform_;
};

FaultyPlatform::FaultyPlatform(Device real)
    : Platform({Backend::hip, "faulty", "", ""}),
      real_(real.impl()),
      context_(real_.platform.create_context(std::array{&real_})),
      queue_(context_->create_queue(real_, false)) {
  DeviceInfo described = real.info();
  described.device_type = DeviceType::gpu;
  devices.push_back(std::make_unique<driver::Device>(*this, real_.dialect, described));
}

FaultyPlatform::~FaultyPlatform() {
  for (const auto& [data, allocation] : allocations_) {
    context_->free(const_cast<void*>(data), allocation.kind, allocation.bytes);
  }
}

std::unique_ptr<driver::Context> FaultyPlatform::create_context(std::span<driver::Device* const>) {
  count_call();
  return std::make_unique<FaultyContext>(*this);
}

void FaultyPlatform::count_call() {
  if (fails_now()) throw_fault();
}

void FaultyPlatform::note_use(const void* address) {
  auto found = allocations_.upper_bound(address);
  if (found == allocations_.begin()) return;
  const auto& [start, allocation] = *--found;
  if (allocation.is_freed && address < static_cast<const std::byte*>(start) + allocation.bytes) {
    ++uses_after_free;
  }
}

}  // namespace hetra::testing
