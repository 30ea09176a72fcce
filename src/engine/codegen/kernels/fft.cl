// One pass of Stockham's self-sorting Fourier transform along each row. fft_passes.hpp says how the
// passes make up a transform.
//
// A row is seen as a matrix of LENGTH by `columns` points, and the pass transforms each column. A
// group loads COLUMNS of them into a tile of local memory, transforms them there by the same
// algorithm with small radices, and stores them. All transforms are forward ones: a backward one
// conjugates on the way in and on the way out. Along an axis that is not the last, LANES rows are
// interleaved.

typedef ${real} R;
// A vector type, since Intel's compiler for CPUs garbles arrays of structs that cross a barrier.
typedef ${real}2 T;
#define LENGTH ${length}
#define COLUMNS ${columns}
#if ${is_interleaved}
#define LANES lanes
#define TAKE_LANE(index) UNRAVEL(lane, index, lanes)
#else
#define LANES 1
#define TAKE_LANE(index) const idx lane = 0
#endif

// The place of a point in the tile. The gaps avoid bank conflicts.
#define AT(column, point) ((column) * ${pitch} + (point) + (point) / ${bank_points})
// A loop in which the group shares out `count` items. `u` counts a work-item's own.
#define ROUNDS(count) (((count) + GROUP_SIZE - 1) / GROUP_SIZE)
#define SHARE_OUT(item, count) \
  for (u32 u = 0, item = (u32)LOCAL_ID; u < ROUNDS(count); ++u, item += GROUP_SIZE) \
    if ((u + 1) * GROUP_SIZE <= (count) || item < (count))
// Unrolled, a GPU has all of a work-item's accesses in flight at once. A CPU only compiles longer.
#if ${is_cpu}
#define OVERLAP _Pragma("unroll 1")
#else
#define OVERLAP UNROLL
#endif

FUNCTION T point_of(R re, R im) { T z; z.x = re; z.y = im; return z; }
FUNCTION T plus(T a, T b) { return point_of(a.x + b.x, a.y + b.y); }
FUNCTION T minus(T a, T b) { return point_of(a.x - b.x, a.y - b.y); }
FUNCTION T times(T a, T b) {
  return point_of(fma(a.x, b.x, -(a.y * b.y)), fma(a.x, b.y, a.y * b.x));
}
FUNCTION T plus_scaled(T a, T b, R scale) {
  return point_of(fma(b.x, scale, a.x), fma(b.y, scale, a.y));
}
FUNCTION T conjugate(T z) { return point_of(z.x, -z.y); }
// Clockwise turns: products with -i and with its square root.
FUNCTION T quarter_turn(T z) { return point_of(z.y, -z.x); }
FUNCTION T eighth_turn(T z) {
  const R root_of_half = ${root_of_half};
  return point_of((z.x + z.y) * root_of_half, (z.y - z.x) * root_of_half);
}

// A power of a root of unity, from a `RootTable`.
FUNCTION T root(GLOBAL T* roots, idx shift, idx power) {
  const idx fine_count = (idx)1 << shift;
  const T coarse = roots[fine_count + (power >> shift)];
  return plus(coarse, times(coarse, roots[power & (fine_count - 1)]));
}

// A real row of 2h points is transformed as h pairs. Given terms k and h - k of the spectrum of the
// pairs, and the k-th of the 2h roots of unity, this is twice term k of the row's. Given term k of
// the row's, conjugated, and term h - k likewise, it goes the other way, and gives a conjugate.
FUNCTION T untangle(T term, T mirrored, T turn) {
  const T other = conjugate(mirrored);
  return plus(plus(term, other), quarter_turn(times(turn, minus(term, other))));
}
FUNCTION T real_term(T term, T mirrored, T turn, bool is_real) {
  const T twice = untangle(term, mirrored, turn);
  return point_of(twice.x * (R)0.5f, is_real ? (R)0 : twice.y * (R)0.5f);
}

