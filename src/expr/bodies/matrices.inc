// Solvers and decompositions of one small matrix, in the language that all.inc describes. That file
// leaves this one out, since only the small solvers use it.
//
// A team of work-items shares the columns of a tableau in local memory; on the host it is one
// thread. No sum is split among them, so a result does not depend on the size of the team. Every
// team of a work-group must reach the same barriers, so none returns early.

// The matrix is `rows` by `columns`, in column-major order. `extra` more columns follow it. Where
// a routine has eigenvectors or right singular vectors they lie below it, up to `height`. The
// decompositions also use the next two rows: see `value_of` and `note_of`.
RECORD Tableau {
  LOCAL_POINTER T* at;
  int rows, columns, extra, height, pitch;
  int lane, team;
  // Whether all teams of the work-group iterate equally often, which they agree on in `vote`.
  int in_step;
  LOCAL_POINTER int* vote;
};

FOR(kInexact)
LOCAL_POINTER T* column_of(Tableau<T> t, int j) { return t.at + j * t.pitch; }
FOR(kInexact)
LOCAL_POINTER T* value_of(Tableau<T> t, int j) { return column_of<T>(t, j) + t.height; }
FOR(kInexact)
LOCAL_POINTER T* note_of(Tableau<T> t, int j) { return value_of<T>(t, j) + 1; }

FOR(kInexact)
void meet(Tableau<T> t) {
  if (t.team > 1) BARRIER();
}

// Whether any work-item that shares this one's barriers says so.
FOR(kInexact)
Bool any_says(Tableau<T> t, Bool mine) {
  if (!t.in_step) return mine;
  BARRIER();
  *t.vote = 0;
  BARRIER();
  if (mine) *t.vote = 1;
  BARRIER();
  return *t.vote != 0;
}

FOR(kFloat32)
T epsilon() { return 0x1p-23f; }
FOR(kFloat64)
T epsilon() { return 0x1p-52; }

// Brings numbers whose squares overflow or vanish back to where they do not.
FOR(kFloat32)
T rescuer() { return 0x1p100f; }
FOR(kFloat64)
T rescuer() { return 0x1p600; }

FOR(kReal)
T from_real(T x) { return x; }
FOR(kComplex)
T from_real(R x) { return compose<T>(x, (R)0); }

FOR(kReal)
T times_real(T x, T factor) { return x * factor; }
FOR(kComplex)
T times_real(T z, R factor) { return compose<T>(z.re * factor, z.im * factor); }

FOR(kReal)
T over_real(T x, T divisor) { return x / divisor; }
FOR(kComplex)
T over_real(T z, R divisor) { return compose<T>(z.re / divisor, z.im / divisor); }

// The cheap magnitude by which LAPACK chooses pivots.
FOR(kReal)
T taxicab(T x) { return fabs(x); }
FOR(kComplex)
R taxicab(T z) { return fabs(z.re) + fabs(z.im); }

FOR(kReal)
T abs_squared(T x) { return x * x; }
FOR(kComplex)
R abs_squared(T z) { return z.re * z.re + z.im * z.im; }

// `y -= factor * x`, from `begin` up to `end`.
FOR(kInexact)
void subtract_multiple(LOCAL_POINTER T* __restrict y, LOCAL_POINTER const T* __restrict x, T factor,
                       int begin, int end) {
  for (int i = begin; i < end; ++i) y[i] = op_subtract<T>(y[i], op_multiply<T>(x[i], factor));
}

// The sum of `conj(x) * y`.
FOR(kInexact)
T inner_product(LOCAL_POINTER const T* x, LOCAL_POINTER const T* y, int begin, int end) {
  // Two sums hide half of the latency of adding.
  T even = zero<T>(), odd = zero<T>();
  int i = begin;
  for (; i + 1 < end; i += 2) {
    even = op_add<T>(even, op_multiply<T>(op_conj<T>(x[i]), y[i]));
    odd = op_add<T>(odd, op_multiply<T>(op_conj<T>(x[i + 1]), y[i + 1]));
  }
  if (i < end) even = op_add<T>(even, op_multiply<T>(op_conj<T>(x[i]), y[i]));
  return op_add<T>(even, odd);
}

