// Batches give what the engine gives for one plan at a time, and compile little.

#include "engine/batch.hpp"

#include <cstring>
#include <numeric>
#include <random>

#include "array/access.hpp"
#include "base/text.hpp"
#include "driver/cuda/nvrtc.hpp"
#include "expr/ops.hpp"
#include "fake_device.hpp"
#include "faulty_device.hpp"
#include "hetra/profile.hpp"
#include "hetra/transcript.hpp"
#include "runtime/queues/queue.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

using engine::Batch;
using expr::Graph;
using expr::Reducer;
using expr::Value;

plan::Stream stream_of(const Array& x, std::int64_t offset = 0) {
  return {address_of(x), offset, x.dtype()};
}

Array on_host(const Array& x) { return asarray(x, {.queue = runtime::host_queue()}, Copy::always); }

/// Which NaN comes out is left to the compiler.
void expect_same_bits(const Array& got, const Array& wanted) {
  const Array a = on_host(got);
  const Array b = on_host(wanted);
  const auto both_nan =
      download<std::uint8_t>(astype(isnan(a) & isnan(b), {.dtype = DType::uint8}));
  const std::int64_t size = size_of(a.dtype());
  for (std::int64_t i = 0; i < a.size(); ++i) {
    ASSERT_TRUE(both_nan[i] != 0 ||
                std::memcmp(address_of(a) + i * size, address_of(b) + i * size, size) == 0)
        << "element " << i << " of " << to_string(a.dtype());
  }
}

class Random {
 public:
  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(bits_() % end); }
  template <class Range>
  auto one_of(const Range& choices) {
    return choices[below(std::ssize(choices))];
  }

  /// Multiples of a quarter, whose sums are exact in any order.
  Array array(std::int64_t size, DType type) {
    std::vector<double> values(size);
    for (double& value : values) value = static_cast<double>(below(33) - 16) / 4;
    return astype(upload(values, {size}, runtime::host_queue()), {.dtype = type});
  }

  Dims shape(std::int64_t rank, std::int64_t most_elements) {
    Dims extents;
    for (std::int64_t left = rank; left > 0; --left) {
      extents.push_back(1 +
                        below(left > 1 ? std::min<std::int64_t>(most_elements, 4) : most_elements));
      most_elements /= extents.back();
    }
    return extents;
  }

  /// Axes in any order, some with gaps, reversed or broadcast. They reach less than twice as far as
  /// there are elements.
  Dims strides(const Dims& shape, bool may_broadcast) {
    Dims axes = natural_axes(shape.size());
    std::swap(axes[0], axes[below(std::ssize(axes))]);
    Dims strides = dense_strides(shape, axes);
    const std::int64_t step = 1 + below(2);
    for (std::int64_t& stride : strides) {
      stride *= may_broadcast && below(5) == 0 ? 0 : below(4) == 0 ? -step : step;
    }
    return strides;
  }

 private:
  std::mt19937_64 bits_{7};  // NOLINT(bugprone-random-generator-seed): tests repeat.
};

/// Random maps that read what earlier ones wrote, each run in a batch and by the engine.
class RandomMaps {
 public:
  RandomMaps(const Queue& queue, std::vector<DType> types)
      : queue_(queue), types_(std::move(types)) {
    for (std::size_t i = 0; i < 3 * types_.size(); ++i) {
      const Array values = random_.array(kSize, types_[i % types_.size()]);
      batched_.push_back(asarray(values, {.queue = queue}, Copy::always));
      wanted_.push_back(asarray(values, {.queue = queue}, Copy::always));
    }
  }

