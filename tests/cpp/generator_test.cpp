// Generated kernels: how many there are, and that NVRTC compiles them, which needs no GPU.

#include "driver/cuda/nvrtc.hpp"
#include "driver/host/device.hpp"
#include "expr/ops.hpp"
#include "fake_device.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

class Kernels : public ::testing::Test {
 protected:
  Array make(const Dims& shape, DType type = DType::float32) const {
    return empty(shape, {.dtype = type, .queue = queue});
  }

  template <class Visit>
  static void for_each_dtype(const Visit& visit) {
    for (std::size_t i = 0; i < kDTypes.size(); ++i) visit(static_cast<DType>(i));
  }

  void compile_all() const {
    std::optional<driver::cuda::Nvrtc> nvrtc;
    try {
      nvrtc.emplace(13, 90);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
    ASSERT_FALSE(platform.sources.empty());
    driver::host::threads_of(Device("host").impl())
        .parallel_for(std::ssize(platform.sources), [&](std::int64_t i) {
          try {
            EXPECT_FALSE(nvrtc->compile(platform.sources[i]).empty());
          } catch (const Error& error) {
            ADD_FAILURE() << error.what() << platform.sources[i];
          }
        });
  }

  FakePlatform platform{driver::Dialect::cuda, std::uint64_t{1} << 39};
  Queue queue = platform.make_queue();
};

TEST_F(Kernels, NewSizesAndScalarsCompileNothingNew) {
  for (const std::int64_t size : {100'000'000, 5, 1001, 65'536}) {
    const Array x = make({size});
    sum(x * static_cast<double>(size));
    EXPECT_EQ(platform.sources.size(), 3U);
  }
}

TEST(WorkGroups, FitTheLimitAlongTheirDimension) {
  FakePlatform platform{driver::Dialect::opencl, std::uint64_t{1} << 39};
  platform.devices[0]->info.max_work_item_sizes.back() = 100;
  const Array x = empty(Dims{5000, 5000}, {.queue = platform.make_queue()});
  sort(cumulative_sum(sum(x + matrix_transpose(x), {.axes = Dims{0}})));
  ASSERT_GE(platform.sources.size(), 4U);
  for (const std::string& source : platform.sources) {
    EXPECT_NE(source.find("#define GROUP_SIZE 64\n"), std::string::npos) << source;
  }
}

TEST_F(Kernels, EveryOpCompilesForEachOfItsTypes) {
  for (std::size_t op = 0; op < expr::kOps.size(); ++op) {
    for_each_dtype([&](DType type) {
      if (!expr::contains(expr::kOps[op].types, type)) return;
      const Array x = make({100}, type);
      const std::vector<Operand> operands(expr::kOps[op].arity, x);
      hetra::apply(static_cast<Op>(op), operands);
    });
  }
  compile_all();
}

TEST_F(Kernels, ReductionsAndCastsCompileForEachType) {
  for_each_dtype([&](DType type) {
    const Array x = make({100'000, 16}, type);
    sum(x);
    argmin(x, {.axes = Dims{0}});
    max(x, {.axes = Dims{1}});
    if (is_inexact(type)) (is_complex(type) ? mean(x) : stddev(x));
    assign(make({16}, DType::float16), make({16}, type));
    assign(make({16}, type), make({16}, DType::float64));
  });
  compile_all();
}

TEST_F(Kernels, ScansSortsGathersAndProductsCompile) {
  for_each_dtype([&](DType type) {
    const Array x = make({5000, 5000}, type);
    cumulative_sum(x, {.axis = 0});
    cumulative_sum(x, {.axis = 1});
    cumulative_prod(x, {.axis = 1});
    const Array order = argsort(x);
    sort(index(x, {Ellipsis{}, Slice{.stop = 9}}), -1, true);
    for (const auto work : {sort, argsort}) work(reshape(x, {-1}), 0, false);
    put_along_axis(x, order, take_along_axis(x, order));
    if (is_integer(type)) matmul(sort(x), x);
  });
  hetra::Generator(0, queue).normal(0, 1, Dims{9});
  compile_all();
}

TEST_F(Kernels, WorkGroupsThatWaitForOthersTakeTickets) {
  const Array x = make({1 << 20});
  sort(cumulative_sum(x));
  int waiting = 0;
  for (const std::string& source : platform.sources) {
    if (source.find("posts") == std::string::npos) continue;
    ++waiting;
    const std::string body = source.substr(source.rfind("KERNEL(GROUP_SIZE)"));
    EXPECT_NE(body.find("atomicAdd(tickets, 1)"), std::string::npos) << body;
    EXPECT_EQ(body.find("GROUP_ID"), std::string::npos) << body;
  }
  EXPECT_EQ(waiting, 2);
}

TEST_F(Kernels, WorkForSeveralLaunchesCompiles) {
  const Array stack = make({17'000'000, 2, 2}, DType::int32);
  matmul(stack, stack);
  const Array x = make({std::int64_t{5} << 31}, DType::float64);
  -x;
  prod(reshape(x, {-1, 2}), {Dims{1}});
  compile_all();
}

TEST_F(Kernels, FusedProgramsCompile) {
  for (const DType type : {DType::float32, DType::float64, DType::int8}) {
    const Array x = make({500, 1000}, type);
    const Array points = make({5000, 1, 3}, type);
    call_fused([&] {
      const ReduceOptions rows{Dims{-1}, true};
      const Array gaps = points - swapaxes(points, 0, 1);
      return std::array{(x - argmax(x, rows)) / stddev(x - max(x, rows), rows),
                        sum(gaps / sum(gaps * gaps, rows), {Dims{1}}), min(x), var(x)};
    });
    const Array channels = make({3, 1, 1000}, type);
    call_fused([&] {
      const Array weights = x * x / (x + 1) - x;
      return std::array{sum(weights * channels, {Dims{2}}), argmax(weights, {Dims{1}})};
    });
  }
  compile_all();
}

TEST_F(Kernels, EveryLayoutCompilesWithNarrowAndWideIndices) {
  for (const std::int64_t side : {64, 4096}) {
    const Array x = make({side, side, side / 4});
    const Array sliced = index(x, {Slice{.step = 2}, Slice{.start = 1}, Slice{.start = 1}});
    const Array square = index(x, {Ellipsis{}, Slice{.stop = side / 4}, Slice{}});
    for (const Array& view : {x, sliced}) {
      where(view > 0, view, index(view, {0, Ellipsis{}, Slice{.stop = 1}}));
      for (const Dims& axes : {Dims{0}, Dims{1}, Dims{2}, Dims{0, 2}}) argmax(view, {.axes = axes});
    }
    tril(square + matrix_transpose(square));
    const Array unaligned = make({side, side + 1, side + 1}, DType::int16);
    tril(unaligned + matrix_transpose(unaligned));
  }
  compile_all();
}

}  // namespace
}  // namespace hetra::testing