FOR(kInexact)
R euclidean_length(LOCAL_POINTER const T* x, int begin, int end) {
  R sum = op_real<T>(inner_product<T>(x, x, begin, end));
  if (sum < huge<R>() && sum > lever<R>() / huge<R>()) return sqrt(sum);
  const R factor = sum < 1 ? rescuer<R>() : 1 / rescuer<R>();
  sum = 0;
  for (int i = begin; i < end; ++i) sum += abs_squared<T>(times_real<T>(x[i], factor));
  return sqrt(sum) / factor;
}

// Sets `count` columns, from the element at `first`, to the identity's first `rows` rows.
FOR(kInexact)
void set_identity(Tableau<T> t, LOCAL_POINTER T* first, int rows, int count) {
  for (int j = t.lane; j < count; j += t.team) {
    for (int i = 0; i < rows; ++i) first[j * t.pitch + i] = i == j ? one<T>() : zero<T>();
  }
  meet<T>(t);
}

// Gaussian elimination with partial pivoting, which the extra columns follow. Gives the sign of the
// permutation, or zero if a pivot is zero.
FOR(kInexact)
int eliminate(Tableau<T> t) {
  int sign = 1;
  for (int k = 0; k < t.rows; ++k) {
    LOCAL_POINTER T* const lower = column_of<T>(t, k);
    const T top = lower[k];
    R most = taxicab<T>(top);
    int best = k;
    for (int i = k + 1; i < t.rows; ++i) {
      const R size = taxicab<T>(lower[i]);
      best = size > most ? i : best;
      most = size > most ? size : most;
    }
    const T pivot = lower[best];
    const T divisor = most == 0 ? one<T>() : pivot;
    sign *= (most != 0) * (1 - 2 * (best != k));
    meet<T>(t);
    if (t.lane == 0) {
      lower[best] = top;
      lower[k] = pivot;
    }
    meet<T>(t);
    for (int i = k + 1 + t.lane; i < t.rows; i += t.team) {
      lower[i] = op_divide<T>(lower[i], divisor);
    }
    meet<T>(t);
    for (int j = k + 1 + t.lane; j < t.columns + t.extra; j += t.team) {
      LOCAL_POINTER T* const column = column_of<T>(t, j);
      const T upper = column[best];
      column[best] = column[k];
      column[k] = upper;
      subtract_multiple<T>(column, lower, upper, k + 1, t.rows);
    }
    meet<T>(t);
  }
  return sign;
}

// Each routine gives whether it succeeded. engine/small_solve.hpp says what they leave where.

FOR(kInexact)
Bool small_solve(Tableau<T> t) {
  const int sign = eliminate<T>(t);
  for (int k = t.rows - 1; k >= 0; --k) {
    LOCAL_POINTER const T* const upper = column_of<T>(t, k);
    for (int j = t.lane; j < t.extra; j += t.team) {
      LOCAL_POINTER T* const x = column_of<T>(t, t.columns + j);
      x[k] = op_divide<T>(x[k], upper[k]);
      subtract_multiple<T>(x, upper, x[k], 0, k);
    }
  }
  return sign != 0;
}

FOR(kInexact)
Bool small_invert(Tableau<T> t) {
  set_identity<T>(t, column_of<T>(t, t.columns), t.rows, t.extra);
  return small_solve<T>(t);
}

// The number `mantissa * 2 ** exponent`, which neither overflows nor vanishes.
RECORD Normalised {
  T mantissa;
  int exponent;
};

FOR(kReal)
T times_power_of_two(T x, int exponent) { return exponent == 0 ? x : ldexp(x, exponent); }
FOR(kComplex)
T times_power_of_two(T z, int exponent) {
  return compose<T>(times_power_of_two<R>(z.re, exponent), times_power_of_two<R>(z.im, exponent));
}

