// The parts of the reductions in expr/reducers.def.

// A state that is just a value.

FOR(kAny)
T lift_value(T x, i64 position) { return x; }

// For the reductions that leave NaN out. `op_fmin` and `op_fmax` prefer anything to it.
FOR(kReal)
T lift_number(T x, i64 position) { return x != x ? (T)0 : x; }
FOR(kReal)
T start_number() { return (T)NAN; }

FOR(kAny)
T finish_value(T state, R divisor) { return state; }

FOR(kReal)
T finish_mean(T total, R divisor) { return total / divisor; }
FOR(kComplex)
T finish_mean(T total, R divisor) { return compose<T>(total.re / divisor, total.im / divisor); }

// A product, as `value` times a power of `product_radix`. Elements are multiplied in any grouping,
// and a group's product may lie far outside the type's range though the whole does not. Each state
// is kept within `product_bound` and its reciprocal, so that two multiply safely. Scaling is exact.

RECORD Scaled {
  T value;
  R exponent;
};

FOR(kFloat32)
T product_bound() { return 0x1p60f; }
FOR(kFloat64)
T product_bound() { return 0x1p500; }
FOR(kFloat32)
T product_radix() { return 0x1p90f; }
FOR(kFloat64)
T product_radix() { return 0x1p750; }

FOR(kReal)
R largest_part(T x) { return fabs(x); }
FOR(kComplex)
R largest_part(T z) { return op_maximum<R>(fabs(z.re), fabs(z.im)); }

// `x` times the radix if `exponent` is above `margin`, and over it if that is below `-margin`.
FOR(kReal)
T shifted(T x, R exponent, R margin) {
  const T radix = product_radix<T>();
  return x * (exponent > margin ? radix : exponent < -margin ? (T)1 / radix : (T)1);
}
FOR(kComplex)
T shifted(T z, R exponent, R margin) {
  return compose<T>(shifted<R>(z.re, exponent, margin), shifted<R>(z.im, exponent, margin));
}

FOR(kInexact)
Scaled<T> rescaled(T value, R exponent) {
  const R size = largest_part<T>(value);
  const R step = size > product_bound<R>() ? (R)1 : size < (R)1 / product_bound<R>() ? (R)-1 : (R)0;
  Scaled<T> state;
  state.value = shifted<T>(value, -step, (R)0);
  state.exponent = exponent + step;
  return state;
}

FOR(kInteger64)
T lift_product(T x, i64 position) { return x; }
FOR(kInexact)
Scaled<T> lift_product(T x, i64 position) { return rescaled<T>(x, (R)0); }

FOR(kInteger64)
T start_product() { return one<T>(); }
FOR(kInexact)
Scaled<T> start_product() { return lift_product<T>(one<T>(), 0); }

FOR(kInteger64)
T merge_product(T a, T b) { return op_multiply<T>(a, b); }
FOR(kInexact)
Scaled<T> merge_product(Scaled<T> a, Scaled<T> b) {
  return rescaled<T>(op_multiply<T>(a.value, b.value), a.exponent + b.exponent);
}

FOR(kInteger64)
T finish_product(T state, R divisor) { return state; }
// Three steps take any value out of range.
FOR(kInexact)
T finish_product(Scaled<T> state, R divisor) {
  const T once = shifted<T>(state.value, state.exponent, (R)0);
  return shifted<T>(shifted<T>(once, state.exponent, (R)1), state.exponent, (R)2);
}

// The best value so far and its position. NaN beats every number, and of equals the first wins.

RECORD Ranked {
  T value;
  i64 position;
};

FOR(kAny)
Ranked<T> lift_ranked(T x, i64 position) {
  Ranked<T> state;
  state.value = x;
  state.position = position;
  return state;
}

FOR(kAny)
Ranked<T> start_argmin() { return lift_ranked<T>(highest<T>(), 0x7fffffffffffffff); }

FOR(kAny)
Ranked<T> start_argmax() { return lift_ranked<T>(lowest<T>(), 0x7fffffffffffffff); }

FOR(kAny)
Ranked<T> better(Ranked<T> a, Ranked<T> b, Bool b_is_beyond) {
  const Bool a_is_nan = op_isnan<T>(a.value);
  const Bool b_is_nan = op_isnan<T>(b.value);
  const Bool tie = op_equal<T>(a.value, b.value) | (a_is_nan & b_is_nan);
  const Bool b_wins = b_is_beyond | (b_is_nan > a_is_nan) | (tie & (b.position < a.position));
  return lift_ranked<T>(b_wins ? b.value : a.value, b_wins ? b.position : a.position);
}

FOR(kAny)
Ranked<T> merge_argmin(Ranked<T> a, Ranked<T> b) {
  return better<T>(a, b, op_less<T>(b.value, a.value));
}

FOR(kAny)
Ranked<T> merge_argmax(Ranked<T> a, Ranked<T> b) {
  return better<T>(a, b, op_less<T>(a.value, b.value));
}

FOR(kAny)
i64 finish_ranked(Ranked<T> state, R divisor) { return state.position; }

// A count, a mean and the sum of squared deviations from it, merged by Chan's formula: one pass
// over the data, and no cancellation when the mean is large.

RECORD Moments {
  T count;
  T mean;
  T squares;
};

FOR(kReal)
Moments<T> moments(T count, T mean, T squares) {
  Moments<T> state;
  state.count = count;
  state.mean = mean;
  state.squares = squares;
  return state;
}

FOR(kReal)
Moments<T> start_moments() { return moments<T>((T)0, (T)0, (T)0); }

// An infinite x deviates from itself by NaN.
FOR(kReal)
Moments<T> lift_moments(T x, i64 position) { return moments<T>((T)1, x, x - x); }

FOR(kReal)
Moments<T> merge_moments(Moments<T> a, Moments<T> b) {
  const T count = a.count + b.count;
  const T share = b.count / (count > 0 ? count : (T)1);
  const T gap = b.mean - a.mean;
  return moments<T>(count, a.mean + gap * share,
                    a.squares + b.squares + gap * (a.count * share) * gap);
}

FOR(kReal)
T finish_var(Moments<T> state, R divisor) { return state.squares / divisor; }

FOR(kReal)
T finish_stddev(Moments<T> state, R divisor) { return sqrt(state.squares / divisor); }
