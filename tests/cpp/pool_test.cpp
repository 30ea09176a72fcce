#include "runtime/memory/pool.hpp"

#include "fake_device.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;

class Pool : public ::testing::Test {
 protected:
  static void use_and_free(const Queue& on, std::size_t bytes) {
    const Memory memory(on, UsmKind::device, bytes);
  }

  FakePlatform platform{driver::Dialect::cuda, 16 * kMegabyte};
  Queue queue = platform.make_queue();
  Queue other{queue.context(), queue.device()};
};

TEST(SizeClass, WastesLittleAndIsItsOwnClass) {
  for (std::size_t bytes = 1; bytes < std::size_t{1} << 50; bytes += bytes / 97 + 1) {
    const runtime::SizeClass size(bytes);
    ASSERT_GE(size.capacity, bytes);
    ASSERT_LE(size.capacity - bytes, std::max<std::size_t>(63, bytes / 32));
    ASSERT_EQ(runtime::SizeClass(size.capacity).index, size.index);
    ASSERT_EQ(runtime::SizeClass(size.capacity + 1).index, size.index + 1);
  }
}

TEST_F(Pool, ReusesABlockOnItsQueueWithoutWaiting) {
  for (int i = 0; i < 3; ++i) use_and_free(queue, kMegabyte - i);
  EXPECT_EQ(platform.allocations, 1);
  EXPECT_EQ(platform.finishes + platform.foreign_finishes + platform.waits, 0);
}

TEST_F(Pool, ABlockFollowsTheQueueThatUsedItLast) {
  empty({1000}, {.queue = queue}).to_device(other) += 1;
  EXPECT_EQ(platform.waits, 1);
  empty({1000}, {.queue = other});
  EXPECT_EQ(platform.allocations, 1);
  empty({1000}, {.queue = queue});
  EXPECT_EQ(platform.allocations, 2);
}

TEST_F(Pool, DrainsTheContextBeforeReusingABlockThatEscaped) {
  queue.submit_barrier();
  other.submit_barrier();
  EXPECT_NE(Memory(queue, UsmKind::device, 8).data(), nullptr);
  EXPECT_EQ(platform.finishes, 2);
  EXPECT_EQ(platform.foreign_finishes, 1);
}

TEST_F(Pool, EmptiesEveryFreeListBeforeGivingUp) {
  use_and_free(other, 7 * kMegabyte);
  const Memory large(queue, UsmKind::device, 12 * kMegabyte);
  EXPECT_EQ(platform.allocated, 12 * kMegabyte);
  EXPECT_EQ(error_of([&] { use_and_free(queue, 7 * kMegabyte); }), Errc::allocation);
}

TEST_F(Pool, KeepsAtMostHalfTheDevice) {
  for (std::size_t size = 1; size <= 5; ++size) {
    use_and_free(queue, size * kMegabyte);
    EXPECT_LE(platform.allocated, 8 * kMegabyte);
  }
}

TEST_F(Pool, AQueueFreesItsBlocksWhenItGoes) {
  use_and_free(Queue(queue.context(), queue.device()), kMegabyte);
  EXPECT_EQ(platform.allocated, 0U);
}

TEST_F(Pool, RefusesWhatTheDeviceCannotGive) {
  EXPECT_EQ(error_of([&] { return Memory(queue, UsmKind::shared, 8); }), Errc::allocation);
  EXPECT_EQ(error_of([&] { use_and_free(queue, ~std::size_t{0}); }), Errc::allocation);
  EXPECT_EQ(platform.allocations, 0);
}

}  // namespace
}  // namespace hetra::testing
