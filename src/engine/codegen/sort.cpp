// A stable merge sort: tiles are sorted in registers, then merged in pairs. On CUDA, long rows go
// to the radix sort instead.

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/sort_keys.hpp"

namespace hetra::engine::codegen {
namespace {

// What the network orders. A key's place in its run breaks ties, if that can be seen.
constexpr std::string_view kKeyItem = R"(
typedef Key Item;
#define MAKE(item, key, place) item = key
#define KEY_OF(item) (item)
#define LESS(a, b) (a < b)
)";
constexpr std::string_view kNarrowItem = R"(
typedef u64 Item;
#define MAKE(item, key, place) item = (u64)(key) << 32 | (u32)(place)
#define KEY_OF(item) (Key)((item) >> 32)
#define PLACE_OF(item) (u32)(item)
#define LESS(a, b) (a < b)
)";
constexpr std::string_view kWideItem = R"(
typedef struct { u32 low, high, place; } Item;
#define MAKE(item, key, at) item.low = (u32)(key); item.high = (u32)((key) >> 32); item.place = at
#define KEY_OF(item) ((u64)(item).high << 32 | (item).low)
#define PLACE_OF(item) (item).place
#define LESS(a, b) (KEY_OF(a) < KEY_OF(b) || (KEY_OF(a) == KEY_OF(b) && a.place < b.place))
)";

// A bitonic network over a run, of which each of `lanes` work-items holds DEPTH neighbours.
constexpr std::string_view kSortRuns = R"(
#define EACH UNROLL for (int i = 0; i < DEPTH; ++i)
#define WITHIN(mask) EACH if (i < (i ^ (mask))) { \
  const Item a = items[i], b = items[i ^ (mask)]; \
  const bool swap = LESS(b, a); \
  items[i] = swap ? b : a; \
  items[i ^ (mask)] = swap ? a : b; \
}
#define ACROSS(lane_mask, mask, gap) { \
  Item others[DEPTH]; \
  if (gap < WARP) { \
    EACH others[i] = shuffled(items[i ^ (mask)], lane_mask); \
  } else { \
    BARRIER(); \
    EACH board[i * GROUP_SIZE + id] = items[i ^ (mask)]; \
    BARRIER(); \
    EACH others[i] = board[i * GROUP_SIZE + (id ^ (lane_mask))]; \
  } \
  EACH items[i] = LESS(others[i], items[i]) == ((id & gap) == 0) ? others[i] : items[i]; \
}
#define PADDED(i) ((i) + ((i) >> 5))
LOCAL Item board[PADDED(GROUP_SIZE * DEPTH)];
LOCAL int has_negative_zero;
const int id = (int)LOCAL_ID, lanes = 1 << (int)shift, lane = id & (lanes - 1);
idx row = (idx)GROUP_ID * (GROUP_SIZE >> shift) + (id >> shift);
TAKE(run, row, runs);
const idx first = run * lanes * DEPTH;
const int count = row < rows ? (int)min((idx)(lanes * DEPTH), length - first) : 0;
const idx start = min(row, rows - 1) * length + first;
if (id == 0) has_negative_zero = 0;
BARRIER();

Item items[DEPTH];
EACH {
  const int place = i * lanes + lane;
  const Key bits = place < count ? from[start + place] : 0;
  const Key key = place < count ? KEY(bits) : ~(Key)0;
  MAKE(items[i], key, place);
  if (IS_REAL && !WITH_POSITIONS && bits == ~(~(Key)0 >> 1)) has_negative_zero = 1;
}
UNROLL for (int size = 2; size <= DEPTH; size *= 2) {
  WITHIN(size - 1);
  UNROLL for (int gap = size / 4; gap > 0; gap /= 2) { WITHIN(gap); }
}
for (int span = 1; span < lanes; span *= 2) {
  ACROSS(2 * span - 1, DEPTH - 1, span);
  for (int gap = span / 2; gap > 0; gap /= 2) ACROSS(gap, 0, gap);
  UNROLL for (int gap = DEPTH / 2; gap > 0; gap /= 2) { WITHIN(gap); }
}

BARRIER();
EACH board[PADDED(id * DEPTH + i)] = items[i];
BARRIER();
EACH {
  const int place = i * lanes + lane;
  const Item item = board[PADDED((id - lane) * DEPTH + place)];
  if (place < count && (!WITH_POSITIONS || runs > 1)) to[start + place] = BITS(KEY_OF(item));
#if WITH_POSITIONS
  if (place < count) to_positions[start + place] = first + PLACE_OF(item);
#endif
}
// The two zeros have one key, so they are put back in the order that they came in.
if (has_negative_zero) {
  GLOBAL_BARRIER();
  for (int i = 0, j = 0; lane == 0 && i < count; ++i) {
    const Key bits = from[start + i];
    if ((Key)(bits << 1) != 0) continue;
    while (to[start + j] != 0) ++j;
    to[start + j++] = bits;
  }
}
)";