// The same number, with a mantissa that is safe to multiply by another such.
FOR(kInexact)
Normalised<T> normalised(T mantissa, int exponent) {
  const R size = taxicab<T>(mantissa);
  const Bool is_extreme =
      size > lever<R>() ? size < highest<R>() : size > 0 && size < 1 / lever<R>();
  const int shift = is_extreme ? ilogb(size) : 0;
  const Normalised<T> x = {times_power_of_two<T>(mantissa, -shift), exponent + shift};
  return x;
}

// Of the matrix, or if it is a single column, of a triangular one with that diagonal.
FOR(kInexact)
Normalised<T> determinant(Tableau<T> t) {
  const Bool is_square = t.columns > 1;
  const int sign = is_square ? eliminate<T>(t) : 1;
  Normalised<T> product = {from_real<T>((R)(sign < 0 ? -1 : 1)), 0};
  for (int k = 0; k < t.rows && t.lane == 0; ++k) {
    const Normalised<T> pivot =
        normalised<T>(t.at[is_square ? k * t.pitch + k : k], product.exponent);
    product = normalised<T>(op_multiply<T>(product.mantissa, pivot.mantissa), pivot.exponent);
  }
  // Adding zero makes -0.0 positive.
  product.mantissa = op_add<T>(product.mantissa, zero<T>());
  return product;
}

FOR(kInexact)
Bool small_det(Tableau<T> t) {
  const Normalised<T> x = determinant<T>(t);
  if (t.lane == 0) t.at[0] = times_power_of_two<T>(x.mantissa, x.exponent);
  return 1;
}

FOR(kInexact)
Bool small_slogdet(Tableau<T> t) {
  const Normalised<T> x = determinant<T>(t);
  const R size = op_abs<T>(x.mantissa);
  if (t.lane == 0) {
    t.at[0] = op_sign<T>(x.mantissa);
    *value_of<T>(t, 0) = from_real<T>(log(size) + (R)x.exponent * log((R)2));
  }
  return 1;
}

FOR(kInexact)
Bool small_cholesky(Tableau<T> t) {
  Bool is_definite = 1;
  for (int k = 0; k < t.rows; ++k) {
    LOCAL_POINTER T* const lower = column_of<T>(t, k);
    const R square = op_real<T>(lower[k]);
    if (square <= 0) is_definite = 0;
    const R root = sqrt(square);
    meet<T>(t);
    for (int i = t.lane; i <= k; i += t.team) lower[i] = from_real<T>(i == k ? root : 0);
    for (int i = k + 1 + t.lane; i < t.rows; i += t.team) lower[i] = over_real<T>(lower[i], root);
    meet<T>(t);
    for (int j = k + 1 + t.lane; j < t.rows; j += t.team) {
      subtract_multiple<T>(column_of<T>(t, j), lower, op_conj<T>(lower[j]), j, t.rows);
    }
    meet<T>(t);
  }
  return is_definite;
}

// The cross product of the one column and the extra one, in place of the first.
FOR(kInexact)
Bool small_cross(Tableau<T> t) {
  if (t.lane != 0) return 1;
  const T a[3] = {t.at[0], t.at[1], t.at[2]};
  LOCAL_POINTER const T* const b = column_of<T>(t, 1);
  for (int i = 0; i < 3; ++i) {
    const int next = (i + 1) % 3, last = (i + 2) % 3;
    t.at[i] = op_subtract<T>(op_multiply<T>(a[next], b[last]), op_multiply<T>(a[last], b[next]));
  }
  return 1;
}

// Applies `I - scale v v'` to the columns from `begin` up to `end`. The vector is a one in row `k`,
// and then the rest of column `k`.
FOR(kInexact)
void reflect(Tableau<T> t, int k, T scale, int begin, int end) {
  LOCAL_POINTER const T* const v = column_of<T>(t, k);
  if (taxicab<T>(scale) == 0) return;
  for (int j = begin + t.lane; j < end; j += t.team) {
    LOCAL_POINTER T* const x = column_of<T>(t, j);
    const T along = op_multiply<T>(scale, op_add<T>(x[k], inner_product<T>(v, x, k + 1, t.rows)));
    x[k] = op_subtract<T>(x[k], along);
    subtract_multiple<T>(x, v, along, k + 1, t.rows);
  }
}

