// A stack of products `c = a b`, of an m by k and a k by n matrix. `c` has no gaps.
//
// A group is a square of SIDE by SIDE work-items and computes a tile of `c`. Each work-item sums
// DOWN by ACROSS results in registers, from strips of `a` and `b` in local memory that are DEPTH
// deep. The next strips are fetched meanwhile. Each result is summed in the order of k, so the
// geometry does not change it.

typedef ${type} T;
typedef ${pack} Pack;
#define SIDE ${side}
#define DOWN ${down}
#define ACROSS ${across}
#define DEPTH ${depth}
#define WIDTH ${width}
#define ROWS (SIDE * DOWN)
#define COLUMNS (SIDE * ACROSS)

FUNCTION T multiply_add(T a, T b, T sum) {
#if ${is_complex}
  sum.re = fma(-a.im, b.im, fma(a.re, b.re, sum.re));
  sum.im = fma(a.im, b.re, fma(a.re, b.im, sum.im));
  return sum;
#elif ${is_integer}
  return ${add}(sum, ${multiply}(a, b));
#else
  return fma(a, b, sum);
#endif
}

// A factor's strip has `lines` rows of `a` or columns of `b`. These give the line and the step
// along k of a work-item's element `u`, such that neighbours fetch neighbours in memory.
#define SHARE(lines) ((lines) * DEPTH / GROUP_SIZE)
#define ITEM(u) ((u32)LOCAL_ID + (u) * GROUP_SIZE)
#define LINE(u, lines, along_k) ((along_k) ? ITEM(u) / DEPTH : ITEM(u) % (lines))
#define STEP(u, lines, along_k) ((along_k) ? ITEM(u) % DEPTH : ITEM(u) / (lines))
// Lines beyond the matrix repeat its last one, and their results are dropped.
#define FETCH(x, lines, along_k, first_line, extent, start) \
  UNROLL for (u32 u = 0; u < SHARE(lines); ++u) { \
    const idx line = min(first_line + (idx)LINE(u, lines, along_k), extent - 1); \
    const idx at = start + (idx)STEP(u, lines, along_k); \
    x##_next[u] = at < k ? x[along_k ? line * x##_pitch + at : at * x##_pitch + line] : ${zero}(); \
  }
#define PUT(x, lines, along_k, side) \
  UNROLL for (u32 u = 0; u < SHARE(lines); ++u) { \
    const u32 line = LINE(u, lines, along_k); \
    x##_strip[side][STEP(u, lines, along_k)][line / WIDTH].at[line % WIDTH] = x##_next[u]; \
  }
// Line `i` of those of the work-item at `place`. They lie in packs, SIDE packs apart.
#define OWN(i, place) ((((i) / WIDTH) * SIDE + (place)) * WIDTH + (i) % WIDTH)

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL T* a, GLOBAL T* b, GLOBAL T* c, idx m, idx n, idx k,
    idx a_batch, idx a_pitch, idx b_batch, idx b_pitch,
    DIVISOR(tiles_across), DIVISOR(tiles_down), ${first_group}) {
  // The extra pack avoids bank conflicts.
  LOCAL Pack a_strip[2][DEPTH][ROWS / WIDTH + 1];
  LOCAL Pack b_strip[2][DEPTH][COLUMNS / WIDTH + 1];
  const int x = (int)LOCAL_ID % SIDE, y = (int)LOCAL_ID / SIDE;
  idx matrix = (idx)GROUP_ID;
  UNRAVEL(tile_column, matrix, tiles_across);
  UNRAVEL(tile_row, matrix, tiles_down);
  const idx first_row = tile_row * ROWS, first_column = tile_column * COLUMNS;
  a += matrix * a_batch;
  b += matrix * b_batch;

  T sums[DOWN][ACROSS], a_next[SHARE(ROWS)], b_next[SHARE(COLUMNS)];
  UNROLL for (int i = 0; i < DOWN; ++i) UNROLL for (int j = 0; j < ACROSS; ++j) {
    sums[i][j] = ${zero}();
  }
  FETCH(a, ROWS, ${a_along_k}, first_row, m, 0);
  FETCH(b, COLUMNS, ${b_along_k}, first_column, n, 0);
  int side = 0;
  for (idx next = DEPTH; next - DEPTH < k; next += DEPTH, side ^= 1) {
    PUT(a, ROWS, ${a_along_k}, side);
    PUT(b, COLUMNS, ${b_along_k}, side);
    BARRIER();
    FETCH(a, ROWS, ${a_along_k}, first_row, m, next);
    FETCH(b, COLUMNS, ${b_along_k}, first_column, n, next);
#if ${unrolls_steps}
    UNROLL
#endif
    for (int step = 0; step < DEPTH; ++step) {
      Pack left[DOWN / WIDTH], right[ACROSS / WIDTH];
      UNROLL for (int i = 0; i < DOWN / WIDTH; ++i) left[i] = a_strip[side][step][i * SIDE + y];
      UNROLL for (int j = 0; j < ACROSS / WIDTH; ++j) right[j] = b_strip[side][step][j * SIDE + x];
      UNROLL for (int i = 0; i < DOWN; ++i) UNROLL for (int j = 0; j < ACROSS; ++j) {
        sums[i][j] =
            multiply_add(left[i / WIDTH].at[i % WIDTH], right[j / WIDTH].at[j % WIDTH], sums[i][j]);
      }
    }
  }

  UNROLL for (int i = 0; i < DOWN; ++i) UNROLL for (int j = 0; j < ACROSS; ++j) {
    const idx row = first_row + OWN(i, y), column = first_column + OWN(j, x);
    if (row < m && column < n) c[(matrix * m + row) * n + column] = sums[i][j];
  }
}
