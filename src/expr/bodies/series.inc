// Sums over the tables of coefficients.inc.

// The polynomial whose `count` coefficients are `c`, the highest power's first.
FOR(kReal)
T horner(T x, const R* c, int count) {
  T sum = c[0];
  UNROLL for (int i = 1; i < count; ++i) sum = sum * x + c[i];
  return sum;
}

// The series in `eta` of Temme's expansion of the incomplete gamma function. Its coefficients
// follow from `c` by the backward recurrence of Gil, Segura and Temme, "Efficient and Accurate
// Algorithms for the Computation and Inversion of the Incomplete Gamma Function Ratios".
FOR(kReal)
T temme_recurrence(T eta, T a, const R* c, int count) {
  const T inverse = 1 / a;
  T sum = 0;
  T next = 0;
  T after_next = 0;
  UNROLL for (int n = count - 1; n >= 0; --n) {
    const T coefficient = c[n] + (R)(n + 2) * inverse * after_next;
    sum = sum * eta + coefficient;
    after_next = next;
    next = coefficient;
  }
  return sum / (1 + after_next * inverse);
}