// Householder's reflections, with LAPACK's choice of signs.
FOR(kInexact)
Bool small_qr(Tableau<T> t) {
  const int steps = t.rows < t.columns ? t.rows : t.columns;
  for (int k = 0; k < steps; ++k) {
    LOCAL_POINTER T* const v = column_of<T>(t, k);
    const T head = v[k];
    Bool reflects = op_imag<T>(head) != 0;
    for (int i = k + 1; i < t.rows && !reflects; ++i) reflects = taxicab<T>(v[i]) != 0;
    const R image = -copysign(euclidean_length<T>(v, k, t.rows), op_real<T>(head));
    const T gap = op_subtract<T>(head, from_real<T>(image));
    const T scale = reflects ? over_real<T>(gap, -image) : zero<T>();
    meet<T>(t);
    if (t.lane == 0) *note_of<T>(t, k) = scale;
    if (reflects) {
      if (t.lane == 0) v[k] = from_real<T>(image);
      for (int i = k + 1 + t.lane; i < t.rows; i += t.team) v[i] = op_divide<T>(v[i], gap);
    }
    meet<T>(t);
    reflect<T>(t, k, op_conj<T>(scale), k + 1, t.columns);
    meet<T>(t);
  }
  set_identity<T>(t, column_of<T>(t, t.columns), t.rows, t.extra);
  for (int k = steps - 1; k >= 0; --k) {
    reflect<T>(t, k, *note_of<T>(t, k), t.columns + k, t.columns + t.extra);
    meet<T>(t);
  }
  for (int j = t.lane; j < steps; j += t.team) {
    for (int i = j + 1; i < t.rows; ++i) column_of<T>(t, j)[i] = zero<T>();
  }
  meet<T>(t);
  return 1;
}

// Divides the matrix by a power of two near its largest element, so that squares are safe, and
// gives that power. Gives zero, and clears the matrix, if an element is not finite.
FOR(kInexact)
R normalize_matrix(Tableau<T> t) {
  R most = 1 / huge<R>();
  Bool is_finite = 1;
  for (int j = 0; j < t.columns; ++j) {
    for (int i = 0; i < t.rows; ++i) {
      const T x = column_of<T>(t, j)[i];
      is_finite &= op_isfinite<T>(x);
      most = taxicab<T>(x) > most ? taxicab<T>(x) : most;
    }
  }
  const R power = ldexp((R)1, ilogb(most < huge<R>() ? most : huge<R>()));
  meet<T>(t);
  for (int j = t.lane; j < t.columns; j += t.team) {
    LOCAL_POINTER T* const x = column_of<T>(t, j);
    for (int i = 0; i < t.rows; ++i) x[i] = is_finite ? times_real<T>(x[i], 1 / power) : zero<T>();
  }
  set_identity<T>(t, t.at + t.rows, t.height - t.rows, t.columns);
  return is_finite ? power : 0;
}

// A plane rotation by its sine and by one less its cosine, which keeps small angles accurate.
// `shift` is what it moves from the first diagonal element to the second.
RECORD Rotation {
  T sine;
  R versine, shift;
};

// The one that makes a Hermitian matrix of side two diagonal. Its sine is zero if `off` is within
// `slack` rounding errors of nothing.
FOR(kInexact)
Rotation<T> jacobi_rotation(R first, R second, T off, int slack) {
  const R noise = epsilon<R>() * epsilon<R>();
  const R square = abs_squared<T>(off);
  Rotation<T> rotation = {zero<T>(), 0, 0};
  if (square <= noise * ((R)slack * fabs(first * second) + noise * epsilon<R>())) return rotation;
  const R middle = (second - first) / 2;
  const R radius = sqrt(middle * middle + square);
  const R reach = fabs(middle) + radius;
  const R hypotenuse = sqrt(2 * radius * reach);
  rotation.sine = over_real<T>(off, copysign(hypotenuse, middle));
  rotation.versine = square / (hypotenuse * (hypotenuse + reach));
  rotation.shift = square / copysign(reach, middle);
  return rotation;
}

