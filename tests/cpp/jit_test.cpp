// The host's generated loops, against its tile loops.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cstring>
#include <functional>

#include "base/settings.hpp"
#include "engine/host/evaluator.hpp"
#include "engine/host/jit/compiler.hpp"
#include "engine/host/primitives.hpp"
#include "expr/ops.hpp"
#include "random_graph.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

namespace host = engine::host;
using host::jit::Compiler;
using host::jit::Isa;

/// Puts a compiler in the engine's place.
class UsingCompiler : Immovable {
 public:
  explicit UsingCompiler(Compiler& compiler)
      : before_(std::exchange(host::jit::compiler(), &compiler)) {}
  ~UsingCompiler() { host::jit::compiler() = before_; }

 private:
  Compiler* before_;
};

bool is_nan(const std::byte* element, DType type) {
  if (kind_of(type) != Kind::real) return false;
  std::uint64_t bits = 0;
  std::memcpy(&bits, element, size_of(type));
  if (type == DType::float16) return (bits & 0x7fff) > 0x7c00;
  if (type == DType::float32) return (bits & 0x7fff'ffff) > 0x7f80'0000;
  return bits << 1 > 0xffe0'0000'0000'0000;
}

/// Bit for bit. IEEE 754 leaves open which of two NaNs an operation passes on, and the C++ compiler
/// chooses freely for the tile loops, so with `any_nan` one NaN is as good as another.
::testing::AssertionResult are_equal(const GuardedBuffer& want, const GuardedBuffer& got,
                                     bool any_nan) {
  if (std::memcmp(want.bytes.data(), got.bytes.data(), want.bytes.size()) == 0) {
    return ::testing::AssertionSuccess();
  }
  const DType part = real_type(want.type);
  for (std::size_t at = 0; at < want.bytes.size(); at += size_of(part)) {
    if (std::memcmp(&want.bytes[at], &got.bytes[at], size_of(part)) != 0 &&
        !(any_nan && is_nan(&want.bytes[at], part) && is_nan(&got.bytes[at], part))) {
      return ::testing::AssertionFailure()
             << to_string(want.type) << " element " << at / size_of(want.type) << " differs";
    }
  }
  return ::testing::AssertionSuccess();
}

class Jit : public ::testing::TestWithParam<Isa> {
 protected:
  using Buffers = std::deque<GuardedBuffer>;

  void SetUp() override {
    if (GetParam() > host::jit::best_isa()) GTEST_SKIP() << "the CPU lacks this instruction set";
  }

  /// Runs `work`, which makes its buffers, with tile loops and with generated ones.
  ::testing::AssertionResult agree(const std::function<void(Buffers&)>& work, bool any_nan = true) {
    Buffers want;
    Buffers got;
    {
      const UsingCompiler scope(none);
      work(want);
    }
    const UsingCompiler scope(eager);
    work(got);
    for (std::size_t i = 0; i < want.size(); ++i) {
      if (auto result = are_equal(want[i], got[i], any_nan); !result) {
        return result << " in buffer " << i;
      }
    }
    return ::testing::AssertionSuccess();
  }

  ::testing::AssertionResult agree_on_map(const RandomGraph& random, const Dims& extents,
                                          bool touches_end) {
    return agree([&](Buffers& buffers) {
      host::map(queue, random.graph, {random.lay_out(extents, touches_end, buffers), false});
    });
  }

  /// A node of up to two inputs, on every pair of special values.
  void check_node(DType type,
                  const std::function<expr::Value(expr::Graph&, expr::Value, expr::Value)>& add) {
    const std::vector<Element> values = special_values(type);
    expr::Graph graph;
    const expr::Value first = graph.load(type, 0);
    const expr::Value result = add(graph, first, graph.load(type, 1));
    graph.store(result, 2);
    const std::int64_t size = size_of(type);
    const auto work = [&](Buffers& buffers) {
      const std::int64_t count = std::ssize(values) * std::ssize(values);
      plan::Space space({count});
      for (const DType each : {type, type, graph.type_of(result)}) {
        space.add({buffers.emplace_back(each, count, true).bytes.data(), 0, each}, Dims{1});
      }
      for (std::int64_t i = 0; i < count; ++i) {
        const Element& a = values[i / values.size()];
        const Element& b = values[i % values.size()];
        const bool are_nans = is_nan(a.bytes.data(), type) && is_nan(b.bytes.data(), type);
        std::memcpy(&buffers[0].bytes[i * size], &a, size);
        std::memcpy(&buffers[1].bytes[i * size], are_nans ? &a : &b, size);
      }
      run_tiles(graph, space, false);
    };
    EXPECT_TRUE(agree(work, is_complex(type)));
  }

  static void run_tiles(const expr::Graph& graph, const plan::Space& space, bool streaming) {
    const host::Tiling tiling = host::Tiling::runs(space, 4000);
    const host::Program program(graph, tiling, {.streaming = streaming});
    host::Evaluator evaluator(program);
    for (std::int64_t tile = 0; tile < tiling.size(); ++tile) evaluator.run(tile);
  }

  /// The seeds that a test tries. `HETRA_TEST_SEEDS` multiplies them.
  static std::uint64_t seeds(std::uint64_t usual) {
    return usual * number_setting("HETRA_TEST_SEEDS", 1).value_or(1);
  }

  Queue queue = Queue(Device("host"));
  Compiler none{{}};
  Compiler eager{{.isa = GetParam(), .is_eager = true}};
};

INSTANTIATE_TEST_SUITE_P(Host, Jit, ::testing::Values(Isa::avx2, Isa::avx512),
                         [](const auto& info) {
                           return info.param == Isa::avx2 ? "avx2" : "avx512";
                         });

TEST_P(Jit, EachOperationOnSpecialValues) {
  for (std::size_t number = 0; number < expr::kOps.size(); ++number) {
    for (std::size_t index = 0; index < kDTypes.size(); ++index) {
      const auto op = static_cast<Op>(number);
      const auto type = static_cast<DType>(index);
      expr::Graph probe;
      probe.constant(0, type);
      if (!expr::contains(expr::info(op).types, type) ||
          !eager.can_compute(probe, {.action = expr::Action::apply, .type = type, .op = op})) {
        continue;
      }
      SCOPED_TRACE(std::string(expr::info(op).name) + " of " + std::string(to_string(type)));
      check_node(type, [&](expr::Graph& graph, expr::Value a, expr::Value b) {
        const std::array inputs{a, b};
        return graph.apply(op, type, std::span(inputs).first(expr::info(op).arity));
      });
    }
  }
  EXPECT_GT(eager.mapped_bytes(), 0);
}

TEST_P(Jit, EachCastAndChoiceOnSpecialValues) {
  for (std::size_t from = 0; from < kDTypes.size(); ++from) {
    for (std::size_t to = 0; to < kDTypes.size(); ++to) {
      SCOPED_TRACE(std::string(kDTypes[from].name) + " to " + std::string(kDTypes[to].name));
      check_node(static_cast<DType>(from), [&](expr::Graph& graph, expr::Value a, expr::Value b) {
        return graph.select(b, static_cast<DType>(to), a, b);
      });
    }
  }
  EXPECT_GT(eager.mapped_bytes(), 0);
}

TEST_P(Jit, RandomGraphsOfEveryLength) {
  for (std::uint64_t seed = 0; seed < seeds(12); ++seed) {
    const RandomGraph random(seed, {.operations = 3, .stores = 1, .has_tile_steps = false});
    // Four vectors of the narrowest lanes, and one more.
    for (std::int64_t length = 1; length <= 5 * 64 / host::widest_element(random.graph) + 64;
         ++length) {
      for (const bool touches_end : {false, true}) {
        ASSERT_TRUE(agree_on_map(random, {length}, touches_end))
            << "seed " << seed << ", length " << length;
      }
    }
  }
  EXPECT_GT(eager.mapped_bytes(), 0);
}

TEST_P(Jit, RandomGraphsOverRows) {
  for (std::uint64_t seed = 0; seed < seeds(400); ++seed) {
    std::mt19937_64 draw(seed);
    const RandomGraph random(seed,
                             {.operations = seed % 8 == 0 ? 120 : 1 + static_cast<int>(draw() % 20),
                              .stores = 1 + static_cast<int>(draw() % 3),
                              .has_tile_steps = seed % 3 == 0});
    Dims extents(draw() % 3, 2 + static_cast<std::int64_t>(draw() % 3));
    extents.push_back(1 + static_cast<std::int64_t>(draw() % (seed % 5 == 0 ? 1200 : 90)));
    for (const bool touches_end : {false, true}) {
      ASSERT_TRUE(agree_on_map(random, extents, touches_end)) << "seed " << seed;
    }
  }
  EXPECT_GT(eager.mapped_bytes(), 0);
}

TEST_P(Jit, StreamedStores) {
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    const RandomGraph random(seed, {.operations = 4,
                                    .stores = 1 + static_cast<int>(seed % 2),
                                    .has_tile_steps = seed % 3 == 0});
    const Dims extents{2, 2048 + static_cast<std::int64_t>(seed % 97)};
    ASSERT_TRUE(agree([&](Buffers& buffers) {
      run_tiles(random.graph, random.lay_out(extents, seed % 4 != 0, buffers), true);
    })) << "seed "
        << seed;
  }
  EXPECT_GT(eager.mapped_bytes(), 0);
}

