// Copying runs of bytes to or from the places that offsets name.

#include <algorithm>
#include <cstring>

#include "engine/host/copy_bytes.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"

namespace hetra::engine::host {
namespace {

using std::int64_t;

/// How many runs ahead to fetch.
constexpr int64_t kAhead = 12;

/// The CPU finds the rest of a long run by itself.
void prefetch(const std::byte* run, int64_t bytes) {
  constexpr int64_t kLine = 64;
  const int64_t head = std::min(bytes, 4 * kLine);
  for (int64_t at = 0; at < head - 1; at += kLine) __builtin_prefetch(run + at);
  __builtin_prefetch(run + head - 1);
}

/// The runs from `begin` up to `end`, of one layer.
using RunsLoop = void (*)(std::byte* array, std::byte* dense, const int64_t* offsets, int64_t begin,
                          int64_t end, int64_t element_bytes, int64_t run_bytes);

/// A run has at least `kChunk` bytes and fewer than twice that, so two moves cover it. With zero it
/// has any length.
template <int64_t kChunk, bool kIsExact, bool kPuts>
void copy_runs(std::byte* array, std::byte* dense, const int64_t* offsets, int64_t begin,
               int64_t end, int64_t element_bytes, int64_t run_bytes) {
  const int64_t bytes = kIsExact ? kChunk : run_bytes;
  for (int64_t i = begin; i < end; ++i) {
    // Single elements are taken from one row at a time, which is most often in the cache.
    if (!(kIsExact && kChunk <= 8) && i + kAhead < end) {
      prefetch(array + offsets[i + kAhead] * element_bytes, bytes);
    }
    std::byte* const named = array + offsets[i] * element_bytes;
    std::byte* const to = kPuts ? named : dense + i * bytes;
    const std::byte* const from = kPuts ? dense + i * bytes : named;
    if (kChunk == 0) copy_bytes(to, from, bytes);
    if (kChunk != 0) std::memcpy(to, from, kChunk);
    if (kChunk != 0 && !kIsExact) std::memcpy(to + bytes - kChunk, from + bytes - kChunk, kChunk);
  }
}

template <bool kPuts, int64_t kChunk = 1>
RunsLoop loop_for(int64_t bytes) {
  if constexpr (kChunk > 32) {
    return copy_runs<0, false, kPuts>;
  } else {
    if (bytes >= 2 * kChunk) return loop_for<kPuts, 2 * kChunk>(bytes);
    return bytes == kChunk ? copy_runs<kChunk, true, kPuts> : copy_runs<kChunk, false, kPuts>;
  }
}

}  // namespace

void take(const Queue& queue, const TakePlan& plan) {
  const int64_t size = size_of(plan.type);
  const int64_t bytes = plan.run * size;
  const int64_t cost = bytes + 16;
  const RunsLoop loop = plan.puts ? loop_for<true>(bytes) : loop_for<false>(bytes);
  const Loop merge =
      plan.merge ? op_loops().apply[static_cast<std::size_t>(*plan.merge)][index_of(plan.type)]
                 : nullptr;
  const auto copy = [&](int64_t layer, int64_t begin, int64_t end) {
    std::byte* const array = plan.array + layer * plan.layer_stride * size;
    std::byte* const dense = plan.dense + layer * plan.count * bytes;
    if (merge == nullptr) return loop(array, dense, plan.offsets, begin, end, size, bytes);
    for (int64_t i = begin; i < end; ++i) {
      prefetch(array + plan.offsets[std::min(i + kAhead, end - 1)] * size, bytes);
      std::byte* const named = array + plan.offsets[i] * size;
      merge(named, named, dense + i * bytes, nullptr, plan.run);
    }
  };
  if (!plan.puts) {
    return for_ranges(queue, plan.layers * plan.count, cost, [&](int64_t begin, int64_t end) {
      for (int64_t layer = begin / plan.count; layer * plan.count < end; ++layer) {
        const int64_t first = layer * plan.count;
        copy(layer, std::max<int64_t>(begin - first, 0), std::min(end - first, plan.count));
      }
    });
  }

  // All the runs for one place go through one task, in order, so the last wins. Long runs are
  // shared out by a hash of their place.
  constexpr int64_t kLongRun = 256;
  const int64_t threads = driver::host::threads_of(queue.device().impl()).size();
  const int64_t parts = std::clamp<int64_t>(bytes / kLongRun, 1, ceil_div(threads, plan.layers));
  for_each_item(queue, plan.layers * parts, plan.count * cost / parts, [&](int64_t task) {
    if (parts == 1) return copy(task, 0, plan.count);
    const auto own = static_cast<std::uint64_t>(task % parts);
    for (int64_t i = 0; i < plan.count; ++i) {
      const std::uint64_t hash = plan.offsets[i] * 0x9E3779B97F4A7C15U >> 32;
      if (hash * parts >> 32 == own) copy(task / parts, i, i + 1);
    }
  });
}

}  // namespace hetra::engine::host
