// The scan kernel. A long line is cut into chunks: one launch gives their totals, those are
// scanned, and a second launch scans each chunk on from the total before it.

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/primitives.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

// The input and the output hold elements or, when the totals are scanned, states.
constexpr std::string_view kLocate = R"(
typedef ${state} T;
#define START ${start}
#define MERGE ${merge}
#if ${of_states}
#define READ(at) ((GLOBAL T*)input)[at]
#define WRITE(at, state) ((GLOBAL T*)output)[at] = state
#else
#define READ(at) ${lift}(input[at], 0)
#define WRITE(at, state) output[at] = ${finish}(state, 0)
#endif
GLOBAL T* const totals = (GLOBAL T*)total_bytes;
const idx item = ${item};
if (item >= items) return;
idx rest = item;
TAKE(column, rest, inner);
TAKE(chunk, rest, chunks);
const idx first = (rest * length + chunk * span) * inner + column;
const idx count = min(span, length - chunk * span);
const bool has_carry = !totals_only && chunk > 0;
)";

// A work-item walks its chunk alone, beside those of the neighbouring lines. Short runs are
// scanned from their own start, which keeps a sum's rounding error down.
constexpr std::string_view kByItem = R"(
const T carry = has_carry ? totals[item - inner] : START();
T before = START();
for (idx run = 0; run < count; run += 32) {
  const T offset = has_carry ? MERGE(carry, before) : before;
  T running;
  for (idx i = run; i < min(run + 32, count); ++i) {
    const T value = READ(first + i * inner);
    running = i == run ? value : MERGE(running, value);
    if (!totals_only) WRITE(first + i * inner, has_carry || run > 0 ? MERGE(offset, running) : running);
  }
  before = run > 0 ? MERGE(before, running) : running;
}
if (totals_only) totals[item] = before;
)";

// A group takes a chunk of a contiguous line, and each work-item a run of that.
constexpr std::string_view kByGroup = R"(
#define RUN ${run}
LOCAL T posted[2][GROUP_SIZE];
const idx id = (idx)LOCAL_ID;
T values[RUN];
UNROLL for (int i = 0; i < RUN; ++i) values[i] = id * RUN + i < count ? READ(first + id * RUN + i) : START();
UNROLL for (int i = 1; i < RUN; ++i) values[i] = MERGE(values[i - 1], values[i]);
T total = values[RUN - 1];
int side = 0;
for (idx gap = 1; gap < GROUP_SIZE; gap *= 2, side ^= 1) {
  posted[side][id] = total;
  BARRIER();
  if (id >= gap) total = MERGE(posted[side][id - gap], total);
}
posted[side][id] = total;
BARRIER();
if (totals_only) {
  if (id == GROUP_SIZE - 1) totals[item] = total;
} else {
  UNROLL for (int i = 0; i < RUN; ++i) {
    if (id > 0) values[i] = MERGE(posted[side][id - 1], values[i]);
    if (has_carry) values[i] = MERGE(totals[item - 1], values[i]);
    if (id * RUN + i < count) WRITE(first + id * RUN + i, values[i]);
  }
}
)";

constexpr std::int64_t kRun = 4;
constexpr std::int64_t kLeastGroupLine = 128;
constexpr std::int64_t kLeastOnePassLine = 2048;
/// Work-items are given chunks of at least this length, until there are enough of them.
constexpr std::int64_t kLeastSpan = 64;
constexpr std::int64_t kMostSpan = 4096;
constexpr std::int64_t kItemsPerUnit = 2048;

void scan_in_chunks(const Queue& queue, const ScanPlan& plan, bool of_states) {
  const std::int64_t lines = plan.outer * plan.inner;
  const Variant variant(queue.device(), lines * plan.length);
  const bool by_group = plan.inner == 1 && plan.length >= kLeastGroupLine;
  const std::int64_t wanted = 1 + kItemsPerUnit * queue.device().info().max_compute_units / lines;
  const std::int64_t span = by_group
                                ? variant.group_size * kRun
                                : std::clamp(ceil_div(plan.length, wanted), kLeastSpan, kMostSpan);
  const std::int64_t chunks = ceil_div(plan.length, span);
  const std::int64_t items = lines * chunks;

  const auto run = [&](std::byte* totals, bool totals_only) {
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"input"}, plan.type, plan.input);
      parameters.pointer({"output"}, plan.type, plan.output);
      parameters.pointer({"total_bytes"}, DType::uint8, totals);
      parameters.index({"totals_only"}, totals_only ? 1 : 0);
      parameters.index({"items"}, items);
      parameters.index({"length"}, plan.length);
      parameters.index({"span"}, span);
      parameters.divisor({"inner"}, plan.inner);
      parameters.divisor({"chunks"}, chunks);
    };
    const auto write = [&](Source& source) {
      const expr::ReducerInfo& bodies = expr::info(plan.reducer);
      return substitute(
          cat(kLocate, by_group ? kByGroup : kByItem),
          {{"state", source.result_type_of(bodies.start, plan.type)},
           {"of_states", of_states ? "1" : "0"},
           {"lift", source.body(bodies.lift, plan.type)},
           {"finish", source.body(bodies.finish, plan.type)},
           {"start", source.body(bodies.start, plan.type)},
           {"merge", source.body(bodies.merge, plan.type)},
           {"item", by_group ? "(idx)GROUP_ID" : "(idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID"},
           {"run", cat(kRun)}});
    };
    launch(queue,
           variant.key(KernelKind::scan, {static_cast<std::uint64_t>(plan.reducer),
                                          index_of(plan.type), by_group, of_states}),
           variant, by_group ? items : ceil_div(items, variant.group_size), list, write);
  };

  if (chunks == 1) return run(plan.output, false);
  const Memory memory(queue, UsmKind::device, items * expr::kMaxStateSize);
  std::byte* totals = memory.impl().data;
  run(totals, true);
  scan_in_chunks(queue, {plan.reducer, plan.type, totals, totals, plan.outer, chunks, plan.inner},
                 true);
  run(totals, false);
}

}  // namespace

void scan(const Queue& queue, const ScanPlan& plan) {
  if (has_forward_progress(queue) && plan.reducer == expr::Reducer::sum && !is_complex(plan.type) &&
      plan.inner == 1 && plan.length >= kLeastOnePassLine) {
    return running_sum(queue, plan);
  }
  scan_in_chunks(queue, plan, false);
}

}  // namespace hetra::engine::codegen
