// Comparisons. They use & and | for && and ||, which keeps loops free of branches.

FOR(kOrdered)
Bool op_equal(T a, T b) { return a == b; }
FOR(kComplex)
Bool op_equal(T a, T b) { return (a.re == b.re) & (a.im == b.im); }

FOR(kAny)
Bool op_not_equal(T a, T b) { return !op_equal<T>(a, b); }

FOR(kOrdered)
Bool op_less(T a, T b) { return a < b; }
FOR(kComplex)
Bool op_less(T a, T b) {
  return ((a.re < b.re) & (a.im == a.im) & (b.im == b.im)) | ((a.re == b.re) & (a.im < b.im));
}

FOR(kOrdered)
Bool op_less_equal(T a, T b) { return a <= b; }
FOR(kComplex)
Bool op_less_equal(T a, T b) { return op_less<T>(a, b) | op_equal<T>(a, b); }

FOR(kAny)
Bool op_greater(T a, T b) { return op_less<T>(b, a); }

FOR(kAny)
Bool op_greater_equal(T a, T b) { return op_less_equal<T>(b, a); }

FOR(kOrdered)
T op_minimum(T a, T b) {
  const T lesser = a < b ? a : b;
  return a != a ? a : lesser;
}
FOR(kComplex)
T op_minimum(T a, T b) { return (op_less_equal<T>(a, b) | op_isnan<T>(a)) ? a : b; }

FOR(kOrdered)
T op_maximum(T a, T b) {
  const T greater = a > b ? a : b;
  return a != a ? a : greater;
}
FOR(kComplex)
T op_maximum(T a, T b) { return (op_less_equal<T>(b, a) | op_isnan<T>(a)) ? a : b; }

FOR(kAny)
T op_fmin(T a, T b) { return (op_less_equal<T>(a, b) | op_isnan<T>(b)) ? a : b; }
FOR(kAny)
T op_fmax(T a, T b) { return (op_less_equal<T>(b, a) | op_isnan<T>(b)) ? a : b; }

// The order of sorting, in which NaN is last: complex numbers with none, then those with NaN in
// the imaginary part, in the real part, and in both.
FOR(kOrdered)
Bool op_sorts_before(T a, T b) { return (a < b) | (op_isnan<T>(b) > op_isnan<T>(a)); }
FOR(kComplex)
Bool op_sorts_before(T a, T b) {
  const int a_rank = 2 * op_isnan<R>(a.re) + op_isnan<R>(a.im);
  const int b_rank = 2 * op_isnan<R>(b.re) + op_isnan<R>(b.im);
  if (a_rank != b_rank) return a_rank < b_rank;
  return (a.re < b.re) | (!(b.re < a.re) & (a.im < b.im));
}

FOR(kAny)
Bool op_beats_least(T a, T b) { return !(op_less_equal<T>(b, a) | op_isnan<T>(b)); }
FOR(kAny)
Bool op_beats_greatest(T a, T b) { return !(op_less_equal<T>(a, b) | op_isnan<T>(b)); }
