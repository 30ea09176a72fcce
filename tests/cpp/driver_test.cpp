// The conformance suite: the contract of driver.hpp, for every back end.

#include <cstring>
#include <numeric>
#include <thread>

#include "base/arithmetic.hpp"
#include "runtime/queues/queue.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

HETRA_ON_EACH_DEVICE(Driver);

std::vector<UsmKind> kinds_of(Device device) {
  std::vector<UsmKind> kinds = values_of<UsmKind>();
  std::erase_if(kinds, [&](UsmKind kind) { return !device.info().offers(kind); });
  return kinds;
}

TEST_P(Driver, CopiesThroughEachKindOfMemoryInOrderAcrossQueues) {
  std::vector<int> sent(1'000'003);
  std::iota(sent.begin(), sent.end(), 0);
  const std::size_t bytes = sent.size() * sizeof(int);
  const Queue second(GetParam());
  for (const UsmKind kind : kinds_of(GetParam())) {
    SCOPED_TRACE(to_string(kind));
    const Memory memory(queue, kind, bytes);
    EXPECT_TRUE(is_aligned(memory.data(), driver::kAlignment));

    std::vector<int> received(sent.size());
    queue.impl().driver().copy(memory.data(), sent.data(), bytes, nullptr);
    second.impl().follow(queue.impl());
    std::unique_ptr<driver::Event> done;
    second.impl().driver().copy(received.data(), memory.data(), bytes, &done);
    done->wait();
    EXPECT_EQ(done->status(), EventStatus::complete);
    EXPECT_EQ(received, sent);
    EXPECT_TRUE(kind == UsmKind::device || std::memcmp(memory.data(), sent.data(), bytes) == 0);
  }
}

TEST_P(Driver, AnEventCompletesWithNoFurtherCall) {
  const Memory memory(queue, UsmKind::device, 1 << 20);
  for (const Event& event :
       {queue.fill(memory, std::array{std::byte{1}}), queue.submit_barrier()}) {
    while (event.status() != EventStatus::complete) std::this_thread::yield();
    EXPECT_EQ(event.backend(), GetParam().info().backend);
  }
}

TEST_P(Driver, FillsWithEachSizeOfPatternAndNoFurther) {
  std::array<std::byte, 16> pattern{};
  for (std::size_t i = 0; i < pattern.size(); ++i) pattern[i] = static_cast<std::byte>(i + 1);
  for (const UsmKind kind : kinds_of(GetParam())) {
    for (std::size_t size = 1; size <= pattern.size(); size *= 2) {
      SCOPED_TRACE(size);
      const std::size_t bytes = 200'003 * size;
      const Region whole = Memory(queue, kind, bytes + 2 * size);
      queue.fill(whole, std::array{std::byte{0}});
      queue.fill(whole.slice(size, bytes), std::span(pattern).first(size));

      std::vector<std::byte> expected(whole.size());
      for (std::size_t i = 0; i < bytes; ++i) expected[size + i] = pattern[i % size];
      EXPECT_TRUE(read<std::byte>(queue, whole) == expected);
    }
  }
}

TEST_P(Driver, AProfilingQueueTimesItsCommandsInOrder) {
  const Queue timed(GetParam(), {.enable_profiling = true});
  const Memory memory(timed, UsmKind::device, 1 << 24);
  const Event before = timed.submit_barrier();
  const EventTimes fill = timed.fill(memory, std::array{std::byte{1}}).times();
  EXPECT_LE(before.times().end, fill.start);
  EXPECT_LE(fill.submit, fill.start);
  EXPECT_LT(fill.start, fill.end);
  EXPECT_LE(fill.end, timed.submit_barrier().times().end);
}

TEST_P(Driver, RunsAKernelOrSaysThatItBuildsNone) {
  const KernelSource source{Language::opencl, R"(
      kernel void mark(global int* out, local int* shared, short base) {
        shared[get_local_id(0)] = base + 10 * get_global_id(1) + get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[4 * get_global_id(1) + get_global_id(0)] = shared[1 - get_local_id(0)];
      })"};
  const auto build = [&] { return KernelBundle::build(queue.context(), source, {&GetParam(), 1}); };
  if (!GetParam().info().can_compile(Language::opencl)) {
    EXPECT_EQ(error_of(build), Errc::compilation);
    return;
  }
  const Memory out(queue, UsmKind::device, 8 * sizeof(int));
  const std::vector<KernelArgument> arguments{out, LocalMemory{8}, short{100}};
  queue.submit(build().kernel("mark"), arguments, {{2, 4}, {1, 2}});
  EXPECT_EQ(read<int>(queue, out), (std::vector{101, 100, 103, 102, 111, 110, 113, 112}));
}

TEST_P(Driver, AFailedCompilationSaysWhy) {
  if (GetParam().impl().dialect == driver::Dialect::none) GTEST_SKIP();
  try {
    queue.context().impl().driver().compile(GetParam().impl(), "no_such_type f() {}");
    FAIL() << "it compiled";
  } catch (const Error& error) {
    EXPECT_NE(std::strstr(error.what(), "no_such_type"), nullptr) << error.what();
  }
}

TEST_P(Driver, NativeHandlesGoOutAndComeBack) {
  const Backend backend = GetParam().info().backend;
  EXPECT_EQ(Device::from_native(backend, GetParam().native()), GetParam());
  if (backend == Backend::host) return;
  const Context& context = queue.context();
  EXPECT_EQ(Context::from_native(backend, context.native()), context);

  const Queue adopted = Queue::from_native(context, queue.native());
  EXPECT_EQ(adopted.device(), GetParam());
  const Memory memory(queue, UsmKind::device, 4 * sizeof(int));
  const auto owner = std::make_shared<int>();
  {
    const Memory imported =
        Memory::from_native(adopted, UsmKind::device, memory.data(), memory.size(), owner);
    const Event filled = adopted.fill(imported, std::array{std::byte{0xFF}});
    Event::from_native(context, filled.native()).wait();
    EXPECT_EQ(owner.use_count(), 2);
  }
  EXPECT_EQ(read<int>(queue, memory), std::vector(4, -1));
  adopted.wait();
  EXPECT_EQ(owner.use_count(), 1);
}

TEST_P(Driver, OrdersItselfWithANativeQueue) {
  if (GetParam().info().backend == Backend::host) return;
  const Queue other(GetParam());
  const Memory memory(queue, UsmKind::device, std::size_t{32} << 20);
  // hetra does not know that these are the same bytes.
  const Memory alias = Memory::from_native(other, UsmKind::device, memory.data(), memory.size());
  const auto end_of = [](const Region& all) { return all.slice(all.size() - 1, 1); };

  queue.fill(memory, std::array{std::byte{1}});
  queue.precede_native(other.native());
  EXPECT_EQ(read<char>(other, end_of(alias))[0], 1);

  other.fill(alias, std::array{std::byte{2}});
  queue.follow_native(other.native());
  EXPECT_EQ(read<char>(queue, end_of(memory))[0], 2);
}

TEST_P(Driver, KeepsTheOwnerOfANativeQueue) {
  if (GetParam().info().backend == Backend::host) return;
  const auto owner = std::make_shared<int>();
  std::optional adopted = Queue::from_native(queue.context(), queue.native(), owner);
  EXPECT_EQ(owner.use_count(), 2);
  adopted.reset();
  EXPECT_EQ(owner.use_count(), 1);
}

}  // namespace
}  // namespace hetra::testing