// A work-item finds where its stretch of the output starts in the two runs, and merges that far.
constexpr std::string_view kMergeRuns = R"(
idx row = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
TAKE(stretch, row, runs);
if (row >= rows) return;
const idx first = stretch * DEPTH, width = (idx)DEPTH << shift;
const idx pair_start = first & ~(width - 1) & ~width;
const idx a_count = min(width, length - pair_start);
const idx b_count = min(width, length - pair_start - a_count);
const idx a = row * length + pair_start, b = a + a_count;
const idx before = first - pair_start;
idx i = max(before - b_count, (idx)0);
for (idx high = min(before, a_count); i < high;) {
  const idx middle = i + (high - i) / 2;
  if (KEY(from[b + before - 1 - middle]) < KEY(from[a + middle])) high = middle; else i = middle + 1;
}
idx j = before - i;
UNROLL for (int step = 0; step < DEPTH; ++step) {
  if (first + step >= length) break;
  const bool takes_b = i == a_count || (j < b_count && KEY(from[b + j]) < KEY(from[a + i]));
  const idx source = takes_b ? b + j : a + i;
  to[a + i + j] = from[source];
#if WITH_POSITIONS
  to_positions[a + i + j] = from_positions[source];
#endif
  if (takes_b) ++j; else ++i;
}
)";

/// The elements of a run, or of a merge, for each work-item.
constexpr std::int64_t kDepth = 8;
/// Up to this many merges cost less than a radix sort's passes.
constexpr int kMostMergesOnCuda = 2;

struct Buffers {
  const std::byte* elements;
  const std::byte* positions;
};

}  // namespace

void sort(const Queue& queue, const SortPlan& plan) {
  const std::int64_t count = plan.rows * plan.length;
  const Variant variant(queue.device(), 2 * count);
  // Runs have `kDepth << shift` elements.
  const int last_shift = std::bit_width<std::uint64_t>(ceil_div(plan.length, kDepth) - 1);
  const int tile_shift = std::min(std::countr_zero<std::uint64_t>(variant.group_size), last_shift);
  if (has_forward_progress(queue) && last_shift - tile_shift > kMostMergesOnCuda &&
      plan.length <= kLongestRadixRow) {
    return radix_sort(queue, plan);
  }

  const auto run = [&](bool merges, Buffers from, Buffers to, int shift) {
    const std::int64_t runs = ceil_div(plan.length, merges ? kDepth : kDepth << shift);
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"from"}, plan.key_type(), from.elements);
      parameters.pointer({"to"}, plan.key_type(), to.elements);
      if (plan.gives_positions) {
        if (merges) parameters.pointer({"from_positions"}, DType::int64, from.positions);
        parameters.pointer({"to_positions"}, DType::int64, to.positions);
      }
      parameters.index({"rows"}, plan.rows);
      parameters.index({"length"}, plan.length);
      parameters.index({"shift"}, shift);
      parameters.divisor({"runs"}, runs);
    };
    const auto write = [&](Source& source) {
      const std::string_view item = !plan.gives_positions     ? kKeyItem
                                    : size_of(plan.type) == 4 ? kNarrowItem
                                                              : kWideItem;
      return cat(define_keys(source, plan), "#define DEPTH ", kDepth,
                 merges ? cat(kMergeRuns) : cat(item, kSortRuns));
    };
    launch(queue, variant.key(KernelKind::sort, {merges, code_of(plan)}), variant,
           ceil_div(plan.rows * runs, variant.group_size >> (merges ? 0 : shift)), list, write);
  };

  const Buffers input{plan.input, nullptr};
  if (tile_shift == last_shift) return run(false, input, {plan.output, plan.output}, tile_shift);
  // Each merge goes to the other pair of buffers, and the last one to the output.
  const auto bytes = round_up<std::int64_t>(count * size_of(plan.type), 64);
  const Memory spare(queue, UsmKind::device, plan.gives_positions ? 2 * bytes + 8 * count : bytes);
  const std::byte* const room = spare.impl().data;
  std::array sides{Buffers{plan.output, nullptr}, Buffers{room, nullptr}};
  if (plan.gives_positions) sides = {Buffers{room + bytes, plan.output}, {room, room + 2 * bytes}};
  if ((last_shift - tile_shift) % 2 != 0) std::swap(sides[0], sides[1]);
  run(false, input, sides[0], tile_shift);
  for (int shift = tile_shift; shift < last_shift; ++shift) {
    run(true, sides[0], sides[1], shift);
    std::swap(sides[0], sides[1]);
  }
}

}  // namespace hetra::engine::codegen
