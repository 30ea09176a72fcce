// Roots, exponentials and trigonometry. The complex ones give the Array API's special values, and
// do not overflow where their result does not.

// Some libraries give infinity for an exp or pow just below the largest number. Those are done
// again as the square of their root.
FOR(kReal)
T squared(T x) { return x * x; }

FOR(kReal)
T op_exp(T x) {
  const T power = exp(x);
  return EXP_OVERFLOWS_EARLY && op_isinf<T>(power) ? squared<T>(exp(x / 2)) : power;
}

FOR(kReal)
T op_sqrt(T x) { return sqrt(x); }
FOR(kReal)
T op_log(T x) { return log(x); }
FOR(kReal)
T op_sin(T x) { return sin(x); }
FOR(kReal)
T op_cos(T x) { return cos(x); }

// The power of two by whose square `z` must be multiplied for hypot to be safe and accurate.
FOR(kComplex)
R safe_scale(T z) {
  const R larger = fmax(fabs(z.re), fabs(z.im));
  if (larger > huge<R>()) return (R)1 / lever<R>();
  return larger < (R)1 / huge<R>() ? lever<R>() : (R)1;
}

FOR(kComplex)
T op_sqrt(T z) {
  if (op_isinf<R>(z.im)) return compose<T>(highest<R>(), z.im);
  if (op_isinf<R>(z.re)) {
    const R other = op_isnan<R>(z.im) ? z.im : copysign((R)0, z.im);
    return z.re > 0 ? compose<T>(z.re, other) : compose<T>(fabs(other), copysign(z.re, z.im));
  }
  if (z.re == 0 && z.im == 0) return compose<T>((R)0, z.im);
  const R scale = safe_scale<T>(z);
  const R x = z.re * scale * scale;
  const R larger = sqrt((fabs(x) + hypot(x, z.im * scale * scale)) / 2) / scale;
  const R smaller = z.im / (2 * larger);
  return z.re >= 0 ? compose<T>(larger, smaller)
                   : compose<T>(fabs(smaller), copysign(larger, z.im));
}

// factor * exp(x) * (a + bi), also where exp(x) alone would overflow.
FOR(kComplex)
T times_exp(R factor, R x, R a, R b) {
  const R whole = factor * exp(x);
  if (!op_isinf<R>(whole)) return compose<T>(a * whole, b * whole);
  const R root = exp(x / 4);
  return compose<T>(a * root * factor * root * root * root, b * root * factor * root * root * root);
}

FOR(kComplex)
T op_exp(T z) {
  if (z.im == 0) return compose<T>(exp(z.re), z.im);
  if (op_isinf<R>(z.re) && !op_isfinite<R>(z.im)) {
    return z.re < 0 ? zero<T>() : compose<T>(z.re, (R)NAN);
  }
  return times_exp<T>((R)1, z.re, cos(z.im), sin(z.im));
}

FOR(kComplex)
T op_log(T z) {
  const R angle = atan2(z.im, z.re);
  const R scale = safe_scale<T>(z);
  const R magnitude = hypot(z.re * scale * scale, z.im * scale * scale);
  if (scale == 1 && magnitude > (R)0.75f && magnitude < (R)1.5f) {
    const R larger = fmax(fabs(z.re), fabs(z.im));
    const R smaller = fmin(fabs(z.re), fabs(z.im));
    return compose<T>(log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2, angle);
  }
  return compose<T>(log(magnitude) - 2 * log(scale), angle);
}

// a cosh(x) + b sinh(x) i
FOR(kComplex)
T hyperbolic(R x, R a, R b) {
  if (fabs(x) < 40) return compose<T>(a * cosh(x), b * sinh(x));
  return times_exp<T>((R)0.5f, fabs(x), a, x < 0 ? -b : b);
}

FOR(kComplex)
T op_sin(T z) {
  if (z.im == 0) return compose<T>(sin(z.re), op_isfinite<R>(z.re) ? z.im * cos(z.re) : z.im);
  if (z.re == 0) return compose<T>(z.re, sinh(z.im));
  if (op_isinf<R>(z.im) && !op_isfinite<R>(z.re)) return compose<T>((R)NAN, z.im);
  return hyperbolic<T>(z.im, sin(z.re), cos(z.re));
}

FOR(kComplex)
T op_cos(T z) {
  if (z.im == 0) return compose<T>(cos(z.re), op_isfinite<R>(z.re) ? -z.im * sin(z.re) : (R)0);
  if (z.re == 0) return compose<T>(cosh(z.im), -z.re * copysign((R)1, z.im));
  if (op_isinf<R>(z.im) && !op_isfinite<R>(z.re)) return compose<T>(highest<R>(), (R)NAN);
  return hyperbolic<T>(z.im, cos(z.re), -sin(z.re));
}
