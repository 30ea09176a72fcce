// A stack of products `c = a b`, of an m by k and a k by n matrix. `a` and `b` have any strides,
// and `c` has no gaps.
//
// A group is a square of SIDE by SIDE work-items and computes a tile of `c`. Each work-item sums
// EACH by EACH results in registers, from strips of `a` and `b` that the group loads together.

typedef ${type} T;
#define SIDE ${side}
#define EACH ${each}
#define TILE (SIDE * EACH)

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL T* a, GLOBAL T* b, GLOBAL T* c, idx m, idx n, idx k,
    idx a_batch, idx a_row, idx a_column, idx b_batch, idx b_row, idx b_column,
    DIVISOR(tiles_across), DIVISOR(tiles_down), ${first_group}) {
  // The extra column avoids bank conflicts.
  LOCAL T a_strip[SIDE][TILE + 1];
  LOCAL T b_strip[SIDE][TILE + 1];
  const int x = (int)LOCAL_ID % SIDE, y = (int)LOCAL_ID / SIDE;
  idx matrix = (idx)GROUP_ID;
  UNRAVEL(tile_column, matrix, tiles_across);
  UNRAVEL(tile_row, matrix, tiles_down);
  a += matrix * a_batch;
  b += matrix * b_batch;

  T sums[EACH][EACH];
  UNROLL for (int i = 0; i < EACH; ++i) UNROLL for (int j = 0; j < EACH; ++j) {
    sums[i][j] = ${zero}();
  }
  for (idx depth = 0; depth < k; depth += SIDE) {
    UNROLL for (int i = 0; i < EACH; ++i) {
      const idx row = tile_row * TILE + i * SIDE + y, column = tile_column * TILE + i * SIDE + x;
      a_strip[x][i * SIDE + y] =
          row < m && depth + x < k ? a[row * a_row + (depth + x) * a_column] : ${zero}();
      b_strip[y][i * SIDE + x] =
          column < n && depth + y < k ? b[(depth + y) * b_row + column * b_column] : ${zero}();
    }
    BARRIER();
    for (int step = 0; step < SIDE; ++step) {
      UNROLL for (int i = 0; i < EACH; ++i) UNROLL for (int j = 0; j < EACH; ++j) {
        sums[i][j] = ${add}(
            sums[i][j], ${multiply}(a_strip[step][i * SIDE + y], b_strip[step][j * SIDE + x]));
      }
    }
    BARRIER();
  }

  UNROLL for (int i = 0; i < EACH; ++i) UNROLL for (int j = 0; j < EACH; ++j) {
    const idx row = tile_row * TILE + i * SIDE + y, column = tile_column * TILE + j * SIDE + x;
    if (row < m && column < n) c[(matrix * m + row) * n + column] = sums[i][j];
  }
}
