#include "driver/host/thread_pool.hpp"

#include <hwy/cache_control.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/blocking.hpp"
#include "base/forks.hpp"
#include "base/settings.hpp"
#include "driver/host/machine.hpp"

namespace hetra::driver::host {
namespace {

constexpr std::int64_t kMaxThreads = 1024;
/// Long enough to bridge the gap between two operations of a program; waking costs about as much.
constexpr std::chrono::microseconds kSpinTime{100};

void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (value.load(std::memory_order_acquire) == old) {
    if (std::chrono::steady_clock::now() < deadline) {
      hwy::Pause();
    } else {
      value.wait(old, std::memory_order_acquire);
    }
  }
}

/// Keeps the calling thread, and the threads that it starts, on some cores.
class Confinement : Immovable {
 public:
  explicit Confinement(const Cores& cores) {
    if (cores.empty() || sched_getaffinity(0, sizeof before_, &before_) != 0) return;
    cpu_set_t wanted{};
    for (const int core : cores) CPU_SET(core, &wanted);
    confined_ = sched_setaffinity(0, sizeof wanted, &wanted) == 0;
  }
  ~Confinement() {
    if (confined_) sched_setaffinity(0, sizeof before_, &before_);
  }

 private:
  cpu_set_t before_;
  bool confined_ = false;
};

}  // namespace

/// Workers join a job only while it is open, so the caller never waits for one that wakes late.
///
/// Each thread starts on a share of the tasks that is the same in every job, and so meets the part
/// of an array that its core's cache still holds from the last operation. Then it helps the others.
class ThreadPool::Workers : Immovable {
 public:
  explicit Workers(unsigned threads) : shares_(threads) {}

  const unsigned generation = fork_generation();

  /// Returns false, having done nothing, if another job is running.
  bool try_run(std::int64_t count, Task task) {
    const std::unique_lock lock(busy_, std::try_to_lock);
    if (!lock) return false;
    start_workers(std::min(count, std::ssize(shares_)) - 1);

    task_ = task;
    const std::int64_t threads = std::min(started_ + 1, count);
    for (std::int64_t i = 0; i < threads; ++i) {
      shares_[i].next.store(ceil_div(i * count, threads), std::memory_order_relaxed);
      shares_[i].end = ceil_div((i + 1) * count, threads);
    }
    share_count_ = threads;
    members_.store(kOpen, std::memory_order_release);
    wanted_.store(threads, std::memory_order_relaxed);
    job_number_.fetch_add(1);
    job_number_.notify_all();

    work(0);
    members_.fetch_and(~kOpen);
    while (const std::uint32_t left = members_.load(std::memory_order_acquire)) {
      await_change(members_, left);
    }
    if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
    return true;
  }

 private:
  static constexpr std::uint32_t kOpen = 1U << 31;

  struct alignas(64) Share {
    std::atomic<std::int64_t> next;
    std::int64_t end;
  };

  void start_workers(std::int64_t wanted) {
    for (; started_ < wanted; ++started_) {
      try {
        std::thread([this, own = started_ + 1, seen = job_number_.load()] {
          serve(own, seen);
        }).detach();
      } catch (const std::system_error&) {
        return;  // The process may have no more threads; those it has can do the work.
      }
    }
  }

  [[noreturn]] void serve(std::int64_t own_share, std::uint32_t seen) {
    pthread_setname_np(pthread_self(), "hetra-worker");
    for (;;) {
      await_change(job_number_, seen);
      seen = job_number_.load();
      if (own_share >= wanted_.load(std::memory_order_relaxed) || !join()) continue;
      work(own_share);
      if (members_.fetch_sub(1) == 1) members_.notify_one();
    }
  }

  bool join() {
    std::uint32_t members = members_.load();
    while ((members & kOpen) != 0) {
      if (members_.compare_exchange_weak(members, members + 1)) return true;
    }
    return false;
  }

  void work(std::int64_t own_share) noexcept {
    try {
      for (std::int64_t turn = 0; turn < share_count_; ++turn) {
        Share& share = shares_[(own_share + turn) % share_count_];
        while (share.next.load(std::memory_order_relaxed) < share.end) {
          if (const std::int64_t i = share.next.fetch_add(1); i < share.end) {
            task_.run(task_.state, i);
          }
        }
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  std::mutex busy_;
  std::int64_t started_ = 0;
  Task task_{};
  std::vector<Share> shares_;
  std::int64_t share_count_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
  alignas(64) std::atomic<std::uint32_t> job_number_ = 0;
  /// How many threads the latest job has work for. Others would only contend for its counters.
  std::atomic<std::int64_t> wanted_ = 0;
  alignas(64) std::atomic<std::uint32_t> members_ = 0;
};

/// A forked child has none of the parent's threads, so it starts afresh.
ThreadPool::Workers& ThreadPool::workers() {
  Workers* current = workers_.load();
  if (current != nullptr && current->generation == fork_generation()) return *current;
  auto fresh = std::make_unique<Workers>(size());
  return workers_.compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
}

unsigned ThreadPool::size() const {
  static const unsigned most = std::min(
      number_setting("HETRA_NUM_THREADS", 1).value_or(std::ssize(usable_cores())), kMaxThreads);
  return cores_.empty() ? most : std::min<unsigned>(most, cores_.size());
}

void ThreadPool::run(std::int64_t count, Task task) {
  const BlockingScope blocking;
  const Confinement confinement(cores_);
  if (size() > 1 && workers().try_run(count, task)) return;
  for (std::int64_t i = 0; i < count; ++i) task.run(task.state, i);
}

}  // namespace hetra::driver::host