// Rotates the pairs of elements from `begin` up to `end`, `step` apart.
FOR(kInexact)
void rotate_pair(LOCAL_POINTER T* __restrict p, LOCAL_POINTER T* __restrict q, int begin, int end,
                 int step, T sine, R versine) {
  for (int i = begin; i < end; i += step) {
    const T x = p[i], y = q[i];
    p[i] = op_subtract<T>(
        x, op_add<T>(op_multiply<T>(op_conj<T>(sine), y), times_real<T>(x, versine)));
    q[i] = op_add<T>(y, op_subtract<T>(op_multiply<T>(sine, x), times_real<T>(y, versine)));
  }
}

// The columns meet in a round-robin tournament of `rounds` rounds, which is odd, so that the pairs
// of a round can be rotated at once. With an odd number of columns, match 0 is a bye.
FOR(kInexact)
int home_column(int rounds, int turn, int match) {
  return turn + match - (turn + match >= rounds ? rounds : 0);
}
FOR(kInexact)
int away_column(int rounds, int turn, int match) {
  return match == 0 ? rounds : turn - match + (turn < match ? rounds : 0);
}

// Sorts the columns, with their values, so that `order` times the values ascends.
FOR(kInexact)
void sort_columns(Tableau<T> t, R order) {
  for (int k = 0; k + 1 < t.columns; ++k) {
    int best = k;
    for (int j = k + 1; j < t.columns; ++j) {
      if (order * op_real<T>(*value_of<T>(t, j)) < order * op_real<T>(*value_of<T>(t, best))) {
        best = j;
      }
    }
    meet<T>(t);
    for (int i = t.lane; i <= t.height; i += t.team) {
      const T kept = column_of<T>(t, k)[i];
      column_of<T>(t, k)[i] = column_of<T>(t, best)[i];
      column_of<T>(t, best)[i] = kept;
    }
    meet<T>(t);
  }
}

// Finds the rotations of a round, and gives whether this work-item found any. Each has its sine in
// the note of its home column, and its versine in the other's. With `both_sides` they are Jacobi's,
// and the values are the diagonal. Otherwise they are Hestenes's, which make columns orthogonal.
FOR(kInexact)
Bool find_rotations(Tableau<T> t, int rounds, int turn, Bool both_sides) {
  Bool has_found = 0;
  for (int match = t.columns % 2 + t.lane; 2 * match < rounds; match += t.team) {
    const int p = home_column<T>(rounds, turn, match), q = away_column<T>(rounds, turn, match);
    LOCAL_POINTER const T* const x = column_of<T>(t, p);
    LOCAL_POINTER const T* const y = column_of<T>(t, q);
    R first = both_sides ? op_real<T>(*value_of<T>(t, p)) : 0;
    R second = both_sides ? op_real<T>(*value_of<T>(t, q)) : 0;
    T off = both_sides ? y[p] : zero<T>();
    for (int i = 0; i < (both_sides ? 0 : t.rows); ++i) {
      first += abs_squared<T>(x[i]);
      second += abs_squared<T>(y[i]);
      off = op_add<T>(off, op_multiply<T>(op_conj<T>(x[i]), y[i]));
    }
    const Rotation<T> rotation = jacobi_rotation<T>(first, second, off, both_sides ? 1 : t.rows);
    has_found |= taxicab<T>(rotation.sine) != 0;
    *note_of<T>(t, p) = rotation.sine;
    *note_of<T>(t, q) = from_real<T>(rotation.versine);
    *value_of<T>(t, p) = from_real<T>(first - rotation.shift);
    *value_of<T>(t, q) = from_real<T>(second + rotation.shift);
  }
  meet<T>(t);
  return has_found;
}

