#pragma once

#include <string>
#include <vector>

#include "driver/driver.hpp"
#include "hetra/queue.hpp"

namespace hetra::testing {

/// A device that runs nothing. It hands out addresses up to its memory's size, and records what the
/// runtime asks of it.
class FakePlatform final : public driver::Platform {
 public:
  FakePlatform(driver::Dialect dialect, std::uint64_t memory);

  /// A queue in a new context; it must not outlive the platform.
  Queue make_queue();
  std::unique_ptr<driver::Context> create_context(std::span<driver::Device* const>) override;

  std::size_t allocated = 0;
  int allocations = 0;
  int launches = 0;
  int waits = 0;
  int finishes = 0;
  int foreign_finishes = 0;
  /// The source of each kernel that was compiled.
  std::vector<std::string> sources;
};

}  // namespace hetra::testing