TEST_P(Jit, RandomReductions) {
  for (std::uint64_t seed = 0; seed < seeds(200); ++seed) {
    std::mt19937_64 draw(seed);
    RandomGraph random(seed, {.operations = 1 + static_cast<int>(draw() % 8),
                              .stores = 0,
                              .has_tile_steps = seed % 3 == 0});
    std::vector<engine::Reduction> reductions;
    for (const expr::Value value : std::span(random.results).last(1 + seed % 2)) {
      constexpr std::array kTypes{DType::float32, DType::float64, DType::float64, DType::int64};
      reductions.push_back({random.graph.cast(value, kTypes[draw() % kTypes.size()]),
                            draw() % 4 == 0 ? expr::Reducer::max : expr::Reducer::sum,
                            {},
                            nullptr});
    }
    const Dims extents{1 + static_cast<std::int64_t>(draw() % 20),
                       1 + static_cast<std::int64_t>(draw() % (seed % 4 == 0 ? 2500 : 300))};
    const AxisSet reduced(1 + draw() % 3);
    ASSERT_TRUE(agree([&](Buffers& buffers) {
      const plan::ReducePlan plan =
          plan::plan_reduce(random.lay_out(extents, seed % 5 != 0, buffers), reduced, false);
      for (engine::Reduction& reduction : reductions) {
        const DType type = random.graph.type_of(reduction.value);
        reduction.results = buffers.emplace_back(type, plan.results, true).bytes.data();
      }
      host::reduce(queue, random.graph, plan, reductions);
    })) << "seed "
        << seed;
  }
  EXPECT_GT(eager.mapped_bytes(), 0);
}

