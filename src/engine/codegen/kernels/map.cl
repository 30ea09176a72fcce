// Evaluates a graph for each element.
//
// A row is a line along the last axis. `items_per_row` work-items share it, and their packs
// interleave: `item` takes the packs `item`, `item + items_per_row` and so on.

#define WIDTH ${width}
#define DEPTH ${depth}

KERNEL(GROUP_SIZE) hetra_kernel(
    ${operands}, idx columns,
#if ${in_blocks}
    idx rows, DIVISOR(blocks_across), DIVISOR(blocks_down),
#elif ${is_one_row}
    idx items_per_row,
#else
    DIVISOR(items_per_row), idx items,
#endif
    ${extents}, ${first_group}) {
#if ${across_rows}
  // For short rows. Neighbouring work-items take neighbouring elements, whichever rows they are in.
  const idx first = (idx)GROUP_ID * (GROUP_SIZE * DEPTH) + (idx)LOCAL_ID;
  ${declare_inputs(depth = DEPTH)}
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    idx index = min(first + u * GROUP_SIZE, items - 1);
    UNRAVEL(column, index, items_per_row);
    ${zero_offsets(offset)}
    ${advance(offset, index)}
    ${load(u, offset, column, columns)}
  }
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    if (first + u * GROUP_SIZE >= items) break;
    idx index = min(first + u * GROUP_SIZE, items - 1);
    UNRAVEL(column, index, items_per_row);
    ${zero_offsets(offset)}
    ${advance(offset, index)}
    ${declare_outputs}
    ${compute(u, v = 0, column, columns)}
    ${store(offset, column, columns)}
  }
#else
  // Find each operand's offset at the start of this work-item's row.
  ${zero_offsets(offset)}
#if ${in_blocks}
  // For a transposed operand. A group takes a block of a matrix, 32 rows by 8 work-items, and each
  // warp 8 rows by 4. Both an operand that runs along the rows and one that runs across them are
  // then read in whole sectors.
  idx matrix = (idx)GROUP_ID;
  UNRAVEL(block_column, matrix, blocks_across);
  UNRAVEL(block_row, matrix, blocks_down);
  const idx id = (idx)LOCAL_ID;
  const idx items_per_row = 8;
  const idx item = block_column * items_per_row * DEPTH + (id & 3) + (id >> 3 & 4);
  const idx row = block_row * 32 + (id >> 2 & 7) + (id >> 3 & 24);
  if (item * WIDTH >= columns || row >= rows) return;
  ${step_down_rows(offset, count = row)}
  ${advance(offset, index = matrix)}
#elif ${is_one_row}
  const idx item = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  if (item >= items_per_row) return;
#else
  idx index = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  if (index >= items) return;
  UNRAVEL(item, index, items_per_row);
  ${advance(offset, index)}
#endif

  // All loads come before any store. The compiler could not move them there itself, since an output
  // may be an input. A pack beyond the row reads the first one again.
  ${declare_inputs(depth = DEPTH)}
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    idx column = (item + u * items_per_row) * WIDTH;
    if (u > 0 && column >= columns) column = item * WIDTH;
    ${load(u, offset, column, columns)}
  }

  UNROLL for (int u = 0; u < DEPTH; ++u) {
    const idx column = (item + u * items_per_row) * WIDTH;
    if (u > 0 && column >= columns) break;
    ${declare_outputs}
    UNROLL for (int v = 0; v < WIDTH; ++v) {
      ${compute(u, v, column, columns)}
    }
    ${store(offset, column, columns)}
  }
#endif
}
