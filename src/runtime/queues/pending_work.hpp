#pragma once

// What the runtime knows of the array operations that a queue holds back. src/fuse records them.

#include <atomic>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "base/immovable.hpp"
#include "hetra/queue.hpp"

namespace hetra::runtime {

struct Block;

/// Operations that a queue has accepted and not yet given to its device. While there are any, this
/// keeps the queue and the blocks that they use, and marks those blocks as `pending`.
///
/// If issuing throws, what has not been launched stays pending, and can be issued again.
class PendingWork : Immovable {
 public:
  explicit PendingWork(QueueImpl& queue);
  virtual ~PendingWork() = default;

  /// Launches all that reads or writes these blocks. Other work may stay.
  virtual void issue(std::span<Block* const> needed) = 0;
  virtual void issue_all() = 0;
  /// Drops the work if the program has let go of every array that it uses.
  virtual void drop_if_unwanted() noexcept = 0;

  /// This may keep the caller waiting while another thread computes, so it lets an interpreter's
  /// lock go meanwhile. It throws if this thread has it already, as in a signal handler.
  void lock();
  bool try_lock();
  void unlock();

  /// The queues on which this thread's trace has recorded reads of exposed memory. Another block
  /// may stand for the same bytes, so their marks do not tell who reads those.
  static inline constinit thread_local std::vector<Queue>* readers_of_exposed = nullptr;
  /// That of this thread's `direct::Expiring`.
  static inline constinit thread_local const Block* expiring = nullptr;

  QueueImpl& queue;
  std::atomic<bool> has_work = false;

 private:
  std::mutex mutex_;
  std::atomic<std::thread::id> holder_;
};

/// Issues the pending work that uses `block`, on whichever queue has it.
void issue_for(Block& block);
/// Issues that of every queue that this process can use.
void issue_all_queues();

/// The queue that has pending work on `block`, or null.
std::shared_ptr<QueueImpl> queue_pending_on(Block& block);

}  // namespace hetra::runtime
