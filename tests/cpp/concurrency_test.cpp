// Threads that share queues, arrays and fused programs. These are for the thread sanitizer too.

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
