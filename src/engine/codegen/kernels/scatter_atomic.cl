// Adds integers to bins with atomics. Such sums are exact, so their order does not show.
//
// A work-group gathers sums in a direct-mapped cache in local memory, and adds them to the bins at
// the end. A slot stays with the first bin to claim it, and other bins bypass it. So few bins all
// have slots, and among many a busy one most likely has.

typedef ${type} T;
#define DEPTH ${depth}
#define SLOTS ${slots}
#define WORDS (sizeof(T) / 4)
#define UNCLAIMED 0xFFFFFFFFu

// Adds a u64 to the integer at `words`, whose low word is first. Not every device has 64-bit
// atomics, so the carry is added by itself.
#define ADD(words, amount) { \
  const u32 low = (u32)(amount); \
  const u32 before = ATOMIC_ADD(words, low); \
  const u32 high = (u32)((amount) >> 32) + (before + low < low ? 1 : 0); \
  if (WORDS == 2 && high != 0) ATOMIC_ADD((words) + 1, high); \
}

KERNEL(GROUP_SIZE) hetra_kernel(
    ${operands}, ${extents}, idx count, idx workers, GLOBAL u32* bins, ${first_group}) {
  LOCAL u32 owners[SLOTS];
  LOCAL u32 sums[SLOTS * WORDS];
  for (int slot = (int)LOCAL_ID; slot < SLOTS; slot += GROUP_SIZE) {
    owners[slot] = UNCLAIMED;
    sums[slot * WORDS] = sums[slot * WORDS + WORDS - 1] = 0;
  }
  BARRIER();

  const idx worker = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  for (idx first = worker; first < count; first += DEPTH * workers) {
    ${declare_inputs(depth = DEPTH)}
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      idx index = min(first + u * workers, count - 1);
      ${zero_offsets(offset)}
      ${advance(offset, index)}
      ${load(u, offset, column = 0)}
    }
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      if (first + u * workers >= count) break;
      ${compute(u, v = 0)}
      const u32 bin = (u32)${bin};
      const u64 amount = (u64)${value};
      const u32 slot = bin % SLOTS;
      // An owner never changes, so only a slot that looks free needs the atomic.
      u32 owner = ((volatile LOCAL_POINTER u32*)owners)[slot];
      if (owner == UNCLAIMED) owner = ATOMIC_COMPARE_EXCHANGE(owners + slot, UNCLAIMED, bin);
      if (owner == UNCLAIMED || owner == bin) {
        ADD(sums + slot * WORDS, amount);
      } else {
        ADD(bins + (u64)bin * WORDS, amount);
      }
    }
  }

  BARRIER();
  for (int slot = (int)LOCAL_ID; slot < SLOTS; slot += GROUP_SIZE) {
    const u64 sum = sums[slot * WORDS] | (u64)sums[slot * WORDS + WORDS - 1] << 32;
    if (sum != 0) ADD(bins + (u64)owners[slot] * WORDS, sum);
  }
}
