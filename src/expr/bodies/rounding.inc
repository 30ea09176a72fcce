// Rounding, signs and neighbours.

FOR(kBool | kInteger)
T op_floor(T x) { return x; }
FOR(kReal)
T op_floor(T x) { return floor(x); }

FOR(kBool | kInteger)
T op_ceil(T x) { return x; }
FOR(kReal)
T op_ceil(T x) { return ceil(x); }

FOR(kBool | kInteger)
T op_trunc(T x) { return x; }
FOR(kReal)
T op_trunc(T x) { return trunc(x); }

FOR(kInteger)
T op_round(T x) { return x; }
FOR(kReal)
T op_round(T x) { return rint(x); }
FOR(kComplex)
T op_round(T z) { return compose<T>(rint(z.re), rint(z.im)); }

FOR(kInteger)
T op_sign(T x) { return (T)(x > 0 ? 1 : x == 0 ? 0 : -1); }
FOR(kReal)
T op_sign(T x) { return x > 0 ? (T)1 : x < 0 ? (T)-1 : x == 0 ? (T)0 : x; }
FOR(kComplex)
T op_sign(T z) {
  if (z.re == 0 && z.im == 0) return zero<T>();
  const R scale = squared<R>(safe_scale<T>(z));
  const R magnitude = hypot(z.re * scale, z.im * scale);
  return compose<T>(z.re * scale / magnitude, z.im * scale / magnitude);
}

FOR(kReal)
T op_copysign(T a, T b) { return copysign(a, b); }

FOR(kReal)
Bool op_signbit(T x) { return copysign((T)1, x) < 0; }

FOR(kReal)
T op_nextafter(T a, T b) { return a == b ? b : nextafter(a, b); }

// For float16 values: a step that rounding to float16 turns into the step to the neighbour, also
// where the spacing halves.
FOR(kFloat32)
T op_nextafter_half(T a, T b) {
  if (a == b) return b;
  if (op_isnan<T>(a) | op_isnan<T>(b)) return a + b;
  if (op_isinf<T>(a)) return copysign((T)65504, a);
  const T step = (T)0.6f * ldexp((T)1, ilogb(fmax(fabs(a), (T)0x1p-14f)) - 10);
  return b > a ? a + step : a - step;
}

// A power beyond the bounds takes any number out of range.
FOR(kReal)
T op_ldexp(T x, T power) {
  return ldexp(x, (int)(power > -4096 ? op_minimum<T>(power, 4096) : -4096));
}

FOR(kReal)
T op_binary_exponent(T x) { return x != 0 && op_isfinite<T>(x) ? (T)(ilogb(x) + 1) : (T)0; }
