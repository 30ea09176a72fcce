// The first step of the merge sort: cuts each row into `runs` of `DEPTH << shift` elements, and
// sorts each with a bitonic network. sort_merge.cl then merges them.
//
// `lanes` work-items hold a run in their registers, DEPTH neighbours each. Elements are read as
// unsigned bits. KEY turns those into a number that has their order, and BITS turns it back.

typedef ${key_type} Key;
#define KEY(bits) ${key_of(bits)}
#define BITS(key) ${bits_of(key)}
#define DEPTH ${depth}

// What the network orders. With positions, a key's place in its run breaks ties.
#if !${with_positions}
typedef Key Item;
#define MAKE(item, key, at) item = key
#define KEY_OF(item) (item)
#define LESS(a, b) (a < b)
#elif ${has_32_bits}
typedef u64 Item;
#define MAKE(item, key, at) item = (u64)(key) << 32 | (u32)(at)
#define KEY_OF(item) (Key)((item) >> 32)
#define PLACE_OF(item) (u32)(item)
#define LESS(a, b) (a < b)
#else
typedef struct { u32 low, high, place; } Item;
#define MAKE(item, key, at) item.low = (u32)(key); item.high = (u32)((key) >> 32); item.place = at
#define KEY_OF(item) ((u64)(item).high << 32 | (item).low)
#define PLACE_OF(item) (item).place
#define LESS(a, b) (KEY_OF(a) < KEY_OF(b) || (KEY_OF(a) == KEY_OF(b) && a.place < b.place))
#endif

#define EACH(i) UNROLL for (int i = 0; i < DEPTH; ++i)
#define PADDED(i) ((i) + ((i) >> 5))  // Avoids bank conflicts.

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL Key* from, GLOBAL Key* to,
#if ${with_positions}
    GLOBAL i64* to_positions,
#endif
    idx rows, idx length, idx shift, DIVISOR(runs), ${first_group}) {
  LOCAL Item scratch[PADDED(GROUP_SIZE * DEPTH)];
  LOCAL int has_negative_zero;
  const int id = (int)LOCAL_ID, lanes = 1 << (int)shift, lane = id & (lanes - 1);
  idx row = (idx)GROUP_ID * (GROUP_SIZE >> shift) + (id >> shift);
  UNRAVEL(run, row, runs);
  const idx first = run * lanes * DEPTH;
  const int count = row < rows ? (int)min((idx)(lanes * DEPTH), length - first) : 0;
  const idx start = min(row, rows - 1) * length + first;
  if (id == 0) has_negative_zero = 0;
  BARRIER();

  // A short run is padded with the greatest key.
  Item items[DEPTH];
  EACH(i) {
    const int place = i * lanes + lane;
    const Key bits = place < count ? from[start + place] : 0;
    const Key key = place < count ? KEY(bits) : ~(Key)0;
    MAKE(items[i], key, place);
#if ${keeps_signs_of_zeros}
    if (bits == ~(~(Key)0 >> 1)) has_negative_zero = 1;
#endif
  }

  // A step of the network within a work-item: orders each pair of items `i` and `i ^ mask`.
#define ORDER_WITHIN(mask) EACH(i) if (i < (i ^ (mask))) { \
    const Item a = items[i], b = items[i ^ (mask)]; \
    const bool swap = LESS(b, a); \
    items[i] = swap ? b : a; \
    items[i ^ (mask)] = swap ? a : b; \
  }
  // The same, where item `i ^ mask` is that of the work-item `id ^ lane_mask`. `gap` is the highest
  // bit of `lane_mask`, and the work-item without that bit keeps the lesser item.
#define ORDER_ACROSS(lane_mask, mask, gap) { \
    Item others[DEPTH]; \
    if (gap < WARP) { \
      EACH(i) others[i] = shuffled(items[i ^ (mask)], lane_mask); \
    } else { \
      BARRIER(); \
      EACH(i) scratch[i * GROUP_SIZE + id] = items[i ^ (mask)]; \
      BARRIER(); \
      EACH(i) others[i] = scratch[i * GROUP_SIZE + (id ^ (lane_mask))]; \
    } \
    EACH(i) items[i] = LESS(others[i], items[i]) == ((id & gap) == 0) ? others[i] : items[i]; \
  }
  UNROLL for (int size = 2; size <= DEPTH; size *= 2) {
    ORDER_WITHIN(size - 1);
    UNROLL for (int gap = size / 4; gap > 0; gap /= 2) { ORDER_WITHIN(gap); }
  }
  for (int span = 1; span < lanes; span *= 2) {
    ORDER_ACROSS(2 * span - 1, DEPTH - 1, span);
    for (int gap = span / 2; gap > 0; gap /= 2) ORDER_ACROSS(gap, 0, gap);
    UNROLL for (int gap = DEPTH / 2; gap > 0; gap /= 2) { ORDER_WITHIN(gap); }
  }

  // Pass through local memory, so that neighbouring work-items write neighbouring elements.
  BARRIER();
  EACH(i) scratch[PADDED(id * DEPTH + i)] = items[i];
  BARRIER();
  EACH(i) {
    const int place = i * lanes + lane;
    const Item item = scratch[PADDED((id - lane) * DEPTH + place)];
#if ${with_positions}
    // Only a merge needs the elements.
    if (place < count && runs > 1) to[start + place] = BITS(KEY_OF(item));
    if (place < count) to_positions[start + place] = first + PLACE_OF(item);
#else
    if (place < count) to[start + place] = BITS(KEY_OF(item));
#endif
  }

  // The two zeros have one key, so they are put back in the order that they came in.
  if (has_negative_zero) {
    GLOBAL_BARRIER();
    for (int i = 0, j = 0; lane == 0 && i < count; ++i) {
      const Key bits = from[start + i];
      if ((Key)(bits << 1) != 0) continue;
      while (to[start + j] != 0) ++j;
      to[start + j++] = bits;
    }
  }
}
