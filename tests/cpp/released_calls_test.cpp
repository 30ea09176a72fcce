// Calls that version 0.1 accepts, and that a newer overload could make ambiguous or take over.

#include <sstream>

#include "support.hpp"

namespace hetra::testing {
namespace {

using Floats = std::vector<float>;

Array matrix() { return upload<float>({1, 2, 3, 4, 5, 6}, {2, 3}, Queue::cached()); }

TEST(ReleasedCalls, ReduceTheSameAxes) {
  const Array x = matrix();
  EXPECT_EQ(sum(x, {}).shape(), Dims{});
  EXPECT_EQ(sum(x, {std::nullopt, true}).shape(), (Dims{1, 1}));
  EXPECT_EQ(sum(x, {Dims{0}}).shape(), Dims{3});
  EXPECT_EQ(sum(x, {Dims{}}).shape(), (Dims{2, 3}));
  EXPECT_EQ(sum(x, {Dims{1}, true}).shape(), (Dims{2, 1}));
  EXPECT_EQ(sum(x, {.axes = {}}).shape(), Dims{});
  EXPECT_EQ(sum(x, {.axes = {{1}}}).shape(), Dims{2});
  EXPECT_EQ(sum(x, {.axes = {{0, 1}}}).shape(), Dims{});
  EXPECT_EQ(sum(x, {.axes = std::optional(Dims{0})}).shape(), Dims{3});
  EXPECT_EQ(sum(x, {}, DType::int8).dtype(), DType::int8);
  EXPECT_NEAR(var(x, {}, 1).item().real(), 3.5, 1e-6);
  EXPECT_NEAR(var(x, {}, true).item().real(), 3.5, 1e-6);
  EXPECT_EQ(download<float>(cumulative_sum(x, {0})), (Floats{1, 2, 3, 5, 7, 9}));
  EXPECT_EQ(quantile(x, {{0.5}}).shape(), Dims{1});
  EXPECT_EQ(linalg::vector_norm(x, {}, true).shape(), (Dims{1, 1}));
}

TEST(ReleasedCalls, UseTheAxesOfOptionsAsAnOptional) {
  ReduceOptions options;
  std::optional<Dims>& axes = options.axes;
  options.axes = Dims{1};
  EXPECT_TRUE(options.axes == Dims{1} && options.axes == axes && options.axes != std::nullopt);
  EXPECT_EQ((options.keepdims ? std::nullopt : options.axes).value_or(Dims{}), Dims{1});
  options.axes = {};
  EXPECT_FALSE(axes);
  EXPECT_TRUE(options.axes == axes && axes == options.axes && options.axes == ReduceOptions().axes);
}

TEST(ReleasedCalls, MakeTheSameArrays) {
  EXPECT_EQ(zeros({}).shape(), Dims{});
  EXPECT_EQ(zeros({3}, {}).shape(), Dims{3});
  EXPECT_EQ(zeros({3}, {DType::int8}).dtype(), DType::int8);
  EXPECT_EQ(full({2}, {1}).dtype(), DType::int64);
  EXPECT_EQ(arange(1, {4}).shape(), Dims{3});
  EXPECT_EQ(eye(3, {}).shape(), (Dims{3, 0}));
  EXPECT_EQ(download<float>(linspace(0, 1, 2, {})), (Floats{0, 0.5}));
  const Array x = matrix();
  EXPECT_EQ(Array{x}.memory(), x.memory());
  EXPECT_EQ(asarray({x}, {}).memory(), x.memory());
  EXPECT_EQ((Array{x.queue(), x.memory(), x.dtype(), {{2}, {1}}}.shape()), Dims{2});
  EXPECT_EQ(Generator(1, x.queue()).uniform(0, 1, {}).shape(), Dims{});
  EXPECT_EQ(Generator(1, x.queue()).normal(0, 1, {{4}}).shape(), Dims{4});
}

TEST(ReleasedCalls, RearrangeInTheSameWay) {
  const Array x = matrix();
  const std::vector<Array> three{x, x, x};
  EXPECT_EQ(concat({{x, x}}).shape(), (Dims{4, 3}));
  EXPECT_EQ(concat({{x}}, {}).shape(), Dims{6});
  EXPECT_EQ(concat({three.data(), 2}).shape(), (Dims{4, 3}));
  EXPECT_EQ(stack({three}).shape(), (Dims{3, 2, 3}));
  EXPECT_EQ(reshape(x, {-1}, {}).shape(), Dims{6});
  EXPECT_EQ(squeeze(expand_dims(x, {0, 1}), {}).shape(), (Dims{2, 3}));
  EXPECT_EQ(squeeze(expand_dims(x, {0, 1}), {{0}}).shape(), (Dims{1, 2, 3}));
  EXPECT_EQ(download<float>(flip(x, {})), (Floats{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(download<float>(flip(x, Dims{})), download<float>(x));
  EXPECT_EQ(download<float>(roll(x, {1}, {})), (Floats{6, 1, 2, 3, 4, 5}));
  EXPECT_EQ(download<float>(roll(x, {1}, {{0}})), (Floats{4, 5, 6, 1, 2, 3}));
}

TEST(ReleasedCalls, TakeAFunctionByItsType) {
  Array (*const reduce)(const Array&, const ReduceOptions&) = max;
  EXPECT_EQ(reduce(matrix(), {}).item().real(), 6);
}

}  // namespace
}  // namespace hetra::testing

// A program may have filled the gaps itself.
namespace {

std::ostream& operator<<(std::ostream& stream, const hetra::Array&) { return stream << "mine"; }
int operator!(const hetra::Array&) { return 7; }

TEST(ReleasedCalls, PreferTheProgramsOwnOperators) {
  std::ostringstream text;
  text << hetra::zeros({1}) << !hetra::zeros({1});
  EXPECT_EQ(text.str(), "mine7");
}

}  // namespace
