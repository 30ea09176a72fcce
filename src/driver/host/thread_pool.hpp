#pragma once

#include <cstdint>

namespace hetra::driver::host {

/// `HETRA_NUM_THREADS`, or else the usable cores.
unsigned thread_count();

/// A borrowed callable.
struct Task {
  void (*run)(const void* state, std::int64_t index);
  const void* state;
};

void run_on_pool(std::int64_t count, Task task);

/// Calls `body(i)` for each `i` below `count`, in any order, on the calling thread and the pool.
/// While the pool works for another caller, the calling thread does it all.
template <class Body>
void parallel_for(std::int64_t count, const Body& body) {
  if (count == 1) {
    body(0);
    return;
  }
  const auto run = [](const void* state, std::int64_t index) {
    (*static_cast<const Body*>(state))(index);
  };
  run_on_pool(count, {run, &body});
}

}  // namespace hetra::driver::host
