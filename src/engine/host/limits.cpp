#include "driver/host/device.hpp"
#include "engine/host/jit/compiler.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/primitives.hpp"

namespace hetra::engine::host {

Limits limits(const Queue& queue) {
  // Work that is planned now may run much later, so this is where a bad setting is reported.
  apply_isa_setting();
  jit::compiler();
  driver::host::threads_of(queue.device().impl()).size();
  return {.nodes = 4000,
          .parameter_bytes = 16 << 10,
          .stores = 64,
          .reductions = 64,
          .row_length = 1 << 15,
          .keeps_order = true,
          .takes_runs = true};
}

}  // namespace hetra::engine::host