// Applies them to the columns, or else to the rows. `1 << sharing` work-items share each.
FOR(kInexact)
void apply_rotations(Tableau<T> t, int rounds, int turn, int sharing, Bool to_rows) {
  const int parts = 1 << sharing, part = t.lane & (parts - 1);
  for (int match = t.columns % 2 + (t.lane >> sharing); 2 * match < rounds;
       match += t.team >> sharing) {
    const int p = home_column<T>(rounds, turn, match), q = away_column<T>(rounds, turn, match);
    const T sine = *note_of<T>(t, p);
    const R versine = op_real<T>(*note_of<T>(t, q));
    if (taxicab<T>(sine) == 0) continue;
    if (!to_rows) {
      rotate_pair<T>(column_of<T>(t, p), column_of<T>(t, q), part, t.height, parts, sine, versine);
      continue;
    }
    rotate_pair<T>(t.at + p, t.at + q, part * t.pitch, t.columns * t.pitch, parts * t.pitch,
                   op_conj<T>(sine), versine);
    if ((p & (parts - 1)) == part) column_of<T>(t, p)[q] = zero<T>();
    if ((q & (parts - 1)) == part) column_of<T>(t, q)[p] = zero<T>();
  }
  meet<T>(t);
}

// Repeats the tournament until nothing is rotated, which takes about ten sweeps. Gives whether it
// came to that.
FOR(kInexact)
Bool sweep_until_settled(Tableau<T> t, Bool both_sides) {
  const int rounds = (t.columns - 1) | 1;
  int sharing = 0;
  while (t.team >> (sharing + 1) >= (rounds + 1) / 2 && t.team > 1) ++sharing;
  Bool is_moving = 1;
  for (int sweep = 0; sweep < 100 && is_moving; ++sweep) {
    Bool has_rotated = 0;
    for (int turn = 0; turn < rounds; ++turn) {
      has_rotated |= find_rotations<T>(t, rounds, turn, both_sides);
      apply_rotations<T>(t, rounds, turn, sharing, 0);
      if (both_sides) apply_rotations<T>(t, rounds, turn, sharing, 1);
    }
    is_moving = any_says<T>(t, has_rotated);
  }
  return !is_moving;
}

FOR(kInexact)
Bool small_eigh(Tableau<T> t) {
  for (int j = t.lane; j < t.columns; j += t.team) {
    LOCAL_POINTER T* const x = column_of<T>(t, j);
    for (int i = 0; i < j; ++i) x[i] = op_conj<T>(column_of<T>(t, i)[j]);
  }
  meet<T>(t);
  const R power = normalize_matrix<T>(t);
  for (int j = t.lane; j < t.columns; j += t.team) {
    *value_of<T>(t, j) = from_real<T>(op_real<T>(column_of<T>(t, j)[j]));
  }
  meet<T>(t);
  const Bool has_settled = sweep_until_settled<T>(t, 1);
  sort_columns<T>(t, 1);
  for (int j = t.lane; j < t.columns; j += t.team) {
    *value_of<T>(t, j) = times_real<T>(*value_of<T>(t, j), power);
  }
  return has_settled && power != 0;
}

// The left vectors come from a QR decomposition of the orthogonal columns, which also completes
// them where those are zero or too few.
FOR(kInexact)
Bool small_svd(Tableau<T> t) {
  const R power = normalize_matrix<T>(t);
  const Bool has_settled = sweep_until_settled<T>(t, 0);
  for (int j = t.lane; j < t.columns; j += t.team) {
    *value_of<T>(t, j) = from_real<T>(euclidean_length<T>(column_of<T>(t, j), 0, t.rows) * power);
  }
  meet<T>(t);
  sort_columns<T>(t, -1);
  if (t.extra != 0) {
    small_qr<T>(t);
    for (int j = t.lane; j < t.columns; j += t.team) {
      LOCAL_POINTER T* const x = column_of<T>(t, j);
      const R sign = copysign((R)1, op_real<T>(x[j]));
      for (int i = t.rows; i < t.height; ++i) x[i] = times_real<T>(op_conj<T>(x[i]), sign);
    }
  }
  return has_settled && power != 0;
}