// `butterfly_N(v)` transforms N points in registers.
FUNCTION void butterfly_2(T* v) {
  const T first = v[0];
  v[0] = plus(first, v[1]);
  v[1] = minus(first, v[1]);
}
FUNCTION void butterfly_4(T* v) {
  const T a = plus(v[0], v[2]), b = minus(v[0], v[2]);
  const T c = plus(v[1], v[3]), d = quarter_turn(minus(v[1], v[3]));
  v[0] = plus(a, c);
  v[1] = plus(b, d);
  v[2] = minus(a, c);
  v[3] = minus(b, d);
}
FUNCTION void butterfly_8(T* v) {
  T even[4], odd[4];
  UNROLL for (int k = 0; k < 4; ++k) { even[k] = v[2 * k]; odd[k] = v[2 * k + 1]; }
  butterfly_4(even);
  butterfly_4(odd);
  odd[1] = eighth_turn(odd[1]);
  odd[2] = quarter_turn(odd[2]);
  odd[3] = quarter_turn(eighth_turn(odd[3]));
  UNROLL for (int k = 0; k < 4; ++k) {
    v[k] = plus(even[k], odd[k]);
    v[k + 4] = minus(even[k], odd[k]);
  }
}
#for ${other_radices}
FUNCTION void butterfly_${radix}(T* v) {
  const T turns[${radix}] = {${turns}};
#if ${is_odd}
  // Terms k and N - k share their products.
  T sums[${radix} / 2], differences[${radix} / 2];
  const T first = v[0];
  UNROLL for (int j = 0; j < ${radix} / 2; ++j) {
    sums[j] = plus(v[j + 1], v[${radix} - 1 - j]);
    differences[j] = quarter_turn(minus(v[${radix} - 1 - j], v[j + 1]));
    v[0] = plus(v[0], sums[j]);
  }
  UNROLL for (int k = 1; k <= ${radix} / 2; ++k) {
    T even = first, odd = point_of(0, 0);
    UNROLL for (int j = 0; j < ${radix} / 2; ++j) {
      even = plus_scaled(even, sums[j], turns[(j + 1) * k % ${radix}].x);
      odd = plus_scaled(odd, differences[j], turns[(j + 1) * k % ${radix}].y);
    }
    v[k] = plus(even, odd);
    v[${radix} - k] = minus(even, odd);
  }
#else
  T even[8], odd[8];
  UNROLL for (int k = 0; k < 8; ++k) { even[k] = v[2 * k]; odd[k] = v[2 * k + 1]; }
  butterfly_8(even);
  butterfly_8(odd);
  UNROLL for (int k = 0; k < 8; ++k) {
    const T turned = k == 0 ? odd[k] : k == 4 ? quarter_turn(odd[k]) : times(odd[k], turns[k]);
    v[k] = plus(even[k], turned);
    v[k + 8] = minus(even[k], turned);
  }
#endif
}
#endfor

// Point `p` of the `count` that a row stands for, as `Reading` describes. The row's elements are
// `step` apart, from element `lane` of `start`.
FUNCTION T read_point(GLOBAL R* start, idx lane, idx step, idx p, idx count, GLOBAL T* roots,
                      idx shift) {
  GLOBAL R* const reals = start + lane;
  GLOBAL T* const points = (GLOBAL T*)start + lane;
#if ${reads_reals}
  return point_of(reals[p * step], 0);
#elif ${reads_pairs}
  return point_of(reals[2 * p * step], reals[(2 * p + 1) * step]);
#elif ${reads_whole_spectrum}
  const T term = points[(2 * p < count ? p : count - p) * step];
  return point_of(term.x, p == 0 ? (R)0 : 2 * p < count ? term.y : -term.y);
#elif ${reads_spectrum_of_pairs}
  T term = points[p * step], mirrored = points[(count - p) * step];
  if (p == 0) term.y = mirrored.y = 0;
  return conjugate(untangle(conjugate(term), conjugate(mirrored), root(roots, shift, p)));
#elif ${reads_spectrum_of_reals}
  const bool is_real = p == 0 || p == count - 1;
  return real_term(points[is_real ? 0 : p * step], points[is_real ? 0 : (count - 1 - p) * step],
                   root(roots, shift, p), is_real);
#else
  return points[p * step];
#endif
}

// Likewise, as `Writing` describes.
FUNCTION void write_point(GLOBAL R* start, idx lane, idx step, idx p, T z) {
#if ${writes_reals}
  start[lane + p * step] = z.x;
#elif ${writes_pairs}
  start[lane + 2 * p * step] = z.x;
  start[lane + (2 * p + 1) * step] = z.y;
#else
#if ${writes_half_spectrum}
  if (p == 0) z.y = 0;
#endif
  ((GLOBAL T*)start)[lane + p * step] = z;
#endif
}

