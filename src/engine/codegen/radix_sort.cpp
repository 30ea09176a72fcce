// A stable radix sort with one pass for each byte: Adinets and Merrill's Onesweep. The elements
// move as they are, and their keys are worked out again wherever a digit is needed.

#include <array>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/sort_keys.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::string_view kLocate = R"(
#define ITEMS ${items}
#define TILE (GROUP_SIZE * ITEMS)
const int id = LOCAL_ID;
idx row = group;
TAKE(tile, row, tiles);
from += row * length + tile * TILE;
const int count = min((idx)TILE, length - tile * TILE);
)";

// Counts every digit of each row at once.
constexpr std::string_view kCount = R"(
LOCAL u32 counts[sizeof(Key) * 256];
for (int i = id; i < sizeof(Key) * 256; i += GROUP_SIZE) counts[i] = 0;
BARRIER();
for (int first = id; first < count; first += 16 * GROUP_SIZE) {
  Key bits[16];
  UNROLL for (int i = 0; i < 16; ++i) bits[i] = from[min(first + i * GROUP_SIZE, count - 1)];
  UNROLL for (int i = 0; i < 16; ++i) {
    if (first + i * GROUP_SIZE >= count) break;
    const Key key = KEY(bits[i]);
    UNROLL for (int b = 0; b < sizeof(Key); ++b) atomicAdd(&counts[b * 256 + (key >> 8 * b & 255)], 1);
  }
}
BARRIER();
for (int i = id; i < sizeof(Key) * 256; i += GROUP_SIZE) {
  if (counts[i] != 0) atomicAdd(&totals[row * (sizeof(Key) * 256) + i], counts[i]);
}
)";

// A tile is ranked and ordered in local memory. Work-item d posts how many elements with digit d it
// has, and adds up the posts of earlier tiles until it meets one that counts the whole row so far.
constexpr std::string_view kPass = R"(
#define WARPS (GROUP_SIZE / 32)
#define DIGIT(bits) ((u32)(KEY(bits) >> shift) & 255)
const u32 OWN = 1u << 30, SO_FAR = 1u << 31;
LOCAL Key staged[TILE];
LOCAL u32 counters[WARPS][256];
LOCAL int offsets[256];
LOCAL u64 warp_totals[8];
const int lane = id & 31, warp = id >> 5, first = warp * 32 * ITEMS + lane;

// What pads the last tile gets the last digit, and so stays at its end.
Key bits[ITEMS];
UNROLL for (int i = 0; i < ITEMS; ++i) bits[i] = first + 32 * i < count ? from[first + 32 * i] : 0;
UNROLL for (int d = lane; d < 256; d += 32) counters[warp][d] = 0;
__syncwarp();
u32 digits[ITEMS];
UNROLL for (int i = 0; i < ITEMS; ++i) {
  digits[i] = first + 32 * i < count ? DIGIT(bits[i]) : 255;
  atomicAdd(&counters[warp][digits[i]], 1);
}
BARRIER();

volatile u32* const mine = posts + (u64)group * 256 + id;
u32 own = 0;
u64 before = 0;
if (id < 256) {
  UNROLL for (int w = 0; w < WARPS; ++w) own += counters[w][id];
  if (id == 255) own -= TILE - count;
  *mine = own | (tile == 0 ? SO_FAR : OWN);
  // One scan gives where the digit starts both in the tile and in the row.
  u64 sum = (u64)totals[row * (sizeof(Key) * 256) + shift * 32 + id] << 32 | own;
  UNROLL for (int gap = 1; gap < 32; gap *= 2) {
    const u64 other = shuffled(sum, gap);
    if (lane & gap) before += other;
    sum += other;
  }
  if (lane == 0) warp_totals[warp] = sum;
}
BARRIER();
if (id < 256) {
  UNROLL for (int w = 0; w < 7; ++w) if (w < warp) before += warp_totals[w];
  u32 place = (u32)before;
  UNROLL for (int w = 0; w < WARPS; ++w) {
    const u32 here = counters[w][id];
    counters[w][id] = place;
    place += here;
  }
}
BARRIER();

u32 places[ITEMS];
UNROLL for (int i = 0; i < ITEMS; ++i) {
  u32 peers = ~0u;
  UNROLL for (int b = 0; b < 8; ++b) {
    u32 alike;
    asm("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
        : "=r"(alike) : "r"(digits[i]), "r"(1 << b));
    peers &= alike;
  }
  const int leader = 31 - __clz(peers), earlier = __popc(peers & ((1u << lane) - 1));
  u32 start = 0;
  if (lane == leader) start = atomicAdd(&counters[warp][digits[i]], earlier + 1);
  places[i] = __shfl_sync(~0u, start, leader) + earlier;
  staged[places[i]] = bits[i];
}

