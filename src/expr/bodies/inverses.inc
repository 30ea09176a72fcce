// The inverse trigonometric and hyperbolic functions. The complex ones are Kahan's, from "Branch
// Cuts for Complex Elementary Functions"; far from the origin they are their asymptotes.

FOR(kComplex)
Bool is_beyond(T z, R distance) { return (fabs(z.re) > distance) | (fabs(z.im) > distance); }

// log(2 |z|)
FOR(kComplex)
R log_of_double(T z) { return op_log<T>(z).re + ln2<R>(); }

FOR(kReal)
T op_atan2(T a, T b) { return atan2(a, b); }

FOR(kComplex)
R op_angle(T z) { return atan2(z.im, z.re); }

FOR(kReal)
T op_acos(T x) { return acos(x); }
FOR(kComplex)
T op_acos(T z) {
  if (is_beyond<T>(z, (R)1e9f)) {
    return compose<T>(atan2(fabs(z.im), z.re), -copysign(log_of_double<T>(z), z.im));
  }
  if (z.re == 0 && op_isnan<R>(z.im)) return compose<T>(half_pi<R>(), z.im);
  const T a = op_sqrt<T>(compose<T>(1 - z.re, -z.im));
  const T b = op_sqrt<T>(compose<T>(1 + z.re, z.im));
  return compose<T>(2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re));
}

FOR(kReal)
T op_acosh(T x) { return acosh(x); }
FOR(kComplex)
T op_acosh(T z) {
  const T angle = op_acos<T>(z);
  return compose<T>(fabs(angle.im), copysign(angle.re, z.im));
}

FOR(kReal)
T op_asinh(T x) { return asinh(x); }
FOR(kComplex)
T op_asinh(T z) {
  if (is_beyond<T>(z, (R)1e9f)) {
    return compose<T>(copysign(log_of_double<T>(z), z.re), atan2(z.im, fabs(z.re)));
  }
  if (z.im == 0) return compose<T>(asinh(z.re), z.im);
  const T a = op_sqrt<T>(compose<T>(1 + z.im, -z.re));
  const T b = op_sqrt<T>(compose<T>(1 - z.im, z.re));
  return compose<T>(asinh(a.re * b.im - b.re * a.im), atan2(z.im, a.re * b.re - a.im * b.im));
}

FOR(kReal)
T op_asin(T x) { return asin(x); }
FOR(kComplex)
T op_asin(T z) { return over_i<T>(op_asinh<T>(times_i<T>(z))); }

FOR(kReal)
T op_atanh(T x) { return atanh(x); }
FOR(kComplex)
T op_atanh(T z) {
  const R x = fabs(z.re);
  const R y = fabs(z.im);
  if (is_beyond<T>(z, (R)1e18f)) {
    const R magnitude = hypot(x / 2, y / 2);
    const R real = op_isinf<T>(z) ? (R)0 : x / 4 / magnitude / magnitude;
    const Bool has_angle = op_isinf<R>(y) | !op_isnan<T>(z);
    return compose<T>(copysign(real, z.re), has_angle ? copysign(half_pi<R>(), z.im) : (R)NAN);
  }
  if (x == 0) return compose<T>(z.re, atan(z.im));
  if (x == 1 && y < 1) {
    return compose<T>(copysign(log(sqrt(hypot(y, (R)2)) / sqrt(y)), z.re),
                      y == 0 ? z.im : copysign(atan2((R)2, -y) / 2, z.im));
  }
  return compose<T>(copysign(log1p(4 * x / (squared<R>(1 - x) + y * y)) / 4, z.re),
                    atan2(2 * z.im, (1 - x) * (1 + x) - y * y) / 2);
}

FOR(kReal)
T op_atan(T x) { return atan(x); }
FOR(kComplex)
T op_atan(T z) { return over_i<T>(op_atanh<T>(times_i<T>(z))); }
