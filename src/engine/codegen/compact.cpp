// The kernel that counts the true elements of a mask, or picks elements by it.

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {
namespace {

// A work-item takes SHARE neighbouring bytes of the mask.
constexpr std::string_view kCount = R"(
#define TILE ${tile}
#define SHARE (TILE / GROUP_SIZE)
LOCAL int board[GROUP_SIZE];
const int id = (int)LOCAL_ID;
const idx first = (idx)GROUP_ID * TILE;
const int present = (int)min(length - first, (idx)TILE) - id * SHARE;
${pack} packs[SHARE / 16];
UNROLL for (int u = 0; u < SHARE / 16; ++u) {
  packs[u] = *(GLOBAL ${pack}*)(mask + first + (16 * u < present ? id * SHARE + 16 * u : 0));
}
#define IS_TRUE(i) ((i) < present && (packs[(i) / 16].at[(i) / 4 % 4] >> 8 * ((i) % 4) & 255) != 0)
int total = 0, before = 0;
UNROLL for (int i = 0; i < SHARE; ++i) total += IS_TRUE(i);
UNROLL for (int gap = 1; gap < GROUP_SIZE; gap *= 2) {
  int other;
  EXCHANGE(other, total, gap, board);
  if (id & gap) before += other;
  total += other;
}
)";

constexpr std::string_view kReport = R"(
if (id == 0) counts[GROUP_ID] = total;
)";

// The picks are listed first, so that neighbouring work-items write neighbouring elements.
constexpr std::string_view kPick = R"(
LOCAL u16 picks[TILE];
UNROLL for (int i = 0; i < SHARE; ++i) if (IS_TRUE(i)) picks[before++] = (u16)(id * SHARE + i);
output += counts[GROUP_ID] - total;
BARRIER();
for (int next = id; next < total; next += 8 * GROUP_SIZE) {
  ${type} picked[8];
  UNROLL for (int u = 0; u < 8; ++u) {
    const idx at = first + picks[min(next + u * GROUP_SIZE, total - 1)];
    picked[u] = ${element};
  }
  UNROLL for (int u = 0; u < 8; ++u) {
    if (next + u * GROUP_SIZE < total) output[next + u * GROUP_SIZE] = picked[u];
  }
}
)";

}  // namespace

void compact(const Queue& queue, const CompactPlan& plan) {
  const Variant variant(queue.device(), plan.length);
  const bool picks = plan.output != nullptr;
  const bool has_values = plan.values != nullptr;
  const auto list = [&](Parameters& parameters) {
    parameters.pointer({"mask"}, DType::uint8, plan.mask);
    parameters.pointer({"counts"}, DType::int64, plan.counts);
    parameters.index({"length"}, plan.length);
    if (picks) parameters.pointer({"output"}, plan.type, plan.output);
    if (has_values) parameters.pointer({"values"}, plan.type, plan.values);
  };
  const auto write = [&](Source& source) {
    return substitute(cat(kCount, picks ? kPick : kReport),
                      {{"tile", cat(CompactPlan::kTile)},
                       {"pack", source.pack(DType::uint32, 4)},
                       {"type", source.type(plan.type)},
                       {"element", has_values ? "values[at]" : "at"}});
  };
  launch(queue, variant.key(KernelKind::compact, {picks, has_values, index_of(plan.type)}), variant,
         ceil_div(plan.length, CompactPlan::kTile), list, write);
}

}  // namespace hetra::engine::codegen
