// The contract of driver.hpp, for every back end.

#include <cstring>
#include <numeric>

#include "base/arithmetic.hpp"
#include "runtime/queue.hpp"
#include "support.hpp"

namespace hetra::testing {
namespace {

HETRA_ON_EACH_DEVICE(Driver);

TEST_P(Driver, CopiesThroughEachKindOfMemoryInOrderAcrossQueues) {
  std::vector<int> sent(1'000'003);
  std::iota(sent.begin(), sent.end(), 0);
  const std::size_t bytes = sent.size() * sizeof(int);
  const Queue second(GetParam());
  for (const auto& [name, kind] : kNames<UsmKind>) {
    if (!GetParam().info().offers(kind)) continue;
    SCOPED_TRACE(name);
    const Memory memory(queue, kind, bytes);
    EXPECT_TRUE(is_aligned(memory.data(), driver::kAlignment));

    std::vector<int> received(sent.size());
    queue.impl().driver().copy(memory.data(), sent.data(), bytes);
    second.impl().follow(queue.impl());
    second.impl().driver().copy(received.data(), memory.data(), bytes);
    const Event done = second.submit_barrier();
    done.wait();
    EXPECT_EQ(done.status(), EventStatus::complete);
    EXPECT_EQ(received, sent);
    EXPECT_TRUE(kind == UsmKind::device || std::memcmp(memory.data(), sent.data(), bytes) == 0);
  }
}

TEST_P(Driver, AFailedCompilationSaysWhy) {
  const bool is_host = GetParam().info().backend == Backend::host;
  try {
    queue.context().impl().driver().compile(GetParam().impl(), "no_such_type f() {}");
    FAIL() << "it compiled";
  } catch (const Error& error) {
    EXPECT_NE(std::strstr(error.what(), is_host ? "opencl:cpu" : "no_such_type"), nullptr)
        << error.what();
  }
}

}  // namespace
}  // namespace hetra::testing
