// One pass of a stable radix sort, by the byte at bit `shift`: Adinets and Merrill's Onesweep. For
// CUDA alone: OpenCL does not promise that an earlier work-group runs while a later one waits.
//
// A group orders a tile of a row in local memory, and moves each digit's elements to their place in
// the row. That place follows from the `histograms` of radix_sort_count.cl and from the counts of
// the earlier tiles. In `tile_status`, which starts as zeros, a group publishes for each digit
// first the tile's own count and then that of the row up to the tile's end, each with a flag.
//
// Elements move as unsigned bits. KEY turns those into a number that has their order.

typedef ${key_type} Key;
#define KEY(bits) ${key_of(bits)}
#define DIGIT(bits, shift) ((u32)(KEY(bits) >> shift) & 255)
#define ITEMS ${items}
#define TILE (GROUP_SIZE * ITEMS)
#define WARPS (GROUP_SIZE / 32)

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL Key* from, GLOBAL u32* histograms, idx length, DIVISOR(tiles), GLOBAL Key* to,
    GLOBAL u32* from_positions, GLOBAL u32* to_positions, GLOBAL u32* tile_status,
    GLOBAL u32* groups_started, idx shift, idx is_last, ${first_group}) {
  // Groups take tiles in the order in which they start. CUDA may start them in any order, and one
  // that waited for a lower block index could keep that block from ever starting.
  LOCAL u32 start_order;
  if (LOCAL_ID == 0) start_order = atomicAdd(groups_started, 1);
  BARRIER();
  const idx group = start_order;

  const int id = LOCAL_ID;
  idx row = group;
  UNRAVEL(tile, row, tiles);
  from += row * length + tile * TILE;
  const int count = min((idx)TILE, length - tile * TILE);

  const u32 TILE_COUNT = 1u << 30, PREFIX_COUNT = 1u << 31;
  LOCAL Key ordered[TILE];
  LOCAL u32 counters[WARPS][256];
  LOCAL int offsets[256];
  LOCAL u64 warp_totals[8];
  const int lane = id & 31, warp = id >> 5, first = warp * 32 * ITEMS + lane;

  // Each warp counts its digits. What pads the last tile gets the last digit, and so stays last.
  Key bits[ITEMS];
  UNROLL for (int i = 0; i < ITEMS; ++i) {
    bits[i] = first + 32 * i < count ? from[first + 32 * i] : 0;
  }
  UNROLL for (int d = lane; d < 256; d += 32) counters[warp][d] = 0;
  __syncwarp();
  u32 digits[ITEMS];
  UNROLL for (int i = 0; i < ITEMS; ++i) {
    digits[i] = first + 32 * i < count ? DIGIT(bits[i], shift) : 255;
    atomicAdd(&counters[warp][digits[i]], 1);
  }
  BARRIER();

  // Work-item `id` looks after the digit `id`, and first publishes its count. One scan then gives
  // where the digit starts in the tile, in the low half of `before`, and in the row, in the high.
  volatile u32* const status = tile_status + (u64)group * 256 + id;
  u32 own = 0;
  u64 before = 0;
  if (id < 256) {
    UNROLL for (int w = 0; w < WARPS; ++w) own += counters[w][id];
    if (id == 255) own -= TILE - count;
    *status = own | (tile == 0 ? PREFIX_COUNT : TILE_COUNT);
    u64 sum = (u64)histograms[row * (sizeof(Key) * 256) + shift * 32 + id] << 32 | own;
    UNROLL for (int gap = 1; gap < 32; gap *= 2) {
      const u64 other = shuffled(sum, gap);
      if (lane & gap) before += other;
      sum += other;
    }
    if (lane == 0) warp_totals[warp] = sum;
  }
  BARRIER();
  // Turn each warp's count into the place in the tile where its elements of that digit start.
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

  // Order the tile. `peers` are the lanes with the same digit, and one reserves places for all.
  u32 places[ITEMS];
  UNROLL for (int i = 0; i < ITEMS; ++i) {
    u32 peers = ~0u;
    UNROLL for (int b = 0; b < 8; ++b) {
      u32 same_bit;
      asm("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0; "
          "vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
          : "=r"(same_bit) : "r"(digits[i]), "r"(1 << b));
      peers &= same_bit;
    }
    const int leader = 31 - __clz(peers), earlier = __popc(peers & ((1u << lane) - 1));
    u32 start = 0;
    if (lane == leader) start = atomicAdd(&counters[warp][digits[i]], earlier + 1);
    places[i] = __shfl_sync(~0u, start, leader) + earlier;
    ordered[places[i]] = bits[i];
  }

  // Look back, and add the earlier tiles' counts up to the nearest prefix. `offsets` then lead from
  // a place in the tile to one in the row.
  if (id < 256) {
    u32 earlier = 0, word = tile == 0 ? PREFIX_COUNT : 0;
    for (volatile u32* other = status - 256; (word & PREFIX_COUNT) == 0; other -= 256) {
      do word = *other; while (word == 0);
      earlier += word & (TILE_COUNT - 1);
    }
    *status = (earlier + own) | PREFIX_COUNT;
    offsets[id] = (u32)(before >> 32) + earlier - (u32)before;
  }
  BARRIER();

  int targets[ITEMS];
  UNROLL for (int i = 0; i < ITEMS; ++i) {
    const int at = i * GROUP_SIZE + id;
    const Key element = ordered[at];
    targets[i] = offsets[DIGIT(element, shift)] + at;
#if ${with_positions}
    if (at < count && !is_last) (to + row * length)[targets[i]] = element;
#else
    if (at < count) (to + row * length)[targets[i]] = element;
#endif
  }
#if ${with_positions}

  // The positions take the same way. They have 32 bits, until the last pass writes them as int64.
  BARRIER();
  UNROLL for (int i = 0; i < ITEMS; ++i) {
    const idx column = tile * TILE + min(first + 32 * i, count - 1);
    ((u32*)ordered)[places[i]] = shift == 0 ? column : from_positions[row * length + column];
  }
  BARRIER();
  UNROLL for (int i = 0; i < ITEMS; ++i) {
    const int at = i * GROUP_SIZE + id;
    if (at >= count) break;
    if (is_last) {
      ((i64*)to_positions + row * length)[targets[i]] = ((u32*)ordered)[at];
    } else {
      (to_positions + row * length)[targets[i]] = ((u32*)ordered)[at];
    }
  }
#endif
}
