// The error function, its inverses, and the normal distribution.

FOR(kReal)
T op_erf(T x) { return erf(x); }
FOR(kReal)
T op_erfc(T x) { return erfc(x); }

// exp(scale x^2), for a scale that is a power of two. The exponential would magnify the square's
// rounding error, so that is found exactly (Dekker's product) and put back.
FOR(kReal)
T exp_of_square(T unbounded, T scale) {
  const T x = SELECT(fabs(unbounded) > 64, 64, unbounded);
  const T spread = x * veltkamp_factor<T>();
  const T high = spread - (spread - x);
  const T low = x - high;
  const T square = x * x;
  const T error = high * high - square + 2 * high * low + low * low;
  return exp(scale * square) * (1 + scale * error);
}

FOR(kReal)
T erfcx_of_positive(T x) { return 1 / (1 + x * erfcx_fit<T>(3 / (x + 3))); }

FOR(kReal)
T op_erfcx(T x) {
  const T mirrored = erfcx_of_positive<T>(fabs(x));
  return BRANCH(x < 0, 2 * exp_of_square<T>(x, 1) - mirrored, mirrored);
}

// Not erfc(-x / sqrt(2)) / 2, whose tail would magnify the rounding of the quotient.
FOR(kReal)
T op_ndtr(T x) {
  const T scaled = erfcx_of_positive<T>(fabs(x) * sqrt_half<T>()) / 2;
  const T tail = scaled * exp_of_square<T>(x, (T)-0.5f);
  return SELECT(x > 0, 1 - tail, tail);
}

// erfinv(x), given also 1 - |x|, which holds the digits that matter in the tails. The change of
// variable is from Giles, "Approximating the erfinv Function".
FOR(kReal)
T inverse_erf(T x, T complement) {
  const T w = -log(complement * (2 - complement));
  const T y = BRANCH(w > 6, copysign(sqrt(w), x) * erfinv_tail<T>(log(w)), x * erfinv_centre<T>(w));
  return SELECT(complement == 0, x * highest<T>(), y);
}

FOR(kReal)
T op_erfinv(T x) { return inverse_erf<T>(x, 1 - fabs(x)); }
FOR(kReal)
T op_erfcinv(T y) { return -inverse_erf<T>(y - 1, SELECT(y > 1, 2 - y, y)); }
