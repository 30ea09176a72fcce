// Merges into bins by compare-and-swap, for an operation that keeps one of its operands, such as
// the maximum. Most values then change nothing, and cost only a read.

typedef ${type} T;
typedef ${bits_type} Bits;
#define DEPTH ${depth}
#if ${has_64_bits}
#define COMPARE_EXCHANGE ATOMIC_COMPARE_EXCHANGE_64
#else
#define COMPARE_EXCHANGE ATOMIC_COMPARE_EXCHANGE
#endif

// Between two zeros or two NaNs, the bits decide, and not which came first.
FUNCTION Bits merged(Bits bits, T value) {
  union { Bits bits; T value; } held, one, other;
  held.bits = bits;
  one.value = ${merge}(held.value, value);
  other.value = ${merge}(value, held.value);
  return one.bits < other.bits ? one.bits : other.bits;
}

KERNEL(GROUP_SIZE) hetra_kernel(
    ${operands}, ${extents}, idx count, idx workers, GLOBAL Bits* bins, ${first_group}) {
  const idx worker = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  for (idx first = worker; first < count; first += DEPTH * workers) {
    ${declare_inputs(depth = DEPTH)}
    i64 named[DEPTH];
    Bits seen[DEPTH];
    T values[DEPTH];
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      // Merging the last element again changes nothing.
      idx index = min(first + u * workers, count - 1);
      ${zero_offsets(offset)}
      ${advance(offset, index)}
      ${load(u, offset, column = 0)}
      ${compute(u, v = 0)}
      named[u] = ${bin};
      values[u] = ${value};
    }
    UNROLL for (int u = 0; u < DEPTH; ++u) seen[u] = ((volatile GLOBAL Bits*)bins)[named[u]];
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      for (Bits wanted; (wanted = merged(seen[u], values[u])) != seen[u];) {
        const Bits found = COMPARE_EXCHANGE(bins + named[u], seen[u], wanted);
        seen[u] = found == seen[u] ? wanted : found;
      }
    }
  }
}
