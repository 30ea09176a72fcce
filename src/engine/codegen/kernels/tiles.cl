// Evaluates a graph for each element, and transposes some of its inputs through local memory.
//
// A group takes a square tile of a matrix. Neighbouring work-items go down it to read the
// transposed inputs, and across it for everything else, so that every access is coalesced.

#define SIDE ${side}
#define DEPTH (SIDE * SIDE / GROUP_SIZE)

KERNEL(GROUP_SIZE) hetra_kernel(
    ${operands}, idx columns, idx rows, DIVISOR(tiles_across), DIVISOR(tiles_down), ${extents},
    ${first_group}) {
  // The extra column avoids bank conflicts.
#for ${transposed}
  LOCAL ${type} tile${node}[SIDE][SIDE + 1];
#endfor
  idx matrix = (idx)GROUP_ID;
  UNRAVEL(tile_column, matrix, tiles_across);
  UNRAVEL(tile_row, matrix, tiles_down);
  // A work-item's places in the tile. Its neighbours differ in `fast`.
  const idx fast = (idx)LOCAL_ID % SIDE, first_slow = (idx)LOCAL_ID / SIDE;
#define SLOW(u) (first_slow + u * (GROUP_SIZE / SIDE))
  ${zero_offsets(offset = base)}
  ${advance(offset = base, index = matrix)}

  ${declare_inputs(depth = DEPTH)}
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    const idx row = min(tile_row * SIDE + fast, rows - 1);
    const idx column = min(tile_column * SIDE + SLOW(u), columns - 1);
    ${copy_offsets(offset, from = base)}
    ${step_down_rows(offset, count = row)}
    ${load_transposed(u, offset, column, columns)}
  }
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    const idx row = min(tile_row * SIDE + SLOW(u), rows - 1);
    const idx column = min(tile_column * SIDE + fast, columns - 1);
    ${copy_offsets(offset, from = base)}
    ${step_down_rows(offset, count = row)}
    ${load_others(u, offset, column, columns)}
  }
  UNROLL for (int u = 0; u < DEPTH; ++u) {
#for ${transposed}
    tile${node}[SLOW(u)][fast] = ${input}[u].at[0];
#endfor
  }
  BARRIER();

  UNROLL for (int u = 0; u < DEPTH; ++u) {
    const idx row = tile_row * SIDE + SLOW(u), column = tile_column * SIDE + fast;
    if (row >= rows || column >= columns) break;
    ${copy_offsets(offset, from = base)}
    ${step_down_rows(offset, count = row)}
#for ${transposed}
    ${input}[u].at[0] = tile${node}[fast][SLOW(u)];
#endfor
    ${declare_outputs}
    ${compute(u, v = 0, column, columns)}
    ${store(offset, column, columns)}
  }
}
