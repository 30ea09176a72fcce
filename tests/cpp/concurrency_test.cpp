// Threads that share queues, arrays and fused programs. These are for the thread sanitizer too.

#include <mutex>
#include <thread>

#include "support.hpp"

namespace hetra::testing {
namespace {

constexpr int kThreads = 8;

template <class Work>
void on_each_thread(const Work& work) {
  std::vector<std::jthread> threads(kThreads);
  for (int number = 0; number < kThreads; ++number) threads[number] = std::jthread(work, number);
}

HETRA_ON_EACH_DEVICE(Threads);

TEST_P(Threads, ShareAnArrayOnOneQueueAndOnMany) {
  constexpr std::int64_t kSize = 100'000;
  const Array shared = ones({kSize}, {.dtype = DType::int64, .queue = queue});
  on_each_thread([&](int number) {
    for (int round = 0; round < 20; ++round) {
      const Array mine = number % 2 == 0 ? shared : shared.to_device(Queue(GetParam()));
      const auto program = [&] { return sum(mine * number + round); };
      const Array total = round % 2 == 0 ? program() : call_fused(program);
      EXPECT_EQ(total.item().real(), kSize * (number + round));
    }
  });
}

using Integers = std::vector<std::int64_t>;

/// Large enough that the host defers its work too.
constexpr std::int64_t kDeferredSize = 3000;

TEST_P(Threads, UpdateOneArrayWhileOthersIssueItsWork) {
  constexpr std::int64_t kRounds = 200;
  const Array rows = zeros({kThreads, kDeferredSize}, {.dtype = DType::int64, .queue = queue});
  const Array step = ones({kDeferredSize}, {.dtype = DType::int64, .queue = queue});
  on_each_thread([&](int number) {
    const Deferring deferring(number != 0);
    const Array row = index(rows, {number});
    for (std::int64_t round = 1; round <= kRounds; ++round) {
      row += step * number + 1;
      if (round % 50 != number) continue;
      if (number % 3 == 0) queue.wait();
      if (number % 3 == 1) queue.submit_barrier();
      EXPECT_EQ(download<std::int64_t>(row), Integers(kDeferredSize, round * (number + 1)));
    }
  });
  EXPECT_EQ(sum(rows).item().real(), kDeferredSize * kRounds * kThreads * (kThreads + 1) / 2);
}

TEST_P(Threads, ReadOnePendingResultInEveryWay) {
  const std::array queues{queue, Queue(GetParam()), Queue(GetParam())};
  for (std::int64_t round = 0; round < 30; ++round) {
    const Array x = full({kDeferredSize}, round, {.dtype = DType::int64, .queue = queue}) + 1;
    on_each_thread([&](int number) {
      const Array mine = x.to_device(queues[number % queues.size()]);
      const Array doubled = mine * 2;
      if (number == round % (2 * kThreads)) {
        EXPECT_NE(mine.data(), nullptr);
      }
      EXPECT_EQ(download<std::int64_t>(doubled + mine), Integers(kDeferredSize, 3 * (round + 1)));
    });
  }
}

TEST_P(Threads, PassPendingArraysBetweenQueuesAndDropThem) {
  constexpr std::int64_t kRounds = 50;
  std::mutex mutex;
  Array total = zeros({kDeferredSize}, {.dtype = DType::int64, .queue = queue});
  on_each_thread([&](int number) {
    const Queue own = number % 2 == 0 ? queue : Queue(GetParam());
    for (std::int64_t round = 0; round < kRounds; ++round) {
      const Array one = ones({kDeferredSize}, {.dtype = DType::int64, .queue = own});
      std::unique_lock lock(mutex);
      const Array earlier = std::exchange(total, total.to_device(own) + one);
      lock.unlock();
      // This is never read, and may be the last to let go of `earlier`.
      const Array unwanted = earlier.to_device(own) * one;
    }
  });
  EXPECT_EQ(download<std::int64_t>(total), Integers(kDeferredSize, kThreads * kRounds));
}

TEST_P(Threads, AllocateWhileAnotherEmptiesThePool) {
  on_each_thread([&](int number) {
    for (std::int64_t round = 1; round < 50; ++round) {
      if (number == 0) release_cached(queue.context());
      const Array x = full({round * 100}, number, {.dtype = DType::int64, .queue = queue});
      EXPECT_EQ(download<std::int64_t>(x), std::vector<std::int64_t>(round * 100, number));
    }
  });
}

}  // namespace
}  // namespace hetra::testing
