// A step of the merge sort: merges each row's sorted runs of `DEPTH << shift` elements in pairs,
// `a` and `b`. Of equal keys, those of `a` come first.
//
// A work-item writes one of a row's `stretches` of DEPTH elements. Elements are read as unsigned
// bits, and KEY turns those into a number that has their order.

typedef ${key_type} Key;
#define KEY(bits) ${key_of(bits)}
#define DEPTH ${depth}

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL Key* from, GLOBAL Key* to,
#if ${with_positions}
    GLOBAL i64* from_positions, GLOBAL i64* to_positions,
#endif
    idx rows, idx length, idx shift, DIVISOR(stretches), ${first_group}) {
  idx row = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  UNRAVEL(stretch, row, stretches);
  if (row >= rows) return;
  const idx first = stretch * DEPTH, run_length = (idx)DEPTH << shift;
  const idx pair_start = first & ~(run_length - 1) & ~run_length;
  const idx a_count = min(run_length, length - pair_start);
  const idx b_count = min(run_length, length - pair_start - a_count);
  const idx a = row * length + pair_start, b = a + a_count;

  // A binary search (merge path) finds that `i` elements of `a` and `j` of `b` precede the stretch.
  const idx before = first - pair_start;
  idx i = max(before - b_count, (idx)0);
  for (idx high = min(before, a_count); i < high;) {
    const idx middle = i + (high - i) / 2;
    if (KEY(from[b + before - 1 - middle]) < KEY(from[a + middle])) {
      high = middle;
    } else {
      i = middle + 1;
    }
  }
  idx j = before - i;

  UNROLL for (int step = 0; step < DEPTH; ++step) {
    if (first + step >= length) break;
    const bool takes_b = i == a_count || (j < b_count && KEY(from[b + j]) < KEY(from[a + i]));
    const idx source = takes_b ? b + j : a + i;
    to[a + i + j] = from[source];
#if ${with_positions}
    to_positions[a + i + j] = from_positions[source];
#endif
    if (takes_b) ++j; else ++i;
  }
}
