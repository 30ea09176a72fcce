// The other exponentials and logarithms, and the hyperbolic and trigonometric functions.

// NOLINTBEGIN(modernize-use-std-numbers): this is C too.
FOR(kFloat32)
T ln2() { return 0.69314718f; }
FOR(kFloat64)
T ln2() { return 0.6931471805599453; }
FOR(kFloat32)
T ln10() { return 2.3025851f; }
FOR(kFloat64)
T ln10() { return 2.302585092994046; }
FOR(kFloat32)
T half_pi() { return 1.5707964f; }
FOR(kFloat64)
T half_pi() { return 1.5707963267948966; }

FOR(kComplex)
T times_i(T z) { return compose<T>(-z.im, z.re); }
FOR(kComplex)
T over_i(T z) { return compose<T>(z.im, -z.re); }

FOR(kReal)
T op_cbrt(T x) { return cbrt(x); }
FOR(kReal)
T op_rsqrt(T x) { return (T)1 / sqrt(x); }

FOR(kReal)
T op_exp2(T x) { return exp2(x); }
FOR(kComplex)
T op_exp2(T z) {
  const R magnitude = exp2(z.re);
  const R angle = z.im * ln2<R>();
  if (z.im == 0) return compose<T>(magnitude, z.im);
  if (op_isinf<R>(magnitude) || op_isinf<R>(z.re)) {
    return op_exp<T>(compose<T>(z.re * ln2<R>(), angle));
  }
  return compose<T>(magnitude * cos(angle), magnitude * sin(angle));
}

FOR(kReal)
T op_expm1(T x) {
  const T power = expm1(x);
  return op_isinf<T>(power) ? op_exp<T>(x) : power;
}
FOR(kComplex)
T op_expm1(T z) {
  if (z.im == 0) return compose<T>(z.re == 0 ? (R)0 : op_expm1<R>(z.re), z.im);
  if (z.re == lowest<R>()) {
    return compose<T>((R)-1, op_isnan<R>(z.im) ? (R)0 : copysign((R)0, z.im));
  }
  if (fabs(z.re) < 1) {
    return compose<T>(expm1(z.re) * cos(z.im) - 2 * squared<R>(sin(z.im / 2)),
                      exp(z.re) * sin(z.im));
  }
  const T power = op_exp<T>(z);
  return compose<T>(power.re - 1, power.im);
}

FOR(kReal)
T op_log1p(T x) { return log1p(x); }
FOR(kComplex)
T op_log1p(T z) {
  if (fabs(z.re) < (R)0.5f && fabs(z.im) < (R)0.5f) {
    return compose<T>(log1p(z.re * (2 + z.re) + z.im * z.im) / 2, atan2(z.im, 1 + z.re));
  }
  return op_log<T>(compose<T>(1 + z.re, z.im));
}

FOR(kComplex)
T log_in_base(T z, R log_of_base) {
  const T natural = op_log<T>(z);
  return compose<T>(natural.re / log_of_base, natural.im / log_of_base);
}
FOR(kReal)
T op_log2(T x) { return log2(x); }
FOR(kComplex)
T op_log2(T z) { return log_in_base<T>(z, ln2<R>()); }
FOR(kReal)
T op_log10(T x) { return log10(x); }
FOR(kComplex)
T op_log10(T z) { return log_in_base<T>(z, ln10<R>()); }

FOR(kReal)
T op_logaddexp(T a, T b) {
  return a == b ? a + ln2<T>() : op_maximum<T>(a, b) + log1p(exp(-fabs(a - b)));
}

// exp(|x|) / 2, for where some libraries overflow too soon.
FOR(kReal)
T half_exp(T x) {
  const T root = exp(fabs(x) / 2);
  return root / 2 * root;
}

FOR(kReal)
T op_sinh(T x) {
  const T value = sinh(x);
  return op_isinf<T>(value) ? copysign(half_exp<T>(x), x) : value;
}
FOR(kComplex)
T op_sinh(T z) { return over_i<T>(op_sin<T>(times_i<T>(z))); }

FOR(kReal)
T op_cosh(T x) {
  const T value = cosh(x);
  return op_isinf<T>(value) ? half_exp<T>(x) : value;
}
FOR(kComplex)
T op_cosh(T z) { return op_cos<T>(times_i<T>(z)); }

FOR(kReal)
T op_tanh(T x) { return tanh(x); }
// Kahan's formula.
FOR(kComplex)
T op_tanh(T z) {
  if (op_isinf<R>(z.re)) return compose<T>(copysign((R)1, z.re), copysign((R)0, z.im));
  if (z.im == 0) return compose<T>(tanh(z.re), z.im);
  if (!op_isfinite<R>(z.im)) return compose<T>(z.re == 0 ? z.re : (R)NAN, (R)NAN);
  if (fabs(z.re) > 20) {
    return compose<T>(copysign((R)1, z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re)));
  }
  const R tangent = tan(z.im);
  const R secant2 = 1 + tangent * tangent;
  const R s = sinh(z.re);
  const R divisor = 1 + secant2 * s * s;
  return compose<T>(secant2 * sqrt(1 + s * s) * s / divisor, tangent / divisor);
}

FOR(kReal)
T op_tan(T x) { return tan(x); }
FOR(kComplex)
T op_tan(T z) { return over_i<T>(op_tanh<T>(times_i<T>(z))); }
// NOLINTEND(modernize-use-std-numbers)
