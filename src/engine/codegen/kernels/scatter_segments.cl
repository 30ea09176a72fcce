// Merges values into bins, given that those of one bin are neighbours: a segment.
//
// A work-item takes a run of values, however long the segments are. It merges into its bin each
// segment that another follows within the run, which no other work-item can then do. Its last
// segment may go on in the next run, so it leaves that as a carry. The carries are segments again,
// for the next launch, until one work-item has them all.
//
// A value may be one of a row of `columns`, which go to neighbouring bins. Each column is merged by
// itself.

typedef ${type} T;
typedef ${key_type} Key;
#define RUN ${run}
#define MERGE ${merge}
#if ${has_order}
#define PLACE(i) order[i]
#else
#define PLACE(i) (i)
#endif
#if ${has_keys}
#define KEY(place) keys[place]
#else
#define KEY(place) (Key)DIVIDE(place, length)
#endif

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL T* values, idx count, DIVISOR(columns),
#if ${has_order}
    GLOBAL i64* order,
#endif
#if ${has_keys}
    GLOBAL Key* keys,
#else
    DIVISOR(length),
#endif
    GLOBAL T* bins, GLOBAL T* carries, GLOBAL Key* carry_keys, idx runs, ${first_group}) {
  idx run = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  UNRAVEL(column, run, columns);
  if (run >= runs) return;
  bins += column;
  const idx first = run * RUN;

  // All loads come before any store, so that they overlap in time.
  Key run_keys[RUN];
  T run_values[RUN];
  UNROLL for (int i = 0; i < RUN; ++i) {
    const idx place = (idx)PLACE(min(first + i, count - 1));
    run_keys[i] = KEY(place);
    run_values[i] = values[place * columns + column];
  }

  Key key = run_keys[0];
  T total = run_values[0];
  UNROLL for (int i = 1; i < RUN; ++i) {
    if (run_keys[i] != key) {
      bins[key] = MERGE(bins[key], total);
      key = run_keys[i];
      total = run_values[i];
    } else if (first + i < count) {
      total = MERGE(total, run_values[i]);
    }
  }
  if (runs == 1) {
    bins[key] = MERGE(bins[key], total);
  } else {
    carries[run * columns + column] = total;
    if (column == 0) carry_keys[run] = key;
  }
}
