// A running reduction along lines of `length` elements, which lie `inner` apart.
//
// A line is cut into `chunks` of `span`. With `totals_only`, the kernel writes each chunk's total.
// Its form `of_states` scans those, and a last launch scans each chunk on from the total before it.

typedef ${type} T;
typedef ${state} State;
#define START ${start}
#define MERGE ${merge}
#if ${of_states}
#define READ(array, at) ((GLOBAL State*)array)[at]
#define WRITE(array, at, state) ((GLOBAL State*)array)[at] = state
#else
#define READ(array, at) ${lift}(array[at], 0)
#define WRITE(array, at, state) array[at] = ${finish}(state, 0)
#endif

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL T* input, GLOBAL T* output, GLOBAL u8* total_bytes, idx totals_only, idx all_chunks,
    idx length, idx span, DIVISOR(inner), DIVISOR(chunks), ${first_group}) {
  GLOBAL State* const totals = (GLOBAL State*)total_bytes;
  // Which chunk this is, among those of all lines.
#if ${by_group}
  const idx number = (idx)GROUP_ID;
#else
  const idx number = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
#endif
  if (number >= all_chunks) return;
  idx outer = number;
  UNRAVEL(column, outer, inner);
  UNRAVEL(chunk, outer, chunks);
  const idx first = (outer * length + chunk * span) * inner + column;
  const idx count = min(span, length - chunk * span);
  const bool has_carry = !totals_only && chunk > 0;

#if ${by_group}
  // A group takes a chunk of a contiguous line, and each work-item scans a run of that.
#define RUN ${run}
  LOCAL State run_totals[2][GROUP_SIZE];
  const idx id = (idx)LOCAL_ID;
  State values[RUN];
  UNROLL for (int i = 0; i < RUN; ++i) {
    values[i] = id * RUN + i < count ? READ(input, first + id * RUN + i) : START();
  }
  UNROLL for (int i = 1; i < RUN; ++i) values[i] = MERGE(values[i - 1], values[i]);

  // Scan the runs' totals (Hillis and Steele). With two buffers, a step needs one barrier.
  State total = values[RUN - 1];
  int side = 0;
  for (idx gap = 1; gap < GROUP_SIZE; gap *= 2, side ^= 1) {
    run_totals[side][id] = total;
    BARRIER();
    if (id >= gap) total = MERGE(run_totals[side][id - gap], total);
  }
  run_totals[side][id] = total;
  BARRIER();

  if (totals_only) {
    if (id == GROUP_SIZE - 1) totals[number] = total;
  } else {
    UNROLL for (int i = 0; i < RUN; ++i) {
      if (id > 0) values[i] = MERGE(run_totals[side][id - 1], values[i]);
      if (has_carry) values[i] = MERGE(totals[number - 1], values[i]);
      if (id * RUN + i < count) WRITE(output, first + id * RUN + i, values[i]);
    }
  }
#else
  // A work-item walks its chunk alone, beside those of the neighbouring lines. Each run of 32 is
  // scanned from its own start, which keeps a sum's rounding error down.
  const State carry = has_carry ? totals[number - inner] : START();
  State before = START();
  for (idx run = 0; run < count; run += 32) {
    const State offset = has_carry ? MERGE(carry, before) : before;
    State running;
    for (idx i = run; i < min(run + 32, count); ++i) {
      const State value = READ(input, first + i * inner);
      running = i == run ? value : MERGE(running, value);
      if (!totals_only) {
        WRITE(output, first + i * inner, has_carry || run > 0 ? MERGE(offset, running) : running);
      }
    }
    before = run > 0 ? MERGE(before, running) : running;
  }
  if (totals_only) totals[number] = before;
#endif
}
