// Arrays from a program's own numbers, and back.

#include <complex>
#include <functional>
#include <list>

#include "support.hpp"

namespace hetra::testing {
namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

HETRA_ON_EACH_DEVICE(HostNumbers);

TEST(BracedLists, GiveAnAxisForEachLevel) {
  const Array matrix = {{1, 2, 3}, {4, 5, 6}};
  EXPECT_EQ(matrix.shape(), (Dims{2, 3}));
  EXPECT_EQ(matrix.to_vector<int>(), (Ints{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(matrix.queue(), Queue::cached());
  EXPECT_EQ(Array{7}.shape(), Dims{1});
  EXPECT_EQ(Array(7).shape(), Dims{});
  EXPECT_EQ(Array({1, 2}).shape(), Dims{2});
  EXPECT_EQ(Array({1, 2, 3, 4}, {2, 2}).shape(), (Dims{2, 2}));
  EXPECT_EQ(asarray({{1}, {2}}).shape(), (Dims{2, 1}));
  EXPECT_EQ(asarray({{{1, 2}}}).shape(), (Dims{1, 1, 2}));
  EXPECT_EQ(asarray({{}, {}}).shape(), (Dims{2, 0}));
}

TEST(BracedLists, TakeTheirTypeFromTheNumbers) {
  const Device host("host");
  EXPECT_EQ(asarray({true, false}, host).dtype(), DType::boolean);
  EXPECT_EQ(asarray({1, 2}, host).dtype(), DType::int32);
  EXPECT_EQ(asarray({-1, 2U}, host).dtype(), DType::int64);
  EXPECT_EQ(asarray({1, 2.5F}, host).dtype(), DType::float32);
  EXPECT_EQ(asarray({1.5F, 2.5}, host).dtype(), DType::float64);
  EXPECT_EQ(asarray({1, std::complex<float>(0, 1)}, host).dtype(), DType::complex64);
  EXPECT_EQ(asarray({1.5, 2.5}, DType::int8).to_vector<int>(), (Ints{1, 2}));
}

TEST(HostNumbers, AreRefusedIfTheyMakeNoArray) {
  const Floats four(4);
  EXPECT_EQ(error_of([] { asarray({{1, 2}, {3}}); }), Errc::value);
  EXPECT_EQ(error_of([] { asarray({1, {2, 3}}); }), Errc::value);
  EXPECT_EQ(error_of([] { asarray({{1, 2}, 3}); }), Errc::value);
  EXPECT_EQ(error_of([] { asarray(std::vector<Ints>{{}, {1}}); }), Errc::value);
  EXPECT_EQ(error_of([&] { asarray(four, {2, 3}); }), Errc::value);
  EXPECT_EQ(error_of([&] { asarray(four, {-2, -2}); }), Errc::value);
  EXPECT_EQ(error_of([&] { asarray(four.data()); }), Errc::value);
  EXPECT_EQ(error_of([] { asarray(static_cast<const float*>(nullptr), {2}); }), Errc::value);
}

TEST_P(HostNumbers, ComeFromRangesAndPointers) {
  const Floats values{1, 2, 3, 4};
  const float plain[2][2] = {{1, 2}, {3, 4}};
  for (const Array& x : {asarray(values, {2, 2}, queue), asarray(std::span(values), {2, 2}, queue),
                         asarray(values.data(), {2, 2}, queue), asarray(plain, queue),
                         asarray(std::vector<std::list<float>>{{1, 2}, {3, 4}}, queue)}) {
    EXPECT_EQ(x.shape(), (Dims{2, 2}));
    EXPECT_EQ(x.dtype(), DType::float32);
    EXPECT_EQ(x.queue(), queue);
    EXPECT_EQ(x.to_vector<float>(), values);
  }
  const std::vector<bool> flags{true, false, true};
  EXPECT_EQ(asarray(flags, queue).to_vector<bool>(), flags);
  EXPECT_EQ(asarray(Floats{}, queue).to_vector<float>(), Floats{});
  EXPECT_EQ(asarray(std::vector<Floats>{}, queue).shape(), (Dims{0, 0}));
}

TEST_P(HostNumbers, AreCopiedAtOnce) {
  Floats values(10'000, 1);
  const Array x = call_fused([&] {
    const Array twice = 2 * asarray(values, queue);
    std::ranges::fill(values, 5);
    return twice;
  });
  EXPECT_EQ(sum(x).item<float>(), 20'000);
}

TEST_P(HostNumbers, AreReadAsAnyType) {
  const Array x = asarray({{1.5F, 2.0F}, {300.0F, 0.0F}}, queue);
  EXPECT_EQ(transpose(x).to_vector<double>(), (std::vector<double>{1.5, 300, 2, 0}));
  EXPECT_EQ(x(0, 0).item<float>(), 1.5F);
  EXPECT_EQ(x(0, 0).item<int>(), 1);
  EXPECT_EQ(x(0, 1).item<std::complex<double>>(), std::complex<double>(2));
  EXPECT_TRUE(any(x > 2));
  EXPECT_FALSE(all(x));
  EXPECT_EQ(error_of([&] { x(1, 0).item<std::int8_t>(); }), Errc::overflow);
  EXPECT_EQ(error_of([&] { return static_cast<bool>(x); }), Errc::value);
}

TEST_P(HostNumbers, AreReadThroughAPointerOfTheirType) {
  if (!queue.device().info().offers(UsmKind::shared)) GTEST_SKIP() << "no shared memory";
  const Array x = arange(5000, DType::float32, queue, UsmKind::shared) * 2;
  EXPECT_EQ(x.data<const float>()[4999], 9998);
  *x[1].data<float>() = -1;
  EXPECT_EQ(min(x).item<float>(), -1);
  EXPECT_EQ(error_of([&] { x.data<int>(); }), Errc::dtype);
}

TEST(ArrayWithNoValue, CanBeCopiedAndAssigned) {
  std::vector<Array> arrays(2);
  arrays[1] = arrays[0];
  EXPECT_FALSE(arrays[1].has_value());
  EXPECT_EQ(arrays[1].size(), 0);
  arrays[1] = arange(3);
  EXPECT_TRUE(arrays[1].has_value());
}

TEST(ArrayWithNoValue, ThrowsWhenItIsUsed) {
  const Array none;
  const Array x = arange(3);
  const std::function<void()> uses[] = {
      [&] { none + 1; },
      [&] { x + none; },
      [&] { sum(none); },
      [&] { none.item(); },
      [&] { none.data<double>(); },
      [&] { none.to_vector<int>(); },
      [&] { none.region(); },
      [&] { none[Slice{}]; },
      [&] { assign(none, 1); },
      [&] { assign(x, none); },
      [&] { concat({x, none}); },
      [&] { zeros_like(none); },
      [&] { sort(none); },
      [&] { matmul(none, none); },
      [&] { none.to_device(x.queue()); },
  };
  for (const auto& use : uses) EXPECT_EQ(error_of(use), Errc::value) << &use - uses;
}

}  // namespace
}  // namespace hetra::testing