if (id < 256) {
  u32 earlier = 0, post = tile == 0 ? SO_FAR : 0;
  for (volatile u32* other = mine - 256; (post & SO_FAR) == 0; other -= 256) {
    do post = *other; while (post == 0);
    earlier += post & (OWN - 1);
  }
  *mine = (earlier + own) | SO_FAR;
  offsets[id] = (u32)(before >> 32) + earlier - (u32)before;
}
BARRIER();

int targets[ITEMS];
UNROLL for (int i = 0; i < ITEMS; ++i) {
  const int at = i * GROUP_SIZE + id;
  const Key element = staged[at];
  targets[i] = offsets[DIGIT(element)] + at;
  if (at < count && (!WITH_POSITIONS || !is_last)) (to + row * length)[targets[i]] = element;
}
#if WITH_POSITIONS
BARRIER();
UNROLL for (int i = 0; i < ITEMS; ++i) {
  const idx column = tile * TILE + min(first + 32 * i, count - 1);
  ((u32*)staged)[places[i]] = shift == 0 ? column : from_positions[row * length + column];
}
BARRIER();
UNROLL for (int i = 0; i < ITEMS; ++i) {
  const int at = i * GROUP_SIZE + id;
  if (at >= count) break;
  if (is_last) {
    ((i64*)to_positions + row * length)[targets[i]] = ((u32*)staged)[at];
  } else {
    (to_positions + row * length)[targets[i]] = ((u32*)staged)[at];
  }
}
#endif
)";

constexpr std::int64_t kGroupSize = 384;
constexpr std::int64_t kDigits = 256;
constexpr std::int64_t kCountedItems = 128;

}  // namespace

void radix_sort(const Queue& queue, const SortPlan& plan) {
  const std::int64_t count = plan.rows * plan.length;
  const std::int64_t passes = size_of(plan.type);
  const bool with_positions = plan.gives_positions;
  Variant variant(queue.device(), count);
  variant.group_size = kGroupSize;
  const std::int64_t items = passes == 4 ? 16 : 10;
  const std::int64_t tiles = ceil_div(plan.length, variant.group_size * items);

  const std::int64_t total_words = plan.rows * passes * kDigits;
  const std::int64_t post_words = plan.rows * tiles * kDigits;
  const Memory counts = zeroed(queue, (total_words + passes * post_words + passes) * 4);
  const auto run = [&](bool counts_digits, const std::byte* from, const auto& list_more) {
    const std::int64_t each = counts_digits ? kCountedItems : items;
    const std::int64_t groups = ceil_div(plan.length, variant.group_size * each);
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"from"}, plan.key_type(), from);
      parameters.pointer({"totals"}, DType::uint32, counts.impl().data);
      parameters.index({"length"}, plan.length);
      parameters.divisor({"tiles"}, groups);
      list_more(parameters);
    };
    const auto write = [&](Source& source) {
      return cat(define_keys(source, plan),
                 counts_digits ? "const idx group = GROUP_ID;" : kTakeTicket,
                 substitute(kLocate, {{"items", cat(each)}}), counts_digits ? kCount : kPass);
    };
    launch(queue, variant.key(KernelKind::radix_sort, {counts_digits, code_of(plan)}), variant,
           plan.rows * groups, list, write);
  };
  run(true, plan.input, [](Parameters&) {});

  // The number of passes is even, so the last one lands in the output.
  const auto key_bytes = round_up<std::int64_t>(count * passes, 64);
  const Memory spare(queue, UsmKind::device,
                     with_positions ? 2 * key_bytes + 4 * count : key_bytes);
  std::byte* const room = spare.impl().data;
  const std::array keys{room, with_positions ? room + key_bytes : plan.output};
  const std::array positions{room + (with_positions ? 2 * key_bytes : 0), plan.output};
  for (std::int64_t pass = 0; pass < passes; ++pass) {
    run(false, pass == 0 ? plan.input : keys[1 - pass % 2], [&](Parameters& parameters) {
      parameters.pointer({"to"}, plan.key_type(), keys[pass % 2]);
      parameters.pointer({"from_positions"}, DType::uint32, positions[1 - pass % 2]);
      parameters.pointer({"to_positions"}, DType::uint32, positions[pass % 2]);
      parameters.pointer({"posts"}, DType::uint32,
                         counts.impl().data + (total_words + pass * post_words) * 4);
      parameters.pointer({"tickets"}, DType::uint32,
                         counts.impl().data + (total_words + passes * post_words + pass) * 4);
      parameters.index({"shift"}, 8 * pass);
      parameters.index({"is_last"}, pass + 1 == passes ? 1 : 0);
    });
  }
}

}  // namespace hetra::engine::codegen
