// Whichever call to the driver fails, a program gets the right answer or an error.

#include <numeric>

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