  void add(std::int64_t rank, std::int64_t most_elements) {
    graph_ = {};
    space_ = plan::Space(random_.shape(rank, most_elements));
    arrays_.clear();
    first_output_ = random_.below(std::ssize(batched_) - 1);
    values_ = {load(), load()};
    for (std::int64_t left = 3 + random_.below(10); left > 0; --left) {
      values_.push_back(next_value());
    }
    for (const std::size_t array : {first_output_, first_output_ + 1}) {
      const Value value = graph_.cast(values_.back(), batched_[array].dtype());
      graph_.store(value, add_stream(array, random_.strides(space_.extents(), false)));
      values_.pop_back();
    }

    plan::MapPlan plan = plan::plan_map(space_, arrays_.size() - 1);
    batch_.map(queue_, graph_, plan);
    for (std::size_t slot = 0; slot < arrays_.size(); ++slot) {
      if (plan.space.streams()[slot].has_memory()) {
        plan.space.rebase(slot, address_of(wanted_[arrays_[slot]]));
      }
    }
    engine::engine_for(queue_).map(queue_, graph_, plan);
  }

  void check() {
    batch_.flush(queue_);
    EXPECT_TRUE(batch_.empty());
    for (std::size_t i = 0; i < batched_.size(); ++i) expect_same_bits(batched_[i], wanted_[i]);
  }

 private:
  static constexpr std::int64_t kSize = 1 << 17;

  std::size_t add_stream(std::size_t array, const Dims& strides) {
    arrays_.push_back(array);
    return space_.add(stream_of(batched_[array], kSize / 2 + random_.below(9)), strides);
  }
  std::size_t some_input() {
    return (first_output_ + 2 + random_.below(std::ssize(batched_) - 2)) % batched_.size();
  }

  Value load() {
    const std::size_t array = some_input();
    const DType type = batched_[array].dtype();
    const auto slot = add_stream(array, random_.strides(space_.extents(), true));
    return graph_.cast(graph_.add({.action = expr::Action::load,
                                   .type = expr::as_stored(type),
                                   .slot = static_cast<std::uint16_t>(slot),
                                   .shift = static_cast<std::uint16_t>(random_.below(3) / 2)}),
                       type);
  }

  Value position() {
    arrays_.push_back(0);
    return graph_.position(space_.add({nullptr, random_.below(9) - 4, DType::int64},
                                      random_.strides(space_.extents(), true)));
  }

  Value next_value() {
    constexpr std::array kOps{Op::add,      Op::subtract, Op::multiply, Op::divide,
                              Op::negative, Op::maximum,  Op::less,     Op::square};
    const DType type = random_.one_of(types_);
    const Value last = values_.back();
    const Value other = random_.one_of(values_);
    switch (random_.below(12)) {
      case 0:
      case 1:
        return graph_.apply(Op::add, type, {last, load()});
      case 2:
        return graph_.apply(Op::add, type, {last, position()});
      case 3:
        return graph_.apply(Op::multiply, type, {last, graph_.constant(random_.below(5), type)});
      case 4:
        return graph_.select(other, type, last, random_.one_of(values_));
      case 5: {
        const std::size_t array = some_input();
        const Value offset = position();
        const std::size_t slot = add_stream(array, Dims(space_.rank(), 0));
        return graph_.apply(Op::add, type,
                            {last, graph_.gather(batched_[array].dtype(), slot, offset)});
      }
      default:
        Op op = random_.one_of(kOps);
        if (!expr::contains(expr::info(op).types, expr::computed_as(type))) op = Op::add;
        const std::array inputs{last, other};
        return graph_.apply(op, type, std::span(inputs).first(expr::info(op).arity));
    }
  }

  Random random_;
  const Queue& queue_;
  const std::vector<DType> types_;
  std::vector<Array> batched_;
  std::vector<Array> wanted_;
  Batch batch_;

  // Of the map that is being made.
  Graph graph_;
  plan::Space space_{Dims{1}};
  /// By slot.
  std::vector<std::size_t> arrays_;
  std::vector<Value> values_;
  std::size_t first_output_ = 0;
};

