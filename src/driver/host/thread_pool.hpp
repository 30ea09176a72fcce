#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "base/immovable.hpp"
#include "driver/host/machine.hpp"

namespace hetra::driver::host {

/// The threads that do a host device's large work. They start on first use, and then run until
/// exit, so a ThreadPool must never be destroyed.
class ThreadPool : Immovable {
 public:
  /// Work stays on `cores`; with none, it runs wherever the process may.
  explicit ThreadPool(Cores cores = {}) : cores_(std::move(cores)) {}

  /// The most threads, the caller's included. `HETRA_NUM_THREADS` bounds it.
  unsigned size() const;

  /// Calls `body(i)` for each `i` below `count`, in any order, on the calling thread and the pool.
  /// While the pool works for another caller, the calling thread does it all.
  template <class Body>
  void parallel_for(std::int64_t count, const Body& body) {
    if (count == 1) {
      body(0);
      return;
    }
    const auto call = [](const void* state, std::int64_t index) {
      (*static_cast<const Body*>(state))(index);
    };
    run(count, {call, &body});
  }

 private:
  /// A borrowed callable.
  struct Task {
    void (*run)(const void* state, std::int64_t index);
    const void* state;
  };
  class Workers;

  void run(std::int64_t count, Task task);
  Workers& workers();

  const Cores cores_;
  std::atomic<Workers*> workers_ = nullptr;
};

}  // namespace hetra::driver::host