// The pitches count real numbers. Of each row, `taken` points are read and the rest are zero, and
// `kept` are written. `done` is the product of the lengths of the passes before.
KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL R* from, GLOBAL R* to, GLOBAL T* twiddles, GLOBAL T* roots, GLOBAL T* weights_in,
    GLOBAL T* weights_out, ${real} sign_in, ${real} sign_out, ${real} scale, idx shift,
    idx from_pitch, idx to_pitch, idx taken, idx kept, idx all_columns, DIVISOR(lanes),
    DIVISOR(columns), DIVISOR(done), ${first_group}) {
  LOCAL T tile[COLUMNS * ${pitch}];
  const idx first_column = (idx)GROUP_ID * COLUMNS;

  // Neighbouring work-items take neighbours in memory. Spare columns repeat the last one.
  OVERLAP SHARE_OUT(item, COLUMNS * LENGTH) {
#if ${reads_across}
    const u32 c = item % COLUMNS, i = item / COLUMNS;
    idx row = min(first_column + (idx)c, all_columns - 1);
    TAKE_LANE(row);
    UNRAVEL(column, row, columns);
    const idx p = column + (idx)i * columns;
#else
    const u32 c = item / LENGTH, i = item % LENGTH;
    const idx row = min(first_column + (idx)c, all_columns - 1), lane = 0, p = i;
#endif
#if ${weighs_input}
    const idx within = min(p, taken - 1);
    T z = read_point(from + row * from_pitch, lane, LANES, within, taken, roots, shift);
    z = times(point_of(z.x, z.y * sign_in), weights_in[within]);
    if (p >= taken) z = point_of(0, 0);
#else
    T z = read_point(from + row * from_pitch, lane, LANES, p, taken, roots, shift);
    z.y *= sign_in;
#endif
#if !${is_first}
    z = times(z, root(roots, shift, (column - DIVIDE(column, done) * done) * (idx)i));
#endif
    tile[AT(c, i)] = z;
  }
  BARRIER();

#for ${stages}
  {
    const u32 span = LENGTH / ${radix};
    T v[ROUNDS(COLUMNS * LENGTH / ${radix})][${radix}];
    UNROLL SHARE_OUT(item, COLUMNS * LENGTH / ${radix}) {
      const u32 c = item / span, j = item % span;
      UNROLL for (u32 r = 0; r < ${radix}; ++r) v[u][r] = tile[AT(c, j + r * span)];
#if ${has_twiddles}
      UNROLL for (u32 r = 1; r < ${radix}; ++r) {
        v[u][r] = times(v[u][r], twiddles[r * ${before} - 1 + j % ${before}]);
      }
#endif
      butterfly_${radix}(v[u]);
    }
    BARRIER();
    UNROLL SHARE_OUT(item, COLUMNS * LENGTH / ${radix}) {
      const u32 c = item / span, j = item % span;
      const u32 start = j / ${before} * ${before} * ${radix} + j % ${before};
      UNROLL for (u32 r = 0; r < ${radix}; ++r) tile[AT(c, start + r * ${before})] = v[u][r];
    }
    BARRIER();
  }
#endfor

#if ${writes_spectrum_of_reals}
  OVERLAP SHARE_OUT(item, COLUMNS * (LENGTH + 1)) {
    const u32 c = item / (LENGTH + 1), p = item % (LENGTH + 1);
    const bool is_real = p == 0 || p == LENGTH;
    const T z = real_term(tile[AT(c, is_real ? 0 : p)], tile[AT(c, is_real ? 0 : LENGTH - p)],
                          root(roots, shift, p), is_real);
    const idx row = first_column + (idx)c;
    if (row < all_columns) {
      write_point(to + row * to_pitch, 0, 1, p, point_of(z.x * scale, z.y * scale));
    }
  }
#else
  OVERLAP SHARE_OUT(item, COLUMNS * LENGTH) {
#if ${writes_across}
    const u32 c = item % COLUMNS, i = item / COLUMNS;
#else
    const u32 c = item / LENGTH, i = item % LENGTH;
#endif
    idx row = first_column + (idx)c;
    const bool is_spare = row >= all_columns;
    TAKE_LANE(row);
#if ${reads_across}
    UNRAVEL(block, row, columns);
    UNRAVEL(offset, block, done);
    const idx p = (block * LENGTH + (idx)i) * done + offset;
#else
    const idx p = i;
#endif
    T z = tile[AT(c, i)];
#if ${weighs_output}
    z = times(conjugate(z), weights_out[min(p, kept - 1)]);
#endif
    z = point_of(z.x * scale, z.y * (scale * sign_out));
    if (!is_spare && p < kept) write_point(to + row * to_pitch, lane, LANES, p, z);
  }
#endif
}
