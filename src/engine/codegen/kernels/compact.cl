// Counts the true bytes in each tile of a mask. The form that `picks` is given the running sums of
// those counts, and writes the values at the true bytes, or else their positions.
//
// A group takes a tile, and a work-item SHARE neighbouring bytes of it.

typedef ${pack} Pack;  // Four words, or 16 bytes.
#define TILE ${tile}
#define SHARE (TILE / GROUP_SIZE)

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL u8* mask, GLOBAL i64* counts, idx length,
#if ${picks}
    GLOBAL ${type}* output,
#endif
#if ${has_values}
    GLOBAL ${type}* values,
#endif
    ${first_group}) {
  LOCAL int scratch[GROUP_SIZE];
  const int id = (int)LOCAL_ID;
  const idx first = (idx)GROUP_ID * TILE;
  const int left = (int)min(length - first, (idx)TILE) - id * SHARE;
  Pack packs[SHARE / 16];
  UNROLL for (int u = 0; u < SHARE / 16; ++u) {
    packs[u] = *(GLOBAL Pack*)(mask + first + (16 * u < left ? id * SHARE + 16 * u : 0));
  }
#define IS_TRUE(i) ((i) < left && (packs[(i) / 16].at[(i) / 4 % 4] >> 8 * ((i) % 4) & 255) != 0)

  // Count the true bytes in the tile, and those before this work-item's.
  int total = 0, before = 0;
  UNROLL for (int i = 0; i < SHARE; ++i) total += IS_TRUE(i);
  UNROLL for (int gap = 1; gap < GROUP_SIZE; gap *= 2) {
    int other;
    EXCHANGE(other, total, gap, scratch);
    if (id & gap) before += other;
    total += other;
  }

#if ${picks}
  // The positions are listed first, so that neighbouring work-items write neighbouring elements.
  LOCAL u16 positions[TILE];
  UNROLL for (int i = 0; i < SHARE; ++i) {
    if (IS_TRUE(i)) positions[before++] = (u16)(id * SHARE + i);
  }
  output += counts[GROUP_ID] - total;
  BARRIER();
  for (int next = id; next < total; next += 8 * GROUP_SIZE) {
    ${type} picked[8];
    UNROLL for (int u = 0; u < 8; ++u) {
      const idx at = first + positions[min(next + u * GROUP_SIZE, total - 1)];
#if ${has_values}
      picked[u] = values[at];
#else
      picked[u] = at;
#endif
    }
    UNROLL for (int u = 0; u < 8; ++u) {
      if (next + u * GROUP_SIZE < total) output[next + u * GROUP_SIZE] = picked[u];
    }
  }
#else
  if (id == 0) counts[GROUP_ID] = total;
#endif
}
