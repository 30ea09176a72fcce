// The gamma function, its logarithm and derivative, and the beta function.

// Whether x is 0, -1, -2 and so on, or minus infinity.
FOR(kReal)
Mask is_gamma_pole(T x) { return (x <= 0) & (x == floor(x)); }

// -1 to the power of a whole number.
FOR(kReal)
T alternating(T n) { return SELECT(n == 2 * floor(n / 2), 1, -1); }

// The sign of gamma(x) between its poles.
FOR(kReal)
T gamma_sign(T x) { return SELECT(x < 0, alternating<T>(floor(x)), 1); }

// Libraries differ at the poles, and where the result is out of range.
FOR(kReal)
T op_gamma(T x) {
  const T size = SELECT(x > 172, highest<T>(), SELECT(x < -190, 0, tgamma(x)));
  const T at_pole = SELECT(x == 0, 1 / x, NAN);
  return SELECT(is_gamma_pole<T>(x), at_pole, copysign(size, gamma_sign<T>(x)));
}

// What lgamma(x) exceeds Stirling's approximation by, for x from 8.
FOR(kReal)
T stirling_error(T x) {
  const T inverse = 1 / x;
  return inverse * stirling_fit<T>(inverse * inverse);
}

// lgamma(1 + x), for x from 0 to 1.
FOR(kReal)
T lgamma1p(T x) { return x * (x - 1) * lgamma1p_fit<T>(x); }

// gamma(x) / gamma(1 + x - floor(x)), for x from 1 to `limit`.
FOR(kReal)
T falling_product(T x, T limit) {
  T product = 1;
  T factor = SELECT(x < limit, x - 1, 0);
  while (ANY(factor > 1)) {
    product = product * SELECT(factor > 1, factor, 1);
    factor = factor - 1;
  }
  return product;
}

// This and the next take a fraction of the time of SLEEF's, which work in twice the precision.
FOR(kReal)
T log_gamma_of_positive(T x) {
  const T logarithm = log(SELECT((x < 1) | (x >= 8), x, falling_product<T>(x, 8)));
  return BRANCH(
      x < 8, lgamma1p<T>(x - floor(x)) + SELECT(x < 1, -logarithm, logarithm),
      (x - (T)0.5f) * (logarithm - 1) + (log_sqrt_two_pi<T>() - (T)0.5f + stirling_error<T>(x)));
}

// gamma(x) from 1 to 32, and gamma(1 + x) from 0 to 1.
FOR(kReal)
T gamma_of_small(T x) { return exp(lgamma1p<T>(x - floor(x))) * falling_product<T>(x, 32); }

FOR(kReal)
T log_gamma(T x) {
  return BRANCH(x > 0, log_gamma_of_positive<T>(x),
                SELECT(is_gamma_pole<T>(x), highest<T>(), lgamma(x)));
}

FOR(kReal)
T op_gammaln(T x) { return SELECT(x == lowest<T>(), x, log_gamma<T>(x)); }

// The root is a factor, so the relative error stays small beside it.
FOR(kReal)
T digamma_of_positive(T x) {
  return BRANCH(x > 2, log(x) - digamma_far<T>(1 / x) / x,
                (x - digamma_root<T>() - digamma_root_rest<T>()) * digamma_near<T>(x) / x);
}

FOR(kReal)
T op_digamma(T x) {
  const T pi = 2 * half_pi<T>();
  const T value = digamma_of_positive<T>(SELECT(x < 0, 1 - x, x));
  const T fraction = x - rint(x);
  return BRANCH(x < 0, SELECT(fraction == 0, NAN, value - pi / tan(pi * fraction)), value);
}

// log |beta(a, b)| where b and a + b are at least 8, and a is at most b. The large terms of
// Stirling's approximations are cancelled beforehand.
FOR(kReal)
T log_beta_of_large(T a, T b) {
  const T shared = stirling_error<T>(b) - stirling_error<T>(a + b) - (b - (T)0.5f) * log1p(a / b);
  return shared +
         BRANCH(a < 8, log_gamma<T>(a) + a * (1 - log(a + b)),
                log_sqrt_two_pi<T>() + stirling_error<T>(a) - log(a) / 2 - a * log1p(b / a));
}

// log |beta(a, b)|, if neither is a pole of gamma.
FOR(kReal)
T log_beta(T first, T second) {
  const T a = SELECT(first < second, first, second);
  const T b = SELECT(first < second, second, first);
  const T value = BRANCH((b >= 8) & (a + b >= 8), log_beta_of_large<T>(a, b),
                         log_gamma<T>(a) + (log_gamma<T>(b) - log_gamma<T>(a + b)));
  return SELECT((b == highest<T>()) & (a < b), -a * b, value);
}

// beta(a, b) from the gamma functions themselves, for positive arguments below 16.
FOR(kReal)
T beta_of_small(T a, T b) {
  const T sum = a + b;
  const T lost = SELECT(a < b, b - sum + a, a - sum + b);  // In rounding the sum.
  const T divisor = gamma_of_small<T>(sum) * (1 + lost * log(1 + sum));
  const T shifted = gamma_of_small<T>(a) * gamma_of_small<T>(b) / divisor;
  return shifted * (SELECT(sum < 1, sum, 1) / SELECT(a < 1, a, 1)) / SELECT(b < 1, b, 1);
}

// beta(a, b), if neither is a pole of gamma.
FOR(kReal)
T regular_beta(T a, T b) {
  const T size = BRANCH((a > 0) & (b > 0) & (a < 16) & (b < 16), beta_of_small<T>(a, b),
                        exp(log_beta<T>(a, b)));
  return copysign(size, gamma_sign<T>(a) * gamma_sign<T>(b) * gamma_sign<T>(a + b));
}

// A pole of gamma(a) cancels one of gamma(a + b), and then beta(a, b) = (-1)^b beta(1 - a - b, b).
FOR(kReal)
Mask poles_cancel(T a, T b) {
  return is_gamma_pole<T>(a) & (b == floor(b)) & (fabs(a + b) < highest<T>()) & (a + b <= 0);
}

FOR(kReal)
T op_beta(T first, T second) {
  const Mask swaps = is_gamma_pole<T>(second) & !is_gamma_pole<T>(first);
  const T a = SELECT(swaps, second, first);
  const T b = SELECT(swaps, first, second);
  const Mask reflects = poles_cancel<T>(a, b);
  const T regular = SELECT(reflects, 1 - a - b, a);
  const Mask is_pole = is_gamma_pole<T>(regular) | is_gamma_pole<T>(b);
  return SELECT(reflects, alternating<T>(b), 1) *
         SELECT(is_pole, highest<T>(), regular_beta<T>(regular, b));
}

FOR(kReal)
T op_betaln(T first, T second) {
  const T a = SELECT(poles_cancel<T>(first, second), 1 - first - second, first);
  const T b = SELECT(poles_cancel<T>(second, first), 1 - first - second, second);
  const Mask is_pole = is_gamma_pole<T>(a) | is_gamma_pole<T>(b) |
                       (is_gamma_pole<T>(first) & is_gamma_pole<T>(second));
  return SELECT(is_pole, highest<T>(), log_beta<T>(a, b));
}
