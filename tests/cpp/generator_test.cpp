// Generated kernels: how their files are filled in, how many there are, and that NVRTC compiles
// them, which needs no GPU.

#include "base/text.hpp"
#include "driver/cuda/nvrtc.hpp"
#include "driver/host/device.hpp"
#include "engine/batch.hpp"
#include "engine/codegen/kernel_files.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/primitives.hpp"
#include "expr/merging.hpp"
#include "expr/ops.hpp"
#include "fake_device.hpp"
#include "hetra/deferral.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

namespace codegen = engine::codegen;

TEST(Substitution, FillsHolesAndDropsComments) {
  EXPECT_EQ(codegen::substitute("// Note.\nf(${a}, ${b});  // Note.\n  ${lines}\n  ${nothing}\n",
                                {{"a", 1}, {"b", "x"}, {"lines", "g();\nh();\n"}, {"nothing", ""}}),
            "f(1, x);\n  g();\n  h();\n");
}

TEST(Substitution, GivesAValueOnlyTheArgumentsOfItsHole) {
  const codegen::Holes holes{{"add", "${sum} += ${term};"}, {"term", 1}};
  EXPECT_EQ(codegen::substitute("${add(sum, term = x)} ${term}", holes), "sum += x; 1\n");
  EXPECT_EQ(error_of([&] { codegen::substitute("${add(sum)} ${term}", holes); }),
            Errc::compilation);
}

TEST(Substitution, KeepsTheChosenLines) {
  const auto choose = [](bool a, bool b) {
    return codegen::substitute(
        "#if ${a}\n#if X\n#else\n#endif\n#elif !${b}\nsecond\n#else\nthird\n#endif\n",
        {{"a", a}, {"b", b}});
  };
  EXPECT_EQ(choose(true, false), "#if X\n#else\n#endif\n");
  EXPECT_EQ(choose(false, false), "second\n");
  EXPECT_EQ(choose(false, true), "third\n");
}

TEST(Substitution, RepeatsLinesForEachItem) {
  const auto repeat = [](const std::vector<codegen::Holes>& items) {
    return codegen::substitute("#for ${items}\n${stem}${i}\n#endfor\nend",
                               {{"items", items}, {"stem", "x"}});
  };
  EXPECT_EQ(repeat({{{"i", 0}}, {{"i", 1}}}), "x0\nx1\nend\n");
  EXPECT_EQ(repeat({}), "end\n");
}

TEST(Substitution, RefusesATextThatDoesNotMatchItsValues) {
  for (const char* text : {"${a} ${unfilled}", "unused", "${a} ${open", "#if ${a}", "${a}\n#endif",
                           "#if ${a}\n#endfor"}) {
    EXPECT_EQ(error_of([&] { codegen::substitute(text, {{"a", 1}}); }), Errc::compilation) << text;
  }
}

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
  /// The tests drop their results, which would otherwise never be computed.
  const Deferring at_once{false};
};

