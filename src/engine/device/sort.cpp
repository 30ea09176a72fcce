// A stable merge sort: tiles are sorted in local memory, then merged in pairs.

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/device/parameters.hpp"
#include "engine/engine.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::device {
namespace {

// A bitonic network over runs of `width`, several to a tile if the rows are short. A key's place in
// its tile breaks ties.
constexpr std::string_view kSortTiles = R"(
#define TILE (GROUP_SIZE * ${depth})
LOCAL Key keys[TILE];
#if WITH_POSITIONS
LOCAL u16 places[TILE];
#endif
#define LOCATE(i) \
  idx row = (idx)GROUP_ID * (TILE >> width_shift) + ((i) >> width_shift); \
  TAKE(run, row, runs); \
  const idx column = run * width + ((i) & (width - 1)); \
  const bool is_there = row < rows && column < length
const int id = (int)LOCAL_ID;
const int width = 1 << width_shift;
for (int i = id; i < TILE; i += GROUP_SIZE) {
  LOCATE(i);
  keys[i] = is_there ? from_keys[row * length + column] : ~(Key)0;
#if WITH_POSITIONS
  places[i] = (u16)(i & (width - 1));
#endif
}
for (int half_size = 1; half_size < width; half_size *= 2) {
  for (int gap = half_size; gap > 0; gap /= 2) {
    BARRIER();
    for (int pair = id; pair < TILE / 2; pair += GROUP_SIZE) {
      const int low = 2 * pair - (pair & (gap - 1));
      const int high = low ^ (gap == half_size ? 2 * gap - 1 : gap);
      const Key a = keys[low], b = keys[high];
#if WITH_POSITIONS
      const u16 a_place = places[low], b_place = places[high];
      const bool swap = b < a || (a == b && b_place < a_place);
      places[low] = swap ? b_place : a_place;
      places[high] = swap ? a_place : b_place;
#endif
      keys[low] = min(a, b);
      keys[high] = max(a, b);
    }
  }
}
BARRIER();
for (int i = id; i < TILE; i += GROUP_SIZE) {
  LOCATE(i);
  if (is_there) {
    to_keys[row * length + column] = keys[i];
#if WITH_POSITIONS
    to_positions[row * length + column] = run * width + places[i];
#endif
  }
}
)";

// A work-item finds where its stretch of the output starts in the two runs, and merges that far.
constexpr std::string_view kMergeRuns = R"(
#define STRETCH ${depth}
idx row = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
TAKE(stretch, row, runs);
if (row >= rows) return;
const idx first = stretch * STRETCH;
const idx pair_start = first >> width_shift >> 1 << width_shift << 1;
const idx a_count = min((idx)1 << width_shift, length - pair_start);
const idx b_count = min((idx)1 << width_shift, length - pair_start - a_count);
const idx a = row * length + pair_start, b = a + a_count;
const idx before = first - pair_start;
idx i = max(before - b_count, (idx)0);
for (idx high = min(before, a_count); i < high;) {
  const idx middle = i + (high - i) / 2;
  if (from_keys[b + before - 1 - middle] < from_keys[a + middle]) high = middle; else i = middle + 1;
}
idx j = before - i;
UNROLL for (int step = 0; step < STRETCH; ++step) {
  if (first + step >= length) break;
  const bool takes_b = i == a_count || (j < b_count && from_keys[b + j] < from_keys[a + i]);
  const idx source = takes_b ? b + j : a + i;
  to_keys[a + i + j] = from_keys[source];
#if WITH_POSITIONS
  to_positions[a + i + j] = from_positions[source];
#endif
  if (takes_b) ++j; else ++i;
}
)";

/// The elements of a tile, or of a merge, for each work-item.
constexpr std::int64_t kDepth = 8;

struct Buffers {
  const std::byte* keys;
  const void* positions;
};

}  // namespace

void sort(const Queue& queue, const SortPlan& plan) {
  const std::int64_t count = plan.rows * plan.length;
  // Rows are padded to less than twice their length.
  const Variant variant(queue.device(), 2 * count);
  const bool with_positions = plan.positions != nullptr;
  const auto log2_above = [](std::int64_t n) {
    return static_cast<int>(std::bit_width<std::uint64_t>(n - 1));
  };
  const std::int64_t tile = variant.group_size * kDepth;
  const int last_shift = log2_above(plan.length);
  const int tile_shift = std::min(log2_above(tile), last_shift);

  const auto run = [&](bool merges, Buffers from, Buffers to, int width_shift) {
    const std::int64_t runs =
        ceil_div(plan.length, merges ? kDepth : std::int64_t{1} << width_shift);
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"from_keys"}, plan.type, from.keys);
      parameters.pointer({"to_keys"}, plan.type, to.keys);
      if (with_positions) {
        parameters.pointer({"from_positions"}, DType::int64, from.positions);
        parameters.pointer({"to_positions"}, DType::int64, to.positions);
      }
      parameters.index({"rows"}, plan.rows);
      parameters.index({"length"}, plan.length);
      parameters.index({"width_shift"}, width_shift);
      parameters.divisor({"runs"}, runs);
    };
    const auto write = [&](Source& source) {
      return cat("\ntypedef ", source.type(plan.type), " Key;\n#define WITH_POSITIONS ",
                 with_positions ? 1 : 0,
                 substitute(merges ? kMergeRuns : kSortTiles, {{"depth", cat(kDepth)}}));
    };
    launch(queue, variant.key(KernelKind::sort, {merges, index_of(plan.type), with_positions}),
           variant, ceil_div(plan.rows * runs, merges ? variant.group_size : tile >> width_shift),
           list, write);
  };

  const Buffers given{plan.keys, plan.positions};
  if (tile_shift == last_shift) return run(false, given, given, tile_shift);
  const Memory keys(queue, UsmKind::device, count * size_of(plan.type));
  const Memory positions(queue, UsmKind::device, with_positions ? count * sizeof(std::int64_t) : 0);
  // Each merge goes to the other pair of buffers, and the last one to those that were given.
  std::array sides{given, Buffers{keys.impl().data, positions.impl().data}};
  if ((last_shift - tile_shift) % 2 != 0) std::swap(sides[0], sides[1]);
  run(false, given, sides[0], tile_shift);
  for (int shift = tile_shift; shift < last_shift; ++shift) {
    run(true, sides[0], sides[1], shift);
    std::swap(sides[0], sides[1]);
  }
}

}  // namespace hetra::engine::device
