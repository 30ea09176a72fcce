#include <array>

#include "support.hpp"

namespace hetra::testing {
namespace {

HETRA_ON_EACH_DEVICE(ElementwiseKernels);

TEST_P(ElementwiseKernels, BroadcastArraysAndNumbers) {
  if (!queue.device().info().can_compile(Language::opencl)) GTEST_SKIP() << "no compiler";
  const ElementwiseKernel leaky("T x, T slope", "T y", "y = x > 0 ? x : slope * x");
  const Array x = upload<float>({-4, 2}, {2}, queue);
  EXPECT_EQ(download<float>(leaky(x, 0.5)), (std::vector<float>{-2, 2}));
  EXPECT_EQ(download<float>(leaky(x, upload<float>({1, 2}, {2, 1}, queue))),
            (std::vector<float>{-4, 2, -8, 2}));
}

TEST_P(ElementwiseKernels, SeveralOutputsNeedCall) {
  if (!queue.device().info().can_compile(Language::opencl)) GTEST_SKIP() << "no compiler";
  const ElementwiseKernel digits("int32 n", "int32 tens, int32 ones",
                                 "tens = n / 10; ones = n % 10;");
  const Array n = upload<int>({42, 7}, {2}, queue);
  const std::vector<Array> outputs = digits.call(std::array<Operand, 1>{n});
  EXPECT_EQ(download<int>(outputs[0]), (std::vector{4, 0}));
  EXPECT_EQ(download<int>(outputs[1]), (std::vector{2, 7}));
  EXPECT_EQ(error_of([&] { digits(n); }), Errc::type);
}

}  // namespace
}  // namespace hetra::testing
