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
