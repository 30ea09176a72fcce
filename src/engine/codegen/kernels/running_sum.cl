// Running sums of contiguous lines in one pass, by Merrill and Garland's decoupled look-back. For
// CUDA alone: OpenCL does not promise that an earlier work-group runs while a later one waits.
//
// A group scans a tile of a line. In `tile_status`, which starts as zeros, it publishes first the
// tile's own total and then the total of the line up to the tile's end. A status is two 64-bit
// words, each with the flag in its low half and 32 bits of the total in its high half, so a reader
// can tell if it saw only one of them change.

typedef ${type} T;
typedef ${pack} Pack;
#define WIDTH ${width}
#define DEPTH ${depth}
// Totals are carried in 64 bits, so the long chain of them adds no rounding error to float32.
#if ${is_real}
typedef double Carry;
#define ZERO (T)-0.0  // Adding this changes nothing, not even a negative zero.
#else
typedef u64 Carry;
#define ZERO (T)0
#endif

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL T* input, GLOBAL T* output, GLOBAL u64* tile_status, GLOBAL u32* groups_started,
    idx length, idx is_aligned, DIVISOR(tiles), ${first_group}) {
  // Groups take tiles in the order in which they start. CUDA may start them in any order, and one
  // that waited for a lower block index could keep that block from ever starting.
  LOCAL u32 start_order;
  if (LOCAL_ID == 0) start_order = atomicAdd(groups_started, 1);
  BARRIER();
  const idx group = start_order;

  enum { TILE_TOTAL = 1, PREFIX_TOTAL = 2 };
  LOCAL T warp_totals[GROUP_SIZE / 32];
  LOCAL Carry earlier_tiles;
  const int id = LOCAL_ID, lane = id & 31, warp = id >> 5;
  idx line = group;
  UNRAVEL(tile, line, tiles);
  const idx column = tile * (GROUP_SIZE * DEPTH * WIDTH) + (warp * 32 * DEPTH + lane) * WIDTH;
  const bool is_whole = is_aligned && column + (DEPTH - 1) * 32 * WIDTH + WIDTH <= length;
  input += line * length + column;
  output += line * length + column;

  Pack packs[DEPTH];
  if (is_whole) {
    UNROLL for (int u = 0; u < DEPTH; ++u) packs[u] = *(Pack*)(input + u * 32 * WIDTH);
  } else {
    UNROLL for (int u = 0; u < DEPTH; ++u) UNROLL for (int v = 0; v < WIDTH; ++v) {
      packs[u].at[v] = column + u * 32 * WIDTH + v < length ? input[u * 32 * WIDTH + v] : ZERO;
    }
  }

  // Scan within each pack, then across the warp, then across the group.
  T before[DEPTH], total = ZERO;
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    UNROLL for (int v = 1; v < WIDTH; ++v) packs[u].at[v] += packs[u].at[v - 1];
    T sum = packs[u].at[WIDTH - 1];
    before[u] = ZERO;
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
  T earlier_warps = ZERO;
  total = ZERO;
  UNROLL for (int w = 0; w < GROUP_SIZE / 32; ++w) {
    if (w == warp) earlier_warps = total;
    total += warp_totals[w];
  }

  // The first warp looks back, 32 tiles at a time, and adds totals up to the nearest prefix.
  if (warp == 0) {
    u64* const status = tile_status + 2 * (u64)group;
    const auto publish = [&](u64 flag, Carry value) {
      u64 bits;
      memcpy(&bits, &value, 8);
      if (lane == 0) {
        asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};"
                     :: "l"(status), "l"(bits << 32 | flag), "l"(bits >> 32 << 32 | flag));
      }
    };
    Carry carry = ZERO;
    if (tile > 0) publish(TILE_TOTAL, total);
    for (idx back = 1 + lane; tile > 0; back += 32) {
      u64 low = PREFIX_TOTAL, high = PREFIX_TOTAL;
      do {
        if (back <= tile) {
          asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                       : "=l"(low), "=l"(high) : "l"(status - 2 * back));
        }
      } while (__any_sync(~0u, (u32)low == 0 || (u32)low != (u32)high));
      const u32 prefixes = __ballot_sync(~0u, (u32)low == PREFIX_TOTAL);
      const u64 bits = low >> 32 | high >> 32 << 32;
      Carry value = ZERO;
      if ((prefixes & ((1u << lane) - 1)) == 0) memcpy(&value, &bits, 8);
      UNROLL for (int gap = 1; gap < 32; gap *= 2) value += shuffled(value, gap);
      carry += value;
      if (prefixes != 0) break;
    }
    publish(PREFIX_TOTAL, carry + total);
    if (lane == 0) earlier_tiles = carry;
  }
  BARRIER();

  UNROLL for (int u = 0; u < DEPTH; ++u) {
    const T offset = (T)earlier_tiles + (earlier_warps + before[u]);
    UNROLL for (int v = 0; v < WIDTH; ++v) packs[u].at[v] += offset;
    if (is_whole) {
      *(Pack*)(output + u * 32 * WIDTH) = packs[u];
    } else {
      UNROLL for (int v = 0; v < WIDTH; ++v) {
        if (column + u * 32 * WIDTH + v < length) output[u * 32 * WIDTH + v] = packs[u].at[v];
      }
    }
  }
}
