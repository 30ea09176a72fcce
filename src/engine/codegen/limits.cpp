#include <algorithm>

#include "engine/codegen/primitives.hpp"
#include "engine/codegen/rows.hpp"
#include "engine/codegen/variant.hpp"

namespace hetra::engine::codegen {

Limits limits(const Queue& queue) {
  // Some parameters are the kernel's own, and the states of four reductions fit local memory.
  const std::size_t bytes = std::min<std::size_t>(queue.device().info().max_parameter_size, 4096);
  Limits limits{.nodes = 1200,
                .parameter_bytes = std::max<std::size_t>(bytes, 1024) - 256,
                .stores = 32,
                .reductions = 4,
                .row_length = Variant(queue.device(), 0).group_size * kRowShare};
  // A GPU does more arithmetic than a CPU in the time of an access to memory.
  if (queue.device().info().has_aspect_gpu) limits.storing_cost = 40;
  return limits;
}

}  // namespace hetra::engine::codegen
