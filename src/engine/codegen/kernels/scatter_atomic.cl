// Merges into bins with atomics, in ways that are exact, so that their order does not show:
//
// - The sum of integers, or with `takes_maximum` the greatest of 32-bit ones.
// - For floats, first the greatest of their exponents. With those as `scales`, the sum of their
//   fixed-point forms, in one or two limbs of `limb_bits`, which scatter_rounding.cl then rounds.
//
// A work-group gathers its share in a direct-mapped cache in local memory, and merges that into the
// bins at the end. A slot stays with the first bin to claim it, and other bins bypass it. So few
// bins all have slots, and among many a busy one most likely has.

typedef ${type} T;
#define DEPTH ${depth}
#define SLOTS ${slots}
#define LIMBS ${limbs}
#define WORDS ${words}  // Of 32 bits in a limb, with the low one first.
#define UNCLAIMED 0xFFFFFFFFu

#if ${takes_maximum}
#define EMPTY 0x80000000u
#define MERGE_LOCAL(words, amount) \
  if ((i32)(amount) > *(volatile LOCAL_POINTER i32*)(words)) { \
    ATOMIC_MAX((LOCAL_POINTER i32*)(words), (i32)(amount)); \
  }
#define MERGE_GLOBAL(words, amount) ATOMIC_MAX((GLOBAL i32*)(words), (i32)(amount))
#else
#define EMPTY 0u
// The carry is added by itself, as 64-bit atomics are slow in local memory, or missing.
#define MERGE_LOCAL(words, amount) { \
  const u32 low = (u32)(amount); \
  const u32 before = ATOMIC_ADD(words, low); \
  const u32 high = (u32)((amount) >> 32) + (before + low < low ? 1 : 0); \
  if (WORDS == 2 && high != 0) ATOMIC_ADD((words) + 1, high); \
}
#if ${adds_64_bits}
#define MERGE_GLOBAL(words, amount) ATOMIC_ADD_64((GLOBAL u64*)(words), amount)
#else
#define MERGE_GLOBAL MERGE_LOCAL
#endif
#endif

KERNEL(GROUP_SIZE) hetra_kernel(
    ${operands}, ${extents}, idx count, idx workers, GLOBAL u32* bins,
#if ${is_fixed_point}
    GLOBAL i32* scales, idx limb_bits,
#endif
    ${first_group}) {
  LOCAL u32 owners[SLOTS];
  LOCAL u32 cache[SLOTS * LIMBS * WORDS];
  for (int slot = (int)LOCAL_ID; slot < SLOTS; slot += GROUP_SIZE) owners[slot] = UNCLAIMED;
  for (int i = (int)LOCAL_ID; i < SLOTS * LIMBS * WORDS; i += GROUP_SIZE) cache[i] = EMPTY;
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
    u32 named[DEPTH];
    u64 amounts[DEPTH][LIMBS];
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      ${compute(u, v = 0)}
      named[u] = (u32)${bin};
      const T x = ${value};
#if ${is_fixed_point}
      const i32 scale = scales[named[u]];
      const T scaled = ldexp(x, (int)limb_bits - (scale - ${exponent_bias}));
      const T whole = LIMBS == 1 ? rint(scaled) : trunc(scaled);
      amounts[u][LIMBS - 1] = (u64)(i64)rint(ldexp(scaled - whole, (int)limb_bits));
      amounts[u][0] = (u64)(i64)whole;
      // Such a bin counts its infinities of each sign instead, and NaN as both.
      if (scale == ${not_finite}) {
        amounts[u][0] = (x < INFINITY ? 0 : 1) + (x > -INFINITY ? 0 : (u64)1 << 32);
      }
#elif ${takes_exponents}
      // Adding a negative zero changes nothing, so that alone leaves a scale at zero.
      amounts[u][0] = x == 0 ? (copysign((T)1, x) > 0 ? 1 : 0)
                      : fabs(x) < INFINITY ? ilogb(x) + 1 + ${exponent_bias} : ${not_finite};
#else
      amounts[u][0] = (u64)x;
#endif
    }
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      if (first + u * workers >= count) break;
      const u32 bin = named[u];
      const u32 slot = bin % SLOTS;
      // An owner never changes, so only a slot that looks free needs the atomic.
      u32 owner = ((volatile LOCAL_POINTER u32*)owners)[slot];
      if (owner == UNCLAIMED) owner = ATOMIC_COMPARE_EXCHANGE(owners + slot, UNCLAIMED, bin);
      UNROLL for (int limb = 0; limb < LIMBS; ++limb) {
        const u64 amount = amounts[u][limb];
        if (LIMBS > 1 && amount == 0) continue;
        if (owner == UNCLAIMED || owner == bin) {
          MERGE_LOCAL(cache + (limb * SLOTS + slot) * WORDS, amount);
        } else {
          MERGE_GLOBAL(bins + ((u64)bin * LIMBS + limb) * WORDS, amount);
        }
      }
    }
  }

  BARRIER();
  for (int i = (int)LOCAL_ID; i < SLOTS * LIMBS; i += GROUP_SIZE) {
    const u64 amount = cache[i * WORDS] | (WORDS == 2 ? (u64)cache[(i + 1) * WORDS - 1] << 32 : 0);
    if (amount == EMPTY) continue;
    MERGE_GLOBAL(bins + ((u64)owners[i % SLOTS] * LIMBS + i / SLOTS) * WORDS, amount);
  }
}
