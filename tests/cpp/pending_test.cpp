// Pending work, as C++ programs see it.

#include <span>

#include "support.hpp"

namespace hetra::testing {
namespace {

using Integers = std::vector<std::int64_t>;

/// Large enough that the host defers its work too.
constexpr std::int64_t kSize = 5000;

Array filled(std::int64_t value, const Queue& queue) {
  return full({kSize}, value, {.dtype = DType::int64, .queue = queue});
}

template <class Program>
std::ptrdiff_t count_kernels(const Program& program) {
  Profile profile;
  const Array result = program();
  profile.stop();
  return std::ranges::count(profile.records(), Activity::kernel, &ProfileRecord::activity);
}

HETRA_ON_EACH_DEVICE(Pending);

TEST_P(Pending, AChainIsOneKernelUnlessDeferralIsOff) {
  const Array x = upload(Integers(kSize, 1), {kSize}, queue);
  const auto chain = [&] { return (x * 2 + 1) * x; };
  EXPECT_EQ(count_kernels(chain), 1);
  {
    const Deferring at_once(false);
    EXPECT_EQ(count_kernels(chain), 3);
  }
  EXPECT_EQ(count_kernels(chain), 1);
}

TEST_P(Pending, ABarePointerSeesProgramOrder) {
  if (!GetParam().info().offers(UsmKind::shared)) GTEST_SKIP() << "this needs shared memory";
  const Array x =
      full({kSize}, 1, {.dtype = DType::int64, .queue = queue, .usm_kind = UsmKind::shared});
  x += x * 2;
  const Array before_the_address = x * 10;
  const std::span elements(reinterpret_cast<std::int64_t*>(x.data()), kSize);
  EXPECT_EQ(std::ranges::count(elements, 3), kSize);
  std::ranges::fill(elements, 4);

  // From now on hetra cannot tell when the pointer is used. Only the host needs no wait.
  x += 1;
  const Array after_the_address = x * 100;
  if (GetParam().info().backend != Backend::host) queue.wait();
  EXPECT_EQ(std::ranges::count(elements, 5), kSize);
  std::ranges::fill(elements, 6);
  EXPECT_EQ(download<std::int64_t>(before_the_address + after_the_address + x),
            Integers(kSize, 536));
}

TEST_P(Pending, AQueueThatIsDroppedStillComputesItsArrays) {
  const Array x = (filled(1, Queue(GetParam())) + 2).to_device(queue);
  EXPECT_EQ(download<std::int64_t>(x * 2), Integers(kSize, 6));
}

TEST_P(Pending, UnwantedWorkKeepsNoMemory) {
  const Context context(std::array{GetParam()});
  {
    const Array x = upload(Integers(kSize, 1), {kSize}, Queue(context, GetParam()));
    x += x * 2;
  }
  EXPECT_EQ(pool_usage(context).in_use, 0);
}

}  // namespace
}  // namespace hetra::testing
