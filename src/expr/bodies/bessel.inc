// Bessel functions of order 0 and 1. Near the origin each is a polynomial in x^2, with a logarithm
// for those of the second kind. Further out, what is left of it without its growth or oscillation
// is a polynomial in 1 / x or its root.

// The phase comes from x itself, since x - pi / 4 would be rounded.
FOR(kReal)
T wave(T x, T cosine_part, T sine_part) {
  return (cosine_part * cos(x) + sine_part * sin(x)) / sqrt(x);
}

FOR(kReal)
T j0_of_small(T x) { return 1 + x * x * j0_near<T>(x * x); }
FOR(kReal)
T j1_of_small(T x) { return x * ((T)0.5f + x * x * j1_near<T>(x * x)); }

FOR(kReal)
T op_j0(T x) {
  const T r = fabs(x);
  return BRANCH(r > 4, wave<T>(r, hankel0_real<T>(1 / r), -hankel0_imag<T>(1 / r)),
                j0_of_small<T>(x));
}

FOR(kReal)
T op_j1(T x) {
  const T r = fabs(x);
  return copysign((T)1, x) * BRANCH(r > 4,
                                    wave<T>(r, hankel1_real<T>(1 / r), -hankel1_imag<T>(1 / r)),
                                    j1_of_small<T>(r));
}

FOR(kReal)
T op_y0(T x) {
  return BRANCH(x > 4, wave<T>(x, hankel0_imag<T>(1 / x), hankel0_real<T>(1 / x)),
                two_over_pi<T>() * log(x) * j0_of_small<T>(x) + y0_near<T>(x * x));
}

FOR(kReal)
T op_y1(T x) {
  const T value = BRANCH(
      x > 4, wave<T>(x, hankel1_imag<T>(1 / x), hankel1_real<T>(1 / x)),
      two_over_pi<T>() * log(x) * j1_of_small<T>(x) + x * y1_near<T>(x * x) - two_over_pi<T>() / x);
  return SELECT(x == 0, lowest<T>(), value);
}

FOR(kReal)
T i0_of_small(T x) { return 1 + x * x * i0_near<T>(x * x); }
FOR(kReal)
T i1_of_small(T x) { return x * i1_near<T>(x * x); }

FOR(kReal)
T op_i0e(T x) {
  const T r = fabs(x);
  return BRANCH(r > 8, i0_far<T>(1 / r) / sqrt(r), exp(-r) * i0_of_small<T>(r));
}

FOR(kReal)
T op_i1e(T x) {
  const T r = fabs(x);
  return copysign(BRANCH(r > 8, i1_far<T>(1 / r) / sqrt(r), exp(-r) * i1_of_small<T>(r)), x);
}

FOR(kReal)
T op_k0e(T x) {
  const T v = 1 / sqrt(x);
  return BRANCH(x > 1, v * k0_far<T>(v), exp(x) * (k0_near<T>(x * x) - log(x) * i0_of_small<T>(x)));
}

FOR(kReal)
T op_k1e(T x) {
  const T v = 1 / sqrt(x);
  const T value = BRANCH(x > 1, v * k1_far<T>(v),
                         exp(x) * (log(x) * i1_of_small<T>(x) + x * k1_near<T>(x * x) + 1 / x));
  return SELECT(x == 0, highest<T>(), value);
}
