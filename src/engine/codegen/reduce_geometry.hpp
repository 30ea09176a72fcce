#pragma once

#include <cstdint>

#include "hetra/device.hpp"

namespace hetra::engine::codegen {

/// How a reduction is spread over a grid.
///
/// Each of the `outputs`, a result or a pack of them, takes `steps` loads. Its steps are cut into
/// `splits` stretches of `span`, one for each of as many groups, and within a group `lanes`
/// work-items share a stretch. None of this is compiled into the kernel.
struct ReduceGeometry {
  struct Work {
    std::int64_t outputs;
    std::int64_t steps;
    /// The steps that a work-item takes at a time.
    std::int64_t depth;
    std::int64_t group_size;
    /// Whether neighbouring steps, rather than neighbouring outputs, are neighbours in memory.
    bool along_memory;
    bool may_split;
  };
  ReduceGeometry(Device device, const Work& work);

  Work work;
  std::int64_t lanes = 1;
  std::int64_t splits = 1;
  std::int64_t span = 0;
  std::int64_t groups = 0;
};

}  // namespace hetra::engine::codegen
