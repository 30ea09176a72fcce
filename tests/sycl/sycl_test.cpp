// Real SYCL kernels on hetra's arrays. `./dev sycl` builds and runs it.

#include "hetra/sycl.hpp"

#include <cstdint>
#include <iostream>

#include "hetra/hetra.hpp"

namespace {

constexpr std::int64_t kSize = 1000;

int failures = 0;

void expect(bool holds, const char* what) {
  std::cout << (holds ? "passed: " : "FAILED: ") << what << '\n';
  failures += holds ? 0 : 1;
}

template <class Attempt>
bool is_refused(const Attempt& attempt) {
  try {
    attempt();
  } catch (const hetra::Error& error) {
    return error.code() == hetra::Errc::value;
  }
  return false;
}

/// hetra writes, a slow SYCL kernel doubles, and hetra sums, with no wait between them.
bool take_turns(const hetra::Queue& ours, sycl::queue theirs) {
  bool is_right = true;
  // The first round compiles, which could hide a race.
  for (const std::int64_t start : {0, 5}) {
    const hetra::Array x = hetra::arange(0, kSize, 1, {.queue = ours}) + start;
    auto* const data = reinterpret_cast<std::int64_t*>(x.data());
    theirs.parallel_for(kSize, [=](sycl::id<1> i) {
      std::uint64_t state = i;
      for (int round = 0; round < 100'000; ++round)
        state = state * 6364136223846793005U + (state >> 33) + 1;
      if (state != 0) data[i] *= 2;
    });
    is_right &= hetra::sum(x).item().real() == kSize * (kSize - 1 + 2 * start);
  }
  return is_right;
}

bool works_on_memory_of(sycl::queue theirs) {
  auto* const data = sycl::malloc_device<float>(kSize, theirs);
  const std::shared_ptr<void> owner(data, [theirs](void* memory) { sycl::free(memory, theirs); });
  theirs.fill(data, 0.5F, kSize);
  const hetra::Array x =
      hetra::Array::from_native(hetra::from_sycl(theirs), hetra::UsmKind::device, data,
                                hetra::DType::float32, {kSize}, {1}, {.owner = owner});
  return hetra::sum(x).item().real() == kSize / 2;
}

bool runs_the_manuals_code() {
#include "manual.inc"  // The C++ of docs/interop.md.
  return is_doubled;
}

}  // namespace

int main() {
  const sycl::queue theirs(sycl::cpu_selector_v, sycl::property::queue::in_order());
  const hetra::Queue adopted = hetra::from_sycl(theirs);
  const hetra::Queue ours = hetra::Queue::cached(adopted.device());
  std::cout << "on " << to_string(ours.device()) << '\n';

  expect(take_turns(ours, hetra::to_sycl(ours)), "SYCL's kernels run on a queue of hetra's");
  expect(take_turns(adopted, theirs), "hetra runs on a queue of SYCL's");
  expect(runs_the_manuals_code(), "the code in the manual runs");
  expect(works_on_memory_of(theirs), "hetra works on SYCL's memory");
  expect(hetra::from_sycl(hetra::to_sycl(ours)).context() == ours.context(),
         "a round trip keeps the context");
  expect(is_refused([] { hetra::to_sycl(hetra::Queue::cached(hetra::Device("host"))); }),
         "the host's queue is refused");
  expect(is_refused([&] { hetra::from_sycl(sycl::queue(theirs.get_device())); }),
         "a queue that is out of order is refused");
  return failures;
}
