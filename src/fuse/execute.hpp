#pragma once

// The last step of fusion: gives a kernel its memory, and launches it.

#include <vector>

#include "engine/batch.hpp"
#include "fuse/kernel.hpp"

namespace hetra::fuse {

/// Launches the kernels of one queue, in order. An error names the operation. A kernel that has
/// failed has changed nothing that is needed to run it again.
class Executor {
 public:
  void launch(const Queue& queue, Kernel& kernel);
  /// Sees to it that all kernels so far have reached the device.
  void flush(const Queue& queue);
  /// Until then their memory must not be freed, or used by other means.
  bool is_flushed() const { return batch_.empty(); }

 private:
  void run(const Queue& queue, Kernel& kernel);
  void copy_to_target(const Queue& queue, const Kernel::Staging& staging, std::byte* staged);

  engine::Batch batch_;
  std::vector<Memory> temporaries_;
};

}  // namespace hetra::fuse