TEST_P(Jit, GeneratesOnlyOnceThereHasBeenEnoughWork) {
  const RandomGraph random(1, {.operations = 6, .stores = 1, .has_tile_steps = false});
  Compiler patient({.isa = GetParam()});
  const UsingCompiler scope(patient);
  Buffers buffers;
  const plan::MapPlan plan{random.lay_out({1000}, false, buffers), false};
  host::map(queue, random.graph, plan);
  EXPECT_EQ(patient.mapped_bytes(), 0);
  for (int turn = 0; turn < 200; ++turn) host::map(queue, random.graph, plan);
  EXPECT_GT(patient.mapped_bytes(), 0);
}

TEST_P(Jit, KeepsABoundedAmountOfCode) {
  constexpr std::size_t kBound = 256 << 10;
  Compiler small({.isa = GetParam(), .is_eager = true, .most_bytes = kBound});
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const RandomGraph random(seed, {.operations = 5, .stores = 1, .has_tile_steps = false});
    for (Compiler* const compiler : {&small, &eager}) {
      const UsingCompiler scope(*compiler);
      Buffers buffers;
      host::map(queue, random.graph, {random.lay_out({20}, false, buffers), false});
    }
    ASSERT_LE(small.mapped_bytes(), kBound);
  }
  EXPECT_GT(eager.mapped_bytes(), kBound);
  EXPECT_GT(small.mapped_bytes(), 0);
}

/// From now on, asking for pages with all the rights `forbidden` gives the seccomp `verdict`.
void forbid_pages(std::uint32_t forbidden, std::uint32_t verdict) {
  auto rules = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, forbidden),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, forbidden, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, verdict),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  });
  const sock_fprog filter{rules.size(), rules.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
    _exit(2);
  }
}

class JitUnderRules : public Jit {
 protected:
  /// Ends the process, with success if results are right and code was generated as expected.
  [[noreturn]] void compute_and_exit(bool generates) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const RandomGraph random(seed, {.operations = 8, .stores = 1, .has_tile_steps = true});
      if (!agree_on_map(random, {3, 70}, true)) _exit(3);
    }
    _exit((eager.mapped_bytes() > 0) == generates ? 0 : 4);
  }
};

INSTANTIATE_TEST_SUITE_P(Host, JitUnderRules, ::testing::Values(Isa::avx2));

TEST_P(JitUnderRules, NeverAsksForPagesThatAreWritableAndExecutable) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      (forbid_pages(PROT_WRITE | PROT_EXEC, SECCOMP_RET_KILL_PROCESS), compute_and_exit(true)),
      ::testing::ExitedWithCode(0), "");
}

TEST_P(JitUnderRules, TileLoopsRunWhereExecutableMemoryIsDenied) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((forbid_pages(PROT_EXEC, SECCOMP_RET_ERRNO | EACCES), compute_and_exit(false)),
              ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace hetra::testing
