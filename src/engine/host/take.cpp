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

/// From `begin` up to `end`.
struct Range {
  int64_t begin;
  int64_t end;
};
using RunsLoop = void (*)(const TakePlan& plan, Range layers, Range runs);

/// Calls `work(named, dense)` with the addresses of each run.
template <bool kPrefetches, class Work>
void for_runs(const TakePlan& plan, Range layers, Range runs, int64_t bytes, const Work& work) {
  const int64_t size = size_of(plan.type);
  const int64_t* const offsets = plan.offsets;
  const int64_t layer_bytes = plan.layer_stride * size;
  const int64_t dense_bytes = plan.count * bytes;
  std::byte* array = plan.array + layers.begin * layer_bytes;
  std::byte* dense = plan.dense + layers.begin * dense_bytes;
  for (int64_t layer = layers.begin; layer < layers.end; ++layer) {
    for (int64_t i = runs.begin; i < runs.end; ++i) {
      if (kPrefetches && i + kAhead < runs.end) prefetch(array + offsets[i + kAhead] * size, bytes);
      work(array + offsets[i] * size, dense + i * bytes);
    }
    array += layer_bytes;
    dense += dense_bytes;
  }
}

/// A run has at least `kChunk` bytes and fewer than twice that, so two moves cover it. With zero it
/// has any length.
template <int64_t kChunk, bool kIsExact, bool kPuts>
void copy_runs(const TakePlan& plan, Range layers, Range runs) {
  const int64_t bytes = kIsExact ? kChunk : plan.run * size_of(plan.type);
  // The loads of single elements overlap in time by themselves.
  constexpr bool kPrefetches = !kIsExact || kChunk > 8;
  for_runs<kPrefetches>(plan, layers, runs, bytes, [bytes](std::byte* named, std::byte* dense) {
    std::byte* const to = kPuts ? named : dense;
    const std::byte* const from = kPuts ? dense : named;
    if (kChunk == 0) return copy_bytes(to, from, bytes);
    std::memcpy(to, from, kChunk);
    if (!kIsExact) std::memcpy(to + bytes - kChunk, from + bytes - kChunk, kChunk);
  });
}

void merge_runs(const TakePlan& plan, Range layers, Range runs) {
  const auto op = static_cast<std::size_t>(plan.merge.value_or(Op::add));
  const Loop merge = op_loops().apply[op][index_of(plan.type)];
  for_runs<true>(
      plan, layers, runs, plan.run * size_of(plan.type),
      [&](std::byte* named, std::byte* dense) { merge(named, named, dense, nullptr, plan.run); });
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
  const int64_t bytes = plan.run * size_of(plan.type);
  const int64_t cost = bytes + 16;
  const RunsLoop loop = plan.merge  ? merge_runs
                        : plan.puts ? loop_for<true>(bytes)
                                    : loop_for<false>(bytes);
  const int64_t threads = driver::host::threads_of(queue.device().impl()).size();
  if (plan.layers >= threads && (plan.puts || plan.layers >= 4 * threads)) {
    return for_ranges(queue, plan.layers, plan.count * cost, [&](int64_t begin, int64_t end) {
      loop(plan, {begin, end}, {0, plan.count});
    });
  }
  if (!plan.puts) {
    return for_ranges(queue, plan.count, plan.layers * cost, [&](int64_t begin, int64_t end) {
      loop(plan, {0, plan.layers}, {begin, end});
    });
  }

  // All the runs for one place go through one task, in order, so the last wins. Long runs are
  // shared out by a hash of their place.
  constexpr int64_t kLongRun = 256;
  const int64_t parts = std::clamp<int64_t>(bytes / kLongRun, 1, ceil_div(threads, plan.layers));
  for_each_item(queue, plan.layers * parts, plan.count * cost / parts, [&](int64_t task) {
    const Range layer{task / parts, task / parts + 1};
    if (parts == 1) return loop(plan, layer, {0, plan.count});
    const auto own = static_cast<std::uint64_t>(task % parts);
    for (int64_t i = 0; i < plan.count; ++i) {
      const std::uint64_t hash = plan.offsets[i] * 0x9E3779B97F4A7C15U >> 32;
      if (hash * parts >> 32 == own) loop(plan, layer, {i, i + 1});
    }
  });
}

}  // namespace hetra::engine::host
