// Scans on the host. The work is cut by its shape alone, so results repeat.

#include <algorithm>

#include "engine/host/loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/scan_loops.hpp"
#include "engine/host/tasks.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::engine::host {
namespace {

/// A longer row is cut into chunks, whose totals are scanned first.
constexpr std::int64_t kChunk = 1 << 15;

}  // namespace

void scan(const Queue& queue, const ScanPlan& plan) {
  const auto reducer = static_cast<std::size_t>(plan.reducer);
  const ReduceLoop& reduction = reduce_loops()[reducer][index_of(plan.type)];
  const ScanLoop& loop = scan_loops()[reducer][index_of(plan.type)];
  const std::int64_t size = size_of(plan.type);
  const auto [outer, length, inner] = std::array{plan.outer, plan.length, plan.inner};

  if (inner > 1) {
    const std::int64_t width = kScanStripBytes / reduction.state_size;
    const std::int64_t strips = ceil_div(inner, width);
    for_each_item(queue, outer * strips, length * std::min(width, inner) * size,
                  [&](std::int64_t item) {
                    const std::int64_t column = item % strips * width;
                    const std::int64_t at = (item / strips * length * inner + column) * size;
                    loop.scan_columns(plan.output + at, plan.input + at, length,
                                      std::min(width, inner - column), inner);
                  });
    return;
  }

  if (length <= kChunk) {
    return for_ranges(queue, outer, 2 * length * size, [&](std::int64_t begin, std::int64_t end) {
      const std::int64_t at = begin * length * size;
      loop.scan_rows(plan.output + at, plan.input + at, end - begin, length, nullptr);
    });
  }

  const std::int64_t chunks = ceil_div(length, kChunk);
  const auto each_chunk = [&](const auto& work) {
    for_each_item(queue, outer * chunks, 2 * kChunk * size, [&](std::int64_t item) {
      const std::int64_t first = item % chunks * kChunk;
      work(item, (item / chunks * length + first) * size, std::min(kChunk, length - first));
    });
  };
  const Memory memory(queue, UsmKind::device, outer * chunks * reduction.state_size);
  const States totals{memory.impl().data, outer * chunks};
  each_chunk([&](std::int64_t item, std::int64_t at, std::int64_t count) {
    reduction.fold(totals + item, plan.input + at, 1, count, 0);
  });
  for (std::int64_t row = 0; row < outer; ++row) loop.scan_states(totals + row * chunks, chunks);
  each_chunk([&](std::int64_t item, std::int64_t at, std::int64_t count) {
    const States carry = totals + (item - 1);
    loop.scan_rows(plan.output + at, plan.input + at, 1, count,
                   item % chunks != 0 ? &carry : nullptr);
  });
}

}  // namespace hetra::engine::host