/// `x = op(x, number)`, `times` over in one map.
void update(Batch& batch, const Array& x, Op op, const Scalar& number, int times = 1) {
  plan::Space space(x.shape());
  Graph graph;
  Value value = graph.load(x.dtype(), space.add(stream_of(x), x.strides()));
  for (int i = 0; i < times; ++i) value = graph.apply(op, value, number);
  graph.store(value, space.add(stream_of(x), x.strides()));
  batch.map(x.queue(), graph, plan::plan_map(space, 1));
}

/// Reduces the view of `x` around its middle into `results`.
void reduce_view(Batch& batch, const Array& x, const Dims& shape, const Dims& strides, AxisSet axes,
                 Reducer reducer, const Array& results) {
  plan::Space space(shape);
  Graph graph;
  const Value value = graph.load(x.dtype(), space.add(stream_of(x, x.size() / 2), strides));
  const engine::Reduction reduction{value, reducer, Scalar(4).to(real_type(x.dtype())),
                                    address_of(results)};
  batch.reduce(x.queue(), graph, plan::plan_reduce(space, axes, true), {&reduction, 1});
}

HETRA_ON_EACH_DEVICE(Batches);

TEST_P(Batches, SmallMapsGiveTheBitsOfTheirOwnKernels) {
  using enum DType;
  const bool has_doubles = GetParam().info().has_aspect_fp64;
  for (const std::vector<DType>& types :
       {std::vector{float32, boolean, int16, float16, complex64},
        has_doubles ? std::vector{float64, complex128, uint8} : std::vector{uint64, int8}}) {
    RandomMaps maps(queue, types);
    for (int i = 0; i < 10; ++i) maps.add(1 + i % 6, i % 4 == 0 ? 1 : 400);
    maps.check();
  }
}

