#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "driver/driver.hpp"
#include "hetra/device.hpp"

namespace hetra::testing {

/// A real device behind a driver that does its worst. It runs each command as late as it may,
/// poisons what is freed, and can fail any one call. It is for one thread.
///
/// A command that fails as it runs takes the queue's later ones with it, and those of queues that
/// wait for it. The queue's next `finish` reports that, once.
class FaultyPlatform final : public driver::Platform {
 public:
  explicit FaultyPlatform(Device real);
  ~FaultyPlatform() override;

  std::unique_ptr<driver::Context> create_context(std::span<driver::Device* const>) override;

  /// The calls so far, and the number of the one that fails. Running a command counts as a call.
  std::int64_t calls = 0;
  std::int64_t failing_call = -1;
  /// Whether a command has failed as it ran.
  bool has_failed_late = false;
  int live_blocks = 0;
  int uses_after_free = 0;

 private:
  class FaultyContext;
  class FaultyQueue;
  class FaultyEvent;
  struct Backlog;
  struct Allocation {
    UsmKind kind;
    std::size_t bytes;
    bool is_freed = false;
  };

  bool fails_now() { return calls++ == failing_call; }
  void count_call();
  void note_use(const void* address);

  driver::Device& real_;
  std::unique_ptr<driver::Context> context_;
  std::unique_ptr<driver::Queue> queue_;
  /// Freed ones stay here, so that no address is given twice.
  std::map<const void*, Allocation> allocations_;
  /// By source.
  std::map<std::string, std::unique_ptr<driver::Kernel>> kernels_;
};

}  // namespace hetra::testing
