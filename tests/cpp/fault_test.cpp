// Whichever call to the driver fails, a program gets the right answer or an error.

#include <numeric>

#include "base/text.hpp"
#include "faulty_device.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

using Integers = std::vector<std::int64_t>;

/// Moves data between two queues, dropping arrays while work on them is still queued.
Integers typical_program(const Queue& first) {
  const Queue second(first.context(), first.device());
  Integers values(5000);
  std::iota(values.rbegin(), values.rend(), 0);
  Array x = upload(values, {5000}, first) * 3;
  x = x.to_device(second) + 1;
  // Memory whose address has been given out is freed only once both queues are idle.
  EXPECT_NE((x + 2).memory().data(), nullptr);
  x = (x + 3).to_device(first);
  const Array odd = (x & 1) == 1;
  x = sort(index(x, {&odd})).to_device(second);
  const Array moved = call_fused([&] { return x * 2 + max(x); }).to_device(first);
  Integers results = download<std::int64_t>(moved);
  results.push_back(static_cast<std::int64_t>(sum(moved).item().real()));
  return results;
}

/// Records work in which each step counts, so that one lost or done twice changes the results.
/// Nothing here needs a value, so it makes no call to the driver.
std::vector<Array> deferred_program(const Array& x) {
  const auto part = [&](std::int64_t start, std::int64_t stop) {
    return index(x, {Slice{start, stop}});
  };
  const Array before = x * 2 + 1;
  x += before;
  const Array between = x - max(x);
  for (std::int64_t turn = 0; turn < 3; ++turn) {
    assign(part(1, -1), part(0, -2) + part(2, x.size()));
    part(turn, 10) += 1;
  }
  x += sum(between);
  return {x, before, between, x * between};
}

std::vector<Integers> downloaded(const std::vector<Array>& arrays) {
  std::vector<Integers> values;
  values.reserve(arrays.size());
  for (const Array& x : arrays) values.push_back(download<std::int64_t>(x));
  return values;
}

Array counting(std::int64_t size, const Queue& queue) {
  Integers values(size);
  std::iota(values.begin(), values.end(), 0);
  return upload(values, {size}, queue);
}

class Faults : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::vector<Device> devices = devices_with_memory();
    if (devices.size() < 2) GTEST_SKIP() << "this needs a device besides the host";
    platform = std::make_unique<FaultyPlatform>(devices[1]);
  }

  Queue make_queue() const {
    const Device device(*platform->devices[0]);
    return {Context(std::array{device}), device};
  }

  std::unique_ptr<FaultyPlatform> platform;
  const Integers expected = typical_program(Queue(Device("host")));
};

TEST_F(Faults, NothingIsReusedBeforeItsWorkHasRun) {
  EXPECT_EQ(typical_program(make_queue()), expected);
  EXPECT_EQ(platform->uses_after_free, 0);
  EXPECT_EQ(platform->live_blocks, 0);
}

TEST_F(Faults, EachCallInTurnCanFail) {
  typical_program(make_queue());
  const std::int64_t calls = platform->calls;
  ASSERT_GT(calls, 50);
  for (std::int64_t k = 0; k < calls; ++k) {
    SCOPED_TRACE(k);
    platform->failing_call = platform->calls + k;
    platform->has_failed_late = false;
    std::optional<Queue> queue;
    try {
      EXPECT_EQ(typical_program(queue.emplace(make_queue())), expected);
    } catch (const Error& error) {
      const std::string_view message = error.what();
      EXPECT_TRUE(message.ends_with("an injected fault")) << message;
      EXPECT_EQ(message.starts_with("on hip:gpu"), platform->has_failed_late) << message;
    }
    platform->failing_call = -1;
    if (queue) {
      error_of([&] { queue->wait(); });  // The failure may have reached both queues.
      EXPECT_EQ(typical_program(*queue), expected);
      queue.reset();
    }
    ASSERT_EQ(platform->uses_after_free, 0);
    ASSERT_EQ(platform->live_blocks, 0);
  }
}

TEST_F(Faults, PendingWorkSurvivesTheFailureOfEachCall) {
  // The work of a small array is interpreted, and that of a large one is compiled.
  for (const std::int64_t size : {100, 100'000}) {
    const Deferring at_once(false);
    const auto right = downloaded(deferred_program(counting(size, Queue(Device("host")))));
    const Deferring deferring(true);
    std::int64_t retries = 0;
    for (std::int64_t k = 0;; ++k) {
      SCOPED_TRACE(cat("call ", k, " with ", size, " elements"));
      ASSERT_EQ(platform->uses_after_free, 0);
      ASSERT_EQ(platform->live_blocks, 0);
      const Queue queue = make_queue();
      const std::vector<Array> results = deferred_program(counting(size, queue));
      const std::int64_t failing_call = platform->failing_call = platform->calls + k;
      platform->has_failed_late = false;
      try {
        queue.wait();
      } catch (const Error& error) {
        // A command that fails as it runs has left the list, and only its device can be named.
        const std::string_view message = error.what();
        EXPECT_TRUE(message.ends_with("an injected fault")) << message;
        EXPECT_TRUE(message.starts_with(platform->has_failed_late ? "on hip:gpu" : "the pending"))
            << message;
        if (platform->has_failed_late) continue;
        ++retries;
      }
      ASSERT_FALSE(platform->has_failed_late);
      platform->failing_call = -1;
      const bool has_failed = platform->calls > failing_call;
      ASSERT_EQ(downloaded(results), right);
      if (!has_failed) break;
    }
    EXPECT_GE(retries, 3);
  }
}

TEST_F(Faults, AnEventReportsAFailureWithItsDevice) {
  const Queue queue = make_queue();
  const Memory memory(queue, UsmKind::device, 64);
  const Event event = queue.fill(memory, std::array<std::byte, 1>{});
  platform->failing_call = platform->calls;
  try {
    event.wait();
    ADD_FAILURE() << "the wait did not throw";
  } catch (const Error& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("on hip:gpu")) << error.what();
  }
}

}  // namespace
}  // namespace hetra::testing
