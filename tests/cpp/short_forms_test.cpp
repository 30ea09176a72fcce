// The short ways to call array functions, and the functions that only C++ calls.

#include <cmath>
#include <limits>
#include <tuple>

#include "support.hpp"

namespace hetra::testing {
namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

HETRA_ON_EACH_DEVICE(ShortForms);

Array matrix(const Queue& queue) { return asarray({{1, 2, 3}, {4, 5, 6}}, DType::float32, queue); }
Floats floats(const Array& x) { return x.to_vector<float>(); }

TEST_P(ShortForms, TakeLooseOptions) {
  const Array x = zeros({2, 3}, Order::f, queue, DType::int8);
  EXPECT_EQ(x.dtype(), DType::int8);
  EXPECT_EQ(x.queue(), queue);
  EXPECT_TRUE(x.is_f_contiguous());
  EXPECT_EQ(ones(3, queue.device()).queue(), Queue::cached(queue.device()));
  EXPECT_EQ(empty(std::vector<std::size_t>{4, 1}, queue).shape(), (Dims{4, 1}));
  EXPECT_EQ(floats(full(2, 1.5, queue)), (Floats{1.5, 1.5}));
  EXPECT_EQ(ones_like(x, DType::float32).dtype(), DType::float32);
  EXPECT_EQ(astype(x, DType::float16).dtype(), DType::float16);
  EXPECT_EQ(error_of([&] { astype(x, DType::uint8, Casting::safe); }), Errc::type);
  EXPECT_EQ(arange(10).shape(), Dims{10});
  EXPECT_EQ(floats(arange(1, 3, queue)), (Floats{1, 2}));
  EXPECT_EQ(floats(arange(2, {.queue = queue})), (Floats{0, 1}));
  EXPECT_EQ(floats(linspace(0, 1, 3, queue)), (Floats{0, 0.5, 1}));
  EXPECT_EQ(floats(eye(2, queue)), (Floats{1, 0, 0, 1}));
  EXPECT_EQ(result_type(x, DType::uint8, 1), DType::int16);
}

TEST_P(ShortForms, TakeAxes) {
  const Array x = matrix(queue);
  EXPECT_EQ(floats(sum(x, 0)), (Floats{5, 7, 9}));
  EXPECT_EQ(floats(sum(x, {0})), (Floats{5, 7, 9}));
  EXPECT_EQ(floats(sum(x, {.axes = {0}})), (Floats{5, 7, 9}));
  EXPECT_EQ(sum(x, {.axes = {0, 1}}).item<float>(), 21);
  EXPECT_EQ(sum(x, {0, 1}).shape(), Dims{});
  EXPECT_EQ(sum(x, Dims{}).shape(), x.shape());
  EXPECT_EQ(max(x, -1, true).shape(), (Dims{2, 1}));
  EXPECT_EQ(prod(x, 0, false, DType::int8).dtype(), DType::int8);
  EXPECT_EQ(floats(var(x, 1, false, 1)), (Floats{1, 1}));
  EXPECT_EQ(floats(cumulative_sum(x, 1)), (Floats{1, 3, 6, 4, 9, 15}));
  EXPECT_EQ(floats(flip(x, 0)), (Floats{4, 5, 6, 1, 2, 3}));
  EXPECT_EQ(floats(flip(x, {1})), (Floats{3, 2, 1, 6, 5, 4}));
  EXPECT_EQ(floats(roll(x, 1)), (Floats{6, 1, 2, 3, 4, 5}));
  EXPECT_EQ(floats(roll(x, 1, 1)), (Floats{3, 1, 2, 6, 4, 5}));
  EXPECT_EQ(floats(roll(x, {1, 1}, {0, 1})), (Floats{6, 4, 5, 3, 1, 2}));
  EXPECT_EQ(squeeze(expand_dims(x, 0), 0).shape(), x.shape());
  EXPECT_EQ(moveaxis(x, 0, 1).shape(), (Dims{3, 2}));
  EXPECT_EQ(floats(linalg::vector_norm(x, 0, false, 1)), (Floats{5, 7, 9}));
  EXPECT_EQ(sliding_window_view(x, 2, 1).shape(), (Dims{2, 2, 2}));
  EXPECT_EQ(sliding_window_view(x, {2, 2}).shape(), (Dims{1, 2, 2, 2}));
  EXPECT_EQ(error_of([&] { sum(x, 2); }), Errc::axis);
}

TEST_P(ShortForms, TakeBracedLists) {
  const Array x = matrix(queue);
  EXPECT_EQ(floats(concat({x[1], x[0]})), (Floats{4, 5, 6, 1, 2, 3}));
  EXPECT_EQ(concat({x, x}, 1).shape(), (Dims{2, 6}));
  EXPECT_EQ(stack({x, x}, -1).shape(), (Dims{2, 3, 2}));
  EXPECT_EQ(floats(einsum("ij,jk", {x, transpose(x)})), (Floats{14, 32, 32, 77}));
  EXPECT_EQ(broadcast_arrays({x, x[0]})[1].shape(), x.shape());
  EXPECT_EQ(broadcast_shapes({{2, 1}, {3}}), (Dims{2, 3}));
  EXPECT_EQ(meshgrid({x[0], x(Slice{}, 0)})[0].shape(), (Dims{2, 3}));
  EXPECT_EQ(floats(partition(flip(x), 1)(Slice{}, 1)), (Floats{5, 2}));
  EXPECT_EQ(floats(pad(x[0], 1)), (Floats{0, 1, 2, 3, 0}));
  EXPECT_EQ(floats(pad(x[0], {2, 0}, PadMode::wrap)), (Floats{2, 3, 1, 2, 3}));
  EXPECT_EQ(floats(pad(x, {{0, 0}, {0, 1}}, PadMode::constant, 9)),
            (Floats{1, 2, 3, 9, 4, 5, 6, 9}));
  EXPECT_EQ(error_of([&] { pad(x[0], {{1, 1}, {1, 1}}); }), Errc::value);
}

TEST_P(ShortForms, HaveLogicalOperators) {
  const Array x = asarray({0, 0, 2, 2}, queue);
  const Array y = asarray({0, 1, 0, 1}, queue);
  EXPECT_EQ((!x).to_vector<int>(), (Ints{1, 1, 0, 0}));
  EXPECT_EQ((x && y).to_vector<int>(), (Ints{0, 0, 0, 1}));
  EXPECT_EQ((x || y).to_vector<int>(), (Ints{0, 1, 1, 1}));
  EXPECT_EQ((true && x).to_vector<int>(), (Ints{0, 0, 1, 1}));
}

TEST_P(ShortForms, SubmitAKernel) {
  if (!queue.device().info().can_compile(Language::opencl)) GTEST_SKIP() << "no compiler";
  const auto bundle = KernelBundle::build(
      queue.context(),
      {Language::opencl,
       "kernel void scale(global float* x, float a) { x[get_global_id(0)] *= a; }"});
  const Array x = matrix(queue);
  queue.submit(bundle.kernel("scale"), {x, 2.0F}, {.global = {6}});
  queue.submit(bundle.kernel("scale"), {{x, 0.25F}}, {.global = {2}});
  EXPECT_EQ(floats(x), (Floats{0.5, 1, 6, 8, 10, 12}));
}

TEST_P(ShortForms, ReturnSeveralArraysFromAFusedCall) {
  const Array x = matrix(queue);
  const auto [least, most] = call_fused([&] { return std::pair(min(x), max(x)); });
  EXPECT_EQ(least.item<float>(), 1);
  EXPECT_EQ(most.item<float>(), 6);
  const auto [row, count, nested] = call_fused([&] {
    return std::tuple((x + 1)[0], 3, std::vector{std::optional(sum(x)), std::optional<Array>()});
  });
  EXPECT_EQ(floats(row), (Floats{2, 3, 4}));
  EXPECT_EQ(count, 3);
  EXPECT_EQ(nested[0].value_or(Array()).item<float>(), 21);
  call_fused([](const Array& target) { target[0] = 0; }, x);
  EXPECT_EQ(sum(x).item<float>(), 15);
}

TEST_P(ShortForms, FindQuantiles) {
  const Array x = matrix(queue);
  EXPECT_EQ(quantile(x, 0.5).shape(), Dims{});
  EXPECT_EQ(quantile(x, {0.5}).shape(), Dims{1});
  EXPECT_EQ(floats(quantile(x, {0.0, 0.25}, 1)), (Floats{1, 4, 1.5, 4.5}));
  EXPECT_EQ(median(x, 1, true).shape(), (Dims{2, 1}));
  EXPECT_EQ(nanmedian(asarray({1.0F, kNan, 2.0F}, queue)).item<float>(), 1.5);
  const Array out = empty_like(x[0]);
  median(x, {.axes = {0}, .out = &out});
  EXPECT_EQ(floats(out), (Floats{2.5, 3.5, 4.5}));
}

TEST_P(ShortForms, TransformAlongOneAxis) {
  const Array x = asarray({{1, 2, 3, 4}, {0, 1, 0, -1}}, DType::float32, queue);
  EXPECT_EQ(floats(real(fft::fft(x))), (Floats{10, -2, -2, -2, 0, 0, 0, 0}));
  EXPECT_EQ(floats(imag(fft::fft(x)[1])), (Floats{0, -2, 0, 2}));
  EXPECT_EQ(floats(real(fft::fft(x, 2, 0, FftNorm::forward)[1])), (Floats{0.5, 0.5, 1.5, 2.5}));
  EXPECT_EQ(fft::rfft(x, 8).shape(), (Dims{2, 5}));
  EXPECT_EQ(floats(real(fft::ifft(fft::fft(x)))), floats(x));
  EXPECT_EQ(floats(fft::irfft(fft::rfft(x))), floats(x));
  EXPECT_EQ(floats(fft::hfft(fft::ihfft(x))), floats(x));
  EXPECT_EQ(floats(imag(fft::ihfft(x[1]))), (Floats{0, 0.5, 0}));
}

TEST_P(ShortForms, FindDistinctElements) {
  const Array x = asarray({3, 1, 3, 3}, queue);
  const auto [values, indices, inverse, counts] = unique_all(x);
  EXPECT_EQ(values.to_vector<int>(), (Ints{1, 3}));
  EXPECT_EQ(indices.to_vector<int>(), (Ints{1, 0}));
  EXPECT_EQ(inverse.to_vector<int>(), (Ints{1, 0, 1, 1}));
  EXPECT_EQ(counts.to_vector<int>(), (Ints{1, 3}));
  EXPECT_EQ(floats(unique_values(x)), floats(values));
  EXPECT_EQ(floats(unique_counts(x).counts), floats(counts));
  EXPECT_EQ(floats(unique_inverse(x).inverse_indices), floats(inverse));
}

TEST_P(ShortForms, DrawRandomNumbers) {
  auto generator = random::default_rng(7, queue);
  EXPECT_EQ(floats(generator.uniform(0, 1, {4})), floats(Generator(7, queue).random({4})));
  EXPECT_EQ(generator.normal(0, 1, {2, 3}).shape(), (Dims{2, 3}));
  const auto fresh = [&] { return floats(random::default_rng({}, queue).random({8})); };
  EXPECT_NE(fresh(), fresh());
}

template <class T>
void expect_limits_of_real() {
  using Limits = std::numeric_limits<T>;
  const FloatLimits found = finfo(kDTypeOf<std::complex<T>>);
  EXPECT_EQ(found.dtype, kDTypeOf<T>);
  EXPECT_EQ(found.precision, Limits::digits10);
  EXPECT_EQ(found.eps, Limits::epsilon());
  EXPECT_EQ(found.epsneg, 1 - std::nextafter(T{1}, T{0}));
  EXPECT_EQ(found.min, Limits::lowest());
  EXPECT_EQ(found.smallest_normal, Limits::min());
}

TEST(DataTypes, TellTheirKindsAndLimits) {
  expect_limits_of_real<float>();
  expect_limits_of_real<double>();
  EXPECT_EQ(finfo(DType::float16).max, 65504);
  EXPECT_EQ(iinfo(DType::int64).min, INT64_MIN);
  EXPECT_EQ(iinfo(DType::int8).max, 127);
  EXPECT_EQ(iinfo(DType::uint64).max, UINT64_MAX);
  EXPECT_TRUE(isdtype(DType::uint8, "integral"));
  EXPECT_FALSE(isdtype(DType::boolean, "numeric"));
  EXPECT_EQ(error_of([] { isdtype(DType::int8, "integer"); }), Errc::value);
  EXPECT_EQ(error_of([] { finfo(DType::int8); }), Errc::dtype);
  EXPECT_EQ(error_of([] { iinfo(DType::boolean); }), Errc::dtype);
}

}  // namespace
}  // namespace hetra::testing