TEST_F(Kernels, NewSizesAndScalarsCompileNothingNew) {
  for (const std::int64_t size : {100'000'000, 5, 1001, 65'536}) {
    const Array x = make({size});
    sum(x * static_cast<double>(size));
    EXPECT_EQ(platform.sources.size(), 3U);
  }
}

TEST_F(Kernels, ASignatureMustMatchTheLaunch) {
  codegen::Source source(driver::Dialect::cuda, codegen::Variant(queue.device(), 0), false);
  codegen::Parameters listed(false, &source);
  listed.pointer({"x"}, nullptr);
  listed.divisor({"n"}, 3);
  const auto error_with = [&](const char* signature) {
    return error_of([&] { listed.complete(cat("hetra_kernel(", signature, ") {}"), {}); });
  };
  EXPECT_EQ(error_with("GLOBAL T* x, DIVISOR(n)"), std::nullopt);
  for (const char* other :
       {"GLOBAL T* x", "DIVISOR(n), GLOBAL T* x", "GLOBAL T* x, idx n", "GLOBAL T* y, DIVISOR(n)",
        "idx x, DIVISOR(n)", "GLOBAL T* x, DIVISOR(n), idx m"}) {
    EXPECT_EQ(error_with(other), Errc::compilation) << other;
  }
}

/// Whether `source` has each statement of a kernel file that no hole changes or leaves out.
bool comes_from(const std::string& source, std::string_view file) {
  int depth = 0;
  for (const std::string_view line : split(file, '\n')) {
    depth += line.starts_with("#if") || line.starts_with("#for") ? 1
             : line.starts_with("#end")                          ? -1
                                                                 : 0;
    const bool is_plain = line.ends_with(';') && line.find_first_of("$/") == std::string_view::npos;
    if (depth == 0 && is_plain && source.find(line) == std::string::npos) return false;
  }
  return true;
}

TEST_F(Kernels, EveryFileIsUsedAndCompiles) {
  const Array x = make({1001, 1001}, DType::int32);
  const Array line = make({1 << 20});
  -x;
  x + matrix_transpose(x);
  call_fused([&] { return x - max(x, {Dims{-1}, true}); });
  sum(line);
  cumulative_sum(line);
  cumulative_prod(line);
  sort(line);
  argsort(make({5000}));
  matmul(x, x);
  linalg::det(make({100, 3, 3}));
  fft::rfftn(make({2 * 17, 16 * 9}));
  const Array indices = make(line.shape(), DType::int64);
  put_reduce(Op::add, make({10}, DType::int64), indices, 1);
  put_reduce(Op::add, make({10}), indices, line);
  for (const Op op : {Op::add, Op::minimum}) put_reduce(op, make({1000}), indices, line);
  // A mask's true elements are counted, and then their positions or values are picked.
  std::byte unread{};
  codegen::compact(queue, {.mask = &unread, .length = 1, .counts = nullptr});
  codegen::compact(queue, {&unread, 1, nullptr, &unread});
  codegen::compact(queue, {&unread, 1, nullptr, &unread, DType::complex64, &unread});
  // Two small maps are interpreted.
  expr::Graph fill;
  fill.store(fill.constant(0, DType::uint8), 0);
  plan::Space element(Dims{1});
  element.add({&unread, 0, DType::uint8}, Dims{0});
  engine::Batch batch;
  for (int i = 0; i < 2; ++i) batch.map(queue, fill, plan::plan_map(element, 0));
  batch.flush(queue);

  for (const auto& [name, text] : codegen::kKernelFiles) {
    const bool is_used = std::ranges::any_of(
        platform.sources, [&](const std::string& source) { return comes_from(source, text); });
    EXPECT_EQ(is_used, name != "opencl.cl") << name;
  }
  compile_all();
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

TEST_F(Kernels, ScatterReductionsCompile) {
  const Array indices = make({1000}, DType::int32);
  const auto merge_rows = [&](Op op, DType type) {
    for (const std::int64_t bins : {5, 5000}) {
      put_reduce(op, make({bins, 3}, type), indices, make({1000, 3}, type), 0);
    }
  };
  for_each_dtype([&](DType type) { merge_rows(Op::add, type); });
  for (const Op op : expr::kMergingOps) {
    const auto has = [&](DType type) { return expr::contains(expr::info(op).types, type); };
    merge_rows(op, has(DType::boolean) ? DType::boolean : DType::float32);
  }
  // Counts of elements and of bins that need 64 bits.
  const Array many = make({std::int64_t{3} << 30}, DType::int8);
  put_reduce(Op::add, make({5}, DType::int64), many, 1);
  put_reduce(Op::maximum, make({5}), many, 1);
  put_reduce(Op::add, many, indices, 1);
  compile_all();
}

TEST_F(Kernels, WorkGroupsThatWaitForOthersAreNumberedAsTheyStart) {
  const Array x = make({1 << 20});
  sort(cumulative_sum(x));
  int waiting = 0;
  for (const std::string& source : platform.sources) {
    if (source.find("tile_status") == std::string::npos) continue;
    ++waiting;
    const std::string body = source.substr(source.rfind("KERNEL(GROUP_SIZE)"));
    EXPECT_NE(body.find("atomicAdd(groups_started, 1)"), std::string::npos) << body;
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

TEST_F(Kernels, AUsersBodyCompilesForEachKindOfNumber) {
  const ElementwiseKernel kernel(
      "T x, raw T table", "T y, bool is_large",
      R"(long long k = min(i, table.size()) + 1LL;
         while (y < limits[1]) y += max(abs(x), 1) + twice(table[k]);
         is_large = pow(y, 2) > sqrtf(FLT_MAX) || isnan(fmod(x, M_PI));)",
      {.preamble = "const float limits[] = {1, 2}; __device__ T twice(T v) { return 2 * v; }"});
  for (const DType type : {DType::uint8, DType::int64, DType::float16, DType::float64}) {
    const Array x = make({1000}, type);
    EXPECT_EQ(kernel.call(std::array<Operand, 2>{x, x})[0].dtype(), type);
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
