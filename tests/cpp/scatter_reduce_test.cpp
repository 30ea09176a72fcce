// Scatter-reduce, against a plain loop.

#include <cmath>
#include <random>

#include "support.hpp"

namespace hetra::testing {
namespace {

HETRA_ON_EACH_DEVICE(ScatterReduce);

constexpr std::int64_t kCount = 70'001;
/// Sizes for each way that the engines have: private bins, and atomics, a sort or one loop.
constexpr std::array<std::int64_t, 3> kBinCounts{1, 10, 50'000};

/// Half of them name the last bin.
std::vector<std::int64_t> skewed_indices(std::int64_t bins) {
  std::mt19937_64 bits(static_cast<std::uint64_t>(bins));
  std::vector<std::int64_t> indices(kCount);
  for (std::int64_t& index : indices) {
    index = bits() % 2 == 0 ? bins - 1 : static_cast<std::int64_t>(bits() % bins);
  }
  return indices;
}

/// `value_of(i)` gives element `i`, and `merge` does what `op` does.
template <class T>
void expect_as_a_loop(const Queue& queue, Op op, const auto& value_of, const auto& merge) {
  std::vector<T> values(kCount);
  for (std::int64_t i = 0; i < kCount; ++i) values[i] = static_cast<T>(value_of(i));
  for (const std::int64_t bins : kBinCounts) {
    const std::vector<std::int64_t> indices = skewed_indices(bins);
    std::vector<T> expected(bins, 3);
    const Array x = upload(expected, {bins}, queue);
    const Array at = upload(indices, {kCount}, queue);
    reduce_at(op, x, {&at}, upload(values, {kCount}, queue));
    for (std::int64_t i = 0; i < kCount; ++i) {
      expected[indices[i]] = static_cast<T>(merge(expected[indices[i]], values[i]));
    }
    EXPECT_EQ(download<T>(x), expected) << bins << " bins";
  }
}

TEST_P(ScatterReduce, CountsEveryRepeat) {
  const auto scrambled = [](std::uint64_t i) { return i * 0x9E3779B97F4A7C15; };
  const auto small = [](std::int64_t i) { return i % 7 - 3; };
  expect_as_a_loop<std::uint64_t>(queue, Op::add, scrambled, std::plus());
  expect_as_a_loop<std::int32_t>(queue, Op::add, small, std::plus());
  expect_as_a_loop<float>(queue, Op::add, small, std::plus());
  expect_as_a_loop<std::uint8_t>(queue, Op::bitwise_xor, scrambled, std::bit_xor());
  expect_as_a_loop<std::int64_t>(queue, Op::minimum, scrambled, std::ranges::min);
  expect_as_a_loop<std::int32_t>(queue, Op::maximum, scrambled, std::ranges::max);
}

TEST_P(ScatterReduce, RoundsTheSameEachTime) {
  const Array values = sin(arange(0, kCount, 1, {DType::float32, queue}));
  for (const std::int64_t bins : kBinCounts) {
    const Array at = upload(skewed_indices(bins), {kCount}, queue);
    const auto sums = [&] {
      const Array x = zeros({bins}, {DType::float32, queue});
      put_reduce(Op::add, x, at, values);
      return download<float>(x);
    };
    EXPECT_EQ(sums(), sums());
  }
}

TEST_P(ScatterReduce, LeavesOtherElementsAsTheyWere) {
  const Array x = upload<float>({-0.0F, 1, -0.0F, 1}, {4}, queue);
  const Array at = ones({kCount}, {DType::int32, queue});
  put_reduce(Op::add, x, at, 1);
  put_reduce(Op::add, index(x, {Slice{.step = -2}}), at, 1);
  const std::vector<float> result = download<float>(x);
  EXPECT_EQ(result, (std::vector<float>{0, 1 + 2 * kCount, 0, 1}));
  EXPECT_TRUE(std::signbit(result[0]) && std::signbit(result[2]));
}

TEST_P(ScatterReduce, RefusesBeforeItWrites) {
  const Array x = zeros({3}, {DType::int32, queue});
  const Array good = upload<std::int64_t>({0, -3}, {2}, queue);
  const Array bad = upload<std::int64_t>({0, -4}, {2}, queue);
  EXPECT_EQ(error_of([&] { reduce_at(Op::add, x, {&bad}, 1); }), Errc::index);
  EXPECT_EQ(error_of([&] { reduce_at(Op::subtract, x, {&good}, 1); }), Errc::value);
  EXPECT_EQ(error_of([&] { reduce_at(Op::add, x, {&good}, 1.5); }), Errc::dtype);
  EXPECT_EQ(error_of([&] { reduce_at(Op::logical_or, x, {&good}, 1); }), Errc::dtype);
  EXPECT_EQ(download<std::int32_t>(x), (std::vector<std::int32_t>{0, 0, 0}));
}

}  // namespace
}  // namespace hetra::testing