TEST_P(Batches, LargerMapsDoSoToo) {
  RandomMaps maps(queue, {DType::float32, DType::int32});
  for (int i = 0; i < 4; ++i) maps.add(1 + i, 30'000);
  maps.check();
}

TEST_P(Batches, EachWorkGroupOfAClusterSeesWhatTheOthersWrote) {
  constexpr std::int64_t kSize = 10'000;
  constexpr int kTurns = 301;
  const std::array sides{arange(0, kSize, 1, {DType::int64, queue}),
                         zeros({kSize}, {DType::int64, queue})};
  Batch batch;
  for (int turn = 0; turn < kTurns; ++turn) {
    const Array& target = sides[1 - turn % 2];
    plan::Space space(Dims{kSize});
    Graph graph;
    const Value reversed =
        graph.load(DType::int64, space.add(stream_of(sides[turn % 2], kSize - 1), Dims{-1}));
    graph.store(reversed, space.add(stream_of(target), Dims{1}));
    batch.map(queue, graph, plan::plan_map(space, 1));
    // The first work-group alone changes what the last has written.
    update(batch, index(target, {Slice{.start = kSize - 1}}), Op::add, 1);
  }
  batch.flush(queue);
  std::vector<std::int64_t> wanted(kSize);
  std::iota(wanted.rbegin(), wanted.rend(), 0);
  wanted.front() += kTurns / 2;
  wanted.back() += kTurns / 2 + 1;
  EXPECT_EQ(download<std::int64_t>(sides[1]), wanted);
}

TEST_P(Batches, ReductionsAgreeWithTheHost) {
  constexpr std::array kReducers{Reducer::sum, Reducer::mean, Reducer::min, Reducer::argmax};
  Random random;
  Batch batch;
  Batch hosts;
  const Array values = random.array(1 << 14, DType::float32) + 5;
  const Array x = asarray(values, {.queue = queue});
  std::vector<std::pair<Array, Array>> results;
  for (int i = 0; i < 200; ++i) {
    const Dims shape = random.shape(1 + i % 4, i % 5 == 0 ? 2000 : i % 3 == 0 ? 500 : 32);
    const Dims strides = random.strides(shape, true);
    AxisSet axes(random.below(1 << shape.size()));
    if (i % 3 == 0) axes.set(shape.size() - 1);
    const Reducer reducer = random.one_of(kReducers);
    const DType type = expr::result_of(reducer, x.dtype());
    const auto& [got, wanted] =
        results.emplace_back(zeros({2000}, {.dtype = type, .queue = queue}),
                             zeros({2000}, {.dtype = type, .queue = values.queue()}));
    reduce_view(batch, x, shape, strides, axes, reducer, got);
    reduce_view(hosts, values, shape, strides, axes, reducer, wanted);
  }
  batch.flush(queue);
  for (const auto& [got, wanted] : results) expect_same_bits(got, wanted);
}

TEST_P(Batches, AScatterSkipsWhatGoesNowhere) {
  const Array offsets = upload<std::int64_t>({1, expr::kNowhere, -2}, {3}, queue);
  const Array target = upload<std::int16_t>({0, 0, 0, 0}, {4}, queue);
  plan::Space space(Dims{3});
  Graph graph;
  const Value offset = graph.load(DType::int64, space.add(stream_of(offsets), Dims{1}));
  graph.scatter(graph.constant(7, DType::int16), space.add(stream_of(target, 2), Dims{0}), offset);
  Batch batch;
  batch.map(queue, graph, plan::plan_map(space, 0));
  update(batch, target, Op::add, 1);
  batch.flush(queue);
  EXPECT_EQ(download<std::int16_t>(target), (std::vector<std::int16_t>{8, 1, 1, 8}));
}

TEST_P(Batches, AProfileSeesEachStepAndChangesNoBits) {
  const Array x = asarray(Random().array(1000, DType::float32) / 7, {.queue = queue});
  const auto run = [&] {
    Array total = empty(Dims{1}, {.dtype = x.dtype(), .queue = queue});
    Batch batch;
    reduce_view(batch, x, {300}, {1}, 1, Reducer::sum, total);
    update(batch, total, Op::multiply, 2);
    batch.flush(queue);
    return total;
  };
  const Array wanted = run();
  Profile profile;
  const Array got = run();
  profile.stop();
  expect_same_bits(got, wanted);
  std::vector<std::string> names;
  for (const ProfileRecord& record : profile.records()) {
    if (record.activity == Activity::kernel) names.push_back(record.name);
  }
  EXPECT_EQ(names, (std::vector<std::string>{"sum (float32)", "multiply (float32)"}));
}

TEST_P(Batches, AFailedCallLosesNothing) {
  if (GetParam().info().has_aspect_host) GTEST_SKIP() << "the host holds nothing back";
  FaultyPlatform platform(GetParam());
  const Device device(*platform.devices[0]);
  const Queue faulty(Context(std::array{device}), device);
  const Array x = upload<std::int64_t>({0}, {1}, faulty);
  Batch batch;
  int failures = 0;
  for (int i = 0; i < 300; ++i) {
    platform.failing_call = platform.calls;
    if (!error_of([&] { update(batch, x, Op::add, 1); })) continue;
    ++failures;
    update(batch, x, Op::add, 1);
  }
  platform.failing_call = -1;
  batch.flush(faulty);
  EXPECT_GT(failures, 0);
  EXPECT_EQ(download<std::int64_t>(x)[0], 300);
}

/// On a device that runs nothing.
class BatchKernels : public ::testing::Test {
 protected:
  Array make(std::int64_t size, DType type = DType::float64) const {
    return empty(Dims{size}, {.dtype = type, .queue = queue});
  }
  std::int64_t interpreters() const {
    return std::ranges::count_if(platform.sources, [](const std::string& source) {
      return source.find("List list") != std::string::npos;
    });
  }
  std::int64_t own_kernels() const { return std::ssize(platform.sources) - interpreters(); }

  FakePlatform platform{driver::Dialect::cuda, std::uint64_t{1} << 39};
  Queue queue = platform.make_queue();
  Batch batch;
};

TEST_F(BatchKernels, SmallStatementsShareOneKernelAndFewLaunches) {
  const Array x = make(100);
  for (int i = 0; i < 1000; ++i) update(batch, x, i % 2 == 0 ? Op::add : Op::divide, i, 1 + i % 3);
  batch.flush(queue);
  EXPECT_EQ(platform.sources.size(), 1U);
  EXPECT_LT(platform.launches, 130);
}

TEST_F(BatchKernels, ALargerMapIsCompiledOnceItRepeats) {
  const Array x = make(1 << 20);
  for (int times = 2; times < 10; ++times) update(batch, x, Op::add, 1, times);
  EXPECT_EQ(interpreters(), 1);
  EXPECT_EQ(own_kernels(), 0);
  for (int turn = 0; turn < 10; ++turn) update(batch, x, Op::add, 1, 5);
  EXPECT_EQ(own_kernels(), 1);
  update(batch, make(1 << 26), Op::multiply, 1, 5);
  EXPECT_EQ(own_kernels(), 2);
}

TEST_F(BatchKernels, OneOperationAloneBuildsNoInterpreter) {
  update(batch, make(100), Op::add, 1);
  batch.flush(queue);
  EXPECT_EQ(interpreters(), 0);
  EXPECT_EQ(own_kernels(), 1);
}

TEST_F(BatchKernels, ARareFunctionIsInterpretedOnceItIsHot) {
  const Array x = make(100);
  for (int i = 0; i < 1 << 14; ++i) update(batch, x, Op::atan2, 1, 2);
  EXPECT_TRUE(batch.empty());
  EXPECT_EQ(interpreters(), 0);
  platform.launches = 0;
  for (int i = 0; i < 10; ++i) update(batch, x, Op::atan2, 1, 2);
  batch.flush(queue);
  EXPECT_EQ(platform.launches, 1);
}

TEST_F(BatchKernels, ALongChainOfARareFunctionIsNotCompiled) {
  update(batch, make(100), Op::atan2, 1, 20);
  EXPECT_FALSE(batch.empty());
  EXPECT_EQ(own_kernels(), 0);
}

TEST_F(BatchKernels, ATranscriptListsEachStep) {
  const Transcript transcript;
  const Array x = make(100);
  update(batch, x, Op::add, 1);
  reduce_view(batch, x, {10}, {1}, 1, Reducer::sum, x);
  EXPECT_TRUE(batch.empty());
  EXPECT_NE(transcript.text().find("Kernel 2: reduce"), std::string::npos);
}

TEST_F(BatchKernels, EveryOpcodeCompilesWithNvrtc) {
  std::optional<driver::cuda::Nvrtc> nvrtc;
  try {
    nvrtc.emplace(13, 90);
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  for (const DType type : {DType::boolean, DType::int8, DType::uint64, DType::float16,
                           DType::float64, DType::complex128}) {
    const Array x = make(100, type);
    Batch fresh;
    for (std::size_t i = 0; i < expr::kOps.size(); ++i) {
      if (!expr::contains(expr::kOps[i].types, expr::computed_as(type))) continue;
      plan::Space space(x.shape());
      Graph graph;
      const std::vector inputs(expr::kOps[i].arity,
                               graph.load(type, space.add(stream_of(x), Dims{1})));
      // With fewer uses, a rare function gets a kernel of its own.
      for (int use = 0; use < 5; ++use) {
        graph.store(graph.cast(graph.apply(static_cast<Op>(i), type, inputs), type), 0);
      }
      fresh.map(queue, graph, plan::plan_map(space, 0));
      EXPECT_FALSE(fresh.empty()) << expr::kOps[i].name;
    }
    for (std::size_t i = 0; i < expr::kReducers.size(); ++i) {
      if (!expr::contains(expr::kReducers[i].types, type)) continue;
      reduce_view(fresh, x, {10}, {1}, 1, static_cast<Reducer>(i), x);
    }
    fresh.flush(queue);
    // A build has what the one before it had.
    EXPECT_FALSE(nvrtc->compile(platform.sources.back()).empty()) << to_string(type);
  }
}

}  // namespace
}  // namespace hetra::testing
