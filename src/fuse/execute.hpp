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
  struct View {
    plan::Stream start;
    const Dims& strides;
  };

  void run(const Queue& queue, Kernel& kernel);
  std::byte* temporary(const Queue& queue, std::int64_t count, DType type);
  void copy(const Queue& queue, const Dims& shape, const View& target, const View& source);

  engine::Batch batch_;
  std::vector<Memory> temporaries_;
};

}  // namespace hetra::fuse
