// The regularised incomplete gamma functions P(a, x) and Q(a, x). Whichever is the smaller is
// computed, in at most about a hundred steps, and the other is its complement.
//
// A loop runs until every lane has converged. So a term becomes zero once it is negligible, which
// keeps a result independent of its neighbours, and starts as zero in a lane that is not `wanted`.

FOR(kReal)
T unless_negligible(T term, T sum) {
  return SELECT(fabs(term) > epsilon<T>() / 8 * fabs(sum), term, 0);
}

// x / a - 1 - log(x / a), without cancellation where x is near a.
FOR(kReal)
T log_deviation(T a, T x) {
  const T excess = (x - a) / a;
  const T r = excess / (2 + excess);
  return BRANCH(fabs(r) < (T)0.5f, r * (excess - 2 * r * r * atanh_fit<T>(r * r)),
                excess - log(x / a));
}

// x^a exp(-x) / gamma(a + 1) for a below 16. Neither factor of its root is out of range.
FOR(kReal)
T small_poisson_term(T a, T x) {
  const T root = pow(SELECT(x > 4096, 4096, x), a / 2) * exp(-x / 2);
  return root / (gamma_of_small<T>(a) * SELECT(a < 1, 1, a)) * root;
}

// x^a exp(-x) / gamma(a + 1)
FOR(kReal)
T poisson_term(T a, T x) {
  return BRANCH(
      a < 16, small_poisson_term<T>(a, x),
      exp(-a * log_deviation<T>(a, x) - stirling_error<T>(a)) / (sqrt_two_pi<T>() * sqrt(a)));
}

// P over the Poisson term, by its power series.
FOR(kReal)
T lower_gamma_series(T a, T x, Mask wanted) {
  T term = SELECT(wanted, 1, 0);
  T sum = 0;
  for (int n = 1; ANY(term != 0); ++n) {
    term = unless_negligible<T>(term * (x / (a + (R)n)), 1 + sum);
    sum = sum + term;
  }
  return 1 + sum;
}

// Q over the Poisson term, by Legendre's continued fraction summed as a series (Gautschi, "A
// Computational Procedure for Incomplete Gamma Functions").
FOR(kReal)
T upper_gamma_fraction(T a, T x, Mask wanted) {
  const T gap = x - a;
  T term = SELECT(wanted, 1, 0);
  T ratio = 0;
  T sum = 0;
  for (int n = 1; ANY(term != 0); ++n) {
    const T numerator = (R)n * ((R)n - a) * (1 + ratio);
    ratio = numerator / ((gap + (R)(2 * n - 1)) * (gap + (R)(2 * n + 1)) - numerator);
    term = unless_negligible<T>(term * ratio, 1 + sum);
    sum = sum + term;
  }
  return a / (gap + 1) * (1 + sum);
}

// Q for a and x up to 1, by the Taylor series of P with its first term taken from 1 exactly.
FOR(kReal)
T upper_gamma_series(T a, T x, Mask wanted) {
  T term = SELECT(wanted, 1, 0);
  T sum = 0;
  for (int n = 1; ANY(term != 0); ++n) {
    term = unless_negligible<T>(term * (-x / (R)n), sum);
    sum = sum + term / (a + (R)n);
  }
  const T first_less_one = expm1(a * log(x) - lgamma1p<T>(a));
  return -first_less_one - a * (1 + first_less_one) * sum;
}

// P if x is below a and otherwise Q, by Temme's uniform expansion for large a.
FOR(kReal)
T uniform_gamma_tail(T a, T x) {
  const T deviation = log_deviation<T>(a, x);
  const T side = SELECT(x < a, -1, 1);
  const T correction = temme_sum<T>(side * sqrt(2 * deviation), a) / (sqrt_two_pi<T>() * sqrt(a));
  return exp(-a * deviation) * (erfcx_of_positive<T>(sqrt(a * deviation)) / 2 + side * correction);
}

// P if `is_lower` and otherwise Q, for positive and finite arguments.
FOR(kReal)
T gamma_tail(T a, T x, Mask is_lower, Mask wanted) {
  const Mask is_uniform = (a >= 16) & (x > (T)0.3125f * a) & (x < (T)2.25f * a);
  const Mask is_small = (!is_lower) & (x <= 1);
  const Mask is_plain = wanted & !(is_uniform | is_small);
  return BRANCH(is_uniform, uniform_gamma_tail<T>(a, x),
                BRANCH(is_small, upper_gamma_series<T>(a, x, wanted & is_small),
                       poisson_term<T>(a, x) *
                           BRANCH(is_lower, lower_gamma_series<T>(a, x, is_plain & is_lower),
                                  upper_gamma_fraction<T>(a, x, is_plain & !is_lower))));
}

// P if `side` is -1, and Q if it is 1.
FOR(kReal)
T incomplete_gamma(T a, T x, T side) {
  const Mask is_inside = (a > 0) & (x > 0) & (a < highest<T>()) & (x < highest<T>());
  // For small x, P is about x^a.
  const Mask is_lower = BRANCH(x < (T)0.5f, a * log2(x) + 1, x - a) < 0;
  const T tail = SELECT(is_inside, gamma_tail<T>(a, x, is_lower, is_inside), 0);
  const T value = SELECT(SELECT(is_lower, -side, side) > 0, tail, 1 - tail);
  return SELECT((a >= 0) & (x >= 0) & (is_inside | (a != x)), value, NAN);
}

FOR(kReal)
T op_gammainc(T a, T x) { return incomplete_gamma<T>(a, x, -1); }
FOR(kReal)
T op_gammaincc(T a, T x) { return incomplete_gamma<T>(a, x, 1); }
