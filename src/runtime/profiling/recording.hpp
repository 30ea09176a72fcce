#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "runtime/profiling/span.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra::runtime {

/// A moment in nanoseconds on the host's steady clock: `time`, plus the end of `event` if it is
/// set.
struct Stamp {
  std::int64_t time;
  std::unique_ptr<driver::Event> event = nullptr;
};

/// Stamps the work of one queue, which need not have times itself. A profiling queue beside it
/// waits for its work and makes a marker, for which it waits in turn.
class Stopwatch : Immovable {
 public:
  explicit Stopwatch(const QueueImpl& queue);

  Stamp stamp(const QueueImpl& queue);

 private:
  const Context context_;
  const std::unique_ptr<driver::Queue> timed_;
  /// From the device's clock to the host's.
  std::int64_t offset_;
};

/// A record whose times may yet be to come.
struct PendingRecord {
  ProfileRecord record;
  /// Two for each stretch of its work.
  std::vector<Stamp> stamps = {};
};

/// What a running profile has seen.
class Recording : Immovable {
 public:
  /// Throws if one is running.
  static std::shared_ptr<Recording> start();
  /// Null if there is none.
  static std::shared_ptr<Recording> running();
  /// Spans that are still open, on other threads, are left out.
  void stop() noexcept;
  /// Waits for the work, and gives the records in the order in which they started.
  std::vector<ProfileRecord> finish();

  /// Now, or with a queue the moment at which its work so far ends.
  Stamp stamp(const QueueImpl* queue);
  /// "thread 1" for the first thread that asks, and so on.
  std::string name_this_thread();
  void add(PendingRecord draft);

 private:
  void settle_oldest();

  const std::int64_t origin_ = stamp(nullptr).time;
  std::mutex mutex_;
  /// By the queue's number. They keep the contexts that the stamps are of.
  std::map<std::uint64_t, Stopwatch> stopwatches_;
  std::map<std::thread::id, std::size_t> threads_;
  std::deque<PendingRecord> drafts_;
  std::vector<ProfileRecord> records_;
};

}  // namespace hetra::runtime
