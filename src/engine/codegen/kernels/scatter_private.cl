// Scatter-reduce into few bins. Each work-item merges every `workers`th element into a copy of the
// bins that is its own. All the copies of one bin lie together, as a segment for
// scatter_segments.cl to merge.

typedef ${type} T;
#define DEPTH ${depth}

KERNEL(GROUP_SIZE) hetra_kernel(
    ${operands}, ${extents}, idx count, idx workers, GLOBAL T* copies, idx bin_count,
    ${type} identity, ${first_group}) {
  const idx worker = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  if (worker >= workers) return;
  for (idx bin = 0; bin < bin_count; ++bin) copies[bin * workers + worker] = identity;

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
      GLOBAL T* const copy = copies + ((idx)${bin} * workers + worker);
      *copy = ${merge}(*copy, ${value});
    }
  }
}
