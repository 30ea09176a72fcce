// The C++ interface. The Python tests check the functions themselves against NumPy.

#include "support.hpp"

namespace hetra::testing {
namespace {

using Floats = std::vector<float>;

HETRA_ON_EACH_DEVICE(Arrays);

TEST_P(Arrays, ComputeWithOperatorsViewsAndReductions) {
  const Array x = upload<float>({1, 2, 3, 4, 5, 6}, {2, 3}, queue);
  const Array y = 2.0 * x - index(x, {0, Slice{.step = -1}});
  EXPECT_EQ(y.dtype(), DType::float32);
  EXPECT_EQ(download<float>(y), (Floats{-1, 2, 5, 5, 8, 11}));

  index(y, {Ellipsis{}, 0}) += 1;
  EXPECT_EQ(download<float>(sum(y, {.axes = Dims{-1}})), (Floats{7, 25}));
  EXPECT_EQ(argmax(y).item().real(), 5);
}

TEST_P(Arrays, SortSelectScanAndMultiply) {
  const Array x = upload<float>({4, 3, 6, 1}, {2, 2}, queue);
  const Array large = x > 2;
  EXPECT_EQ(download<float>(sort(x, 0)), (Floats{4, 1, 6, 3}));
  EXPECT_EQ(download<float>(cumulative_sum(index(x, {&large}))), (Floats{4, 7, 13}));
  EXPECT_EQ(download<float>(matmul(x, x)), (Floats{34, 15, 30, 19}));
}

TEST_P(Arrays, TransformThereAndBack) {
  const Array x = upload<float>({1, 2, 3, 4, 0, 1, 0, -1}, {2, 4}, queue);
  const Transcript transcript;
  const Array spectrum = fft::rfftn(x, {.axes = Dims{1}});
  EXPECT_NE(transcript.text().find(": fft\n"), std::string::npos);
  EXPECT_EQ(spectrum.queue(), queue);
  EXPECT_EQ(download<float>(real(spectrum)), (Floats{10, -2, -2, 0, 0, 0}));
  EXPECT_EQ(download<float>(imag(spectrum)), (Floats{0, 2, 0, 0, -2, 0}));
  EXPECT_EQ(download<float>(fft::irfftn(spectrum, {.axes = Dims{1}})), download<float>(x));
}

TEST(Arrays, TransformWithTheCallersFunctionOnTheHost) {
  const Array x = upload<float>({1, 2}, {2}, Queue(Device("host")));
  const auto constant = [](FftKind, const Array&, const Array& output, std::int64_t n) {
    assign(output, n);
  };
  EXPECT_EQ(download<float>(real(fft::fftn(x, {.on_host = constant}))), (Floats{2, 2}));
}

TEST_P(Arrays, EnterAProfileAndATranscriptAtOnce) {
  const Array x = upload<float>({2, 1}, {2}, queue);
  const Transcript transcript;
  Profile profile;
  sort(x);
  profile.stop();
  EXPECT_NE(transcript.text().find(": sort\n"), std::string::npos);
  EXPECT_EQ(std::ranges::count(profile.records(), "sort (float32)", &ProfileRecord::name), 1);
}

TEST_P(Arrays, FuseIntoOneKernel) {
  const Array x = upload<float>({1, 3, 2, 6}, {2, 2}, queue);
  const auto shares = [](const Array& rows) {
    const Array share = rows / sum(rows, {.axes = Dims{1}, .keepdims = true});
    return std::array{share, 1 - share};
  };
  const Transcript transcript;
  const std::array results = call_fused(shares, x);
  EXPECT_EQ(transcript.text().find("Kernel 2"), std::string::npos);
  EXPECT_EQ(download<float>(results[0]), (Floats{0.25, 0.75, 0.25, 0.75}));
  EXPECT_EQ(download<float>(results[1]), (Floats{0.75, 0.25, 0.75, 0.25}));
}

TEST_P(Arrays, RefuseToOutliveTheirTrace) {
  const Array x = upload<float>({1, 2}, {2}, queue);
  Array kept = x;
  call_fused([&] { return (kept = x + 1) * 2; });
  EXPECT_EQ(error_of([&] { return kept + 1; }), Errc::trace);
}

TEST_P(Arrays, RefuseToMixQueues) {
  const Array x = empty({3}, {.dtype = DType::int32, .queue = queue});
  const Array y = x.to_device(Queue(GetParam()));
  EXPECT_EQ(x.memory(), y.memory());
  EXPECT_EQ(error_of([&] { return x + y; }), Errc::placement);
}

TEST(Arrays, BorrowedViewsOfOneBufferMayOverlap) {
  Floats values{1, 2, 3, 4};
  assign(Array::borrow_host(&values[3], DType::float32, {4}, Dims{-1}),
         Array::borrow_host(values.data(), DType::float32, {4}));
  EXPECT_EQ(values, (Floats{4, 3, 2, 1}));
}

TEST(Arrays, RefuseBadViews) {
  alignas(8) std::array<char, 16> bytes{};
  EXPECT_EQ(error_of([&] { return Array::borrow_host(&bytes[1], DType::int32, {1}); }),
            Errc::value);
  const Queue host(Device("host"));
  const Memory memory(host, UsmKind::device, 16);
  EXPECT_EQ(error_of([&] { return Array(host, memory, DType::int32, {{2}, {4}}); }), Errc::value);
  const Queue foreign(Context(std::array{host.device()}), host.device());
  EXPECT_EQ(error_of([&] { return Array(foreign, memory, DType::int32, {{2}, {1}}); }),
            Errc::value);
}

TEST(Dims, KeepTheirValuesBeyondTheInlineCapacity) {
  Dims dims;
  for (std::int64_t i = 0; i < 40; ++i) {
    dims.push_back(i);
    Dims copy = dims;
    const Dims moved = std::move(copy);
    ASSERT_EQ(moved, dims);
    ASSERT_EQ(moved[i / 2], i / 2);
  }
}

}  // namespace
}  // namespace hetra::testing
