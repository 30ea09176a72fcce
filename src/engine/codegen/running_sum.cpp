// Running sums in one pass, by Merrill and Garland's decoupled look-back. For CUDA alone: OpenCL
// does not promise that an earlier work-group makes progress while a later one waits for it.

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/parameters.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

// A tile posts its own total, and then that of its line so far. These are carried in 64 bits, so
// the long chain of them adds no rounding error to float32. Each half travels with the flag.
constexpr std::string_view kKernel = R"(
typedef ${type} T;
typedef ${pack} Pack;
typedef ${carry} Carry;
#define WIDTH ${width}
#define DEPTH ${depth}
#define NOTHING ${nothing}
enum { OWN = 1, SO_FAR = 2 };
LOCAL T warp_totals[GROUP_SIZE / 32];
LOCAL Carry carried;
const int id = LOCAL_ID, lane = id & 31, warp = id >> 5;
idx line = group;
TAKE(tile, line, tiles);
const idx column = tile * (GROUP_SIZE * DEPTH * WIDTH) + (warp * 32 * DEPTH + lane) * WIDTH;
const bool is_whole = is_aligned && column + (DEPTH - 1) * 32 * WIDTH + WIDTH <= length;
input += line * length + column;
output += line * length + column;

Pack packs[DEPTH];
if (is_whole) {
  UNROLL for (int u = 0; u < DEPTH; ++u) packs[u] = *(Pack*)(input + u * 32 * WIDTH);
} else {
  UNROLL for (int u = 0; u < DEPTH; ++u) UNROLL for (int v = 0; v < WIDTH; ++v) {
    packs[u].at[v] = column + u * 32 * WIDTH + v < length ? input[u * 32 * WIDTH + v] : NOTHING;
  }
}
T before[DEPTH], total = NOTHING;
UNROLL for (int u = 0; u < DEPTH; ++u) {
  UNROLL for (int v = 1; v < WIDTH; ++v) packs[u].at[v] += packs[u].at[v - 1];
  T sum = packs[u].at[WIDTH - 1];
  before[u] = NOTHING;
  UNROLL for (int gap = 1; gap < 32; gap *= 2) {
    const T other = shuffled(sum, gap);
    if (lane & gap) before[u] += other;
    sum += other;
  }
  before[u] += total;
  total += sum;
}
if (lane == 0) warp_totals[warp] = total;
BARRIER();
T earlier_warps = NOTHING;
total = NOTHING;
UNROLL for (int w = 0; w < GROUP_SIZE / 32; ++w) {
  if (w == warp) earlier_warps = total;
  total += warp_totals[w];
}

if (warp == 0) {
  u64* const mine = posts + 2 * (u64)group;
  const auto post = [&](u64 flag, Carry value) {
    u64 bits;
    memcpy(&bits, &value, 8);
    if (lane == 0) asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(mine), "l"(bits << 32 | flag), "l"(bits >> 32 << 32 | flag));
  };
  Carry carry = NOTHING;
  if (tile > 0) post(OWN, total);
  for (idx back = 1 + lane; tile > 0; back += 32) {
    u64 low = SO_FAR, high = SO_FAR;
    do {
      if (back <= tile) asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(mine - 2 * back));
    } while (__any_sync(~0u, (u32)low == 0 || (u32)low != (u32)high));
    const u32 complete = __ballot_sync(~0u, (u32)low == SO_FAR);
    const u64 bits = low >> 32 | high >> 32 << 32;
    Carry value = NOTHING;
    if ((complete & ((1u << lane) - 1)) == 0) memcpy(&value, &bits, 8);
    UNROLL for (int gap = 1; gap < 32; gap *= 2) value += shuffled(value, gap);
    carry += value;
    if (complete != 0) break;
  }
  post(SO_FAR, carry + total);
  if (lane == 0) carried = carry;
}
BARRIER();

UNROLL for (int u = 0; u < DEPTH; ++u) {
  const T offset = (T)carried + (earlier_warps + before[u]);
  UNROLL for (int v = 0; v < WIDTH; ++v) packs[u].at[v] += offset;
  if (is_whole) {
    *(Pack*)(output + u * 32 * WIDTH) = packs[u];
  } else {
    UNROLL for (int v = 0; v < WIDTH; ++v) {
      if (column + u * 32 * WIDTH + v < length) output[u * 32 * WIDTH + v] = packs[u].at[v];
    }
  }
}
)";

constexpr std::int64_t kPackBytes = 16;
constexpr std::int64_t kDepth = 8;

}  // namespace

void running_sum(const Queue& queue, const ScanPlan& plan) {
  const Variant variant(queue.device(), plan.outer * plan.length);
  const DType type = is_inexact(plan.type) ? plan.type : DType::uint64;
  const std::int64_t width = kPackBytes / size_of(type);
  const std::int64_t tiles = ceil_div(plan.length, variant.group_size * kDepth * width);
  const bool aligned = is_aligned(plan.input, kPackBytes) && is_aligned(plan.output, kPackBytes) &&
                       (plan.outer == 1 || plan.length % width == 0);
  const std::int64_t post_bytes = plan.outer * tiles * 16;
  const Memory posts = zeroed(queue, post_bytes + 4);

  const auto list = [&](Parameters& parameters) {
    parameters.pointer({"input"}, type, plan.input);
    parameters.pointer({"output"}, type, plan.output);
    parameters.pointer({"posts"}, DType::uint64, posts.impl().data);
    parameters.pointer({"tickets"}, DType::uint32, posts.impl().data + post_bytes);
    parameters.index({"length"}, plan.length);
    parameters.index({"is_aligned"}, aligned ? 1 : 0);
    parameters.divisor({"tiles"}, tiles);
  };
  const auto write = [&](Source& source) {
    return substitute(cat(kTakeTicket, kKernel),
                      {{"type", source.type(type)},
                       {"pack", source.pack(type, width)},
                       {"carry", is_inexact(type) ? "double" : "u64"},
                       {"nothing", is_inexact(type) ? "(T)-0.0" : "(T)0"},
                       {"width", cat(width)},
                       {"depth", cat(kDepth)}});
  };
  launch(queue, variant.key(KernelKind::running_sum, {index_of(type)}), variant, plan.outer * tiles,
         list, write);
}

}  // namespace hetra::engine::codegen
