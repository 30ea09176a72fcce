// Constants, and the parts and classes of numbers.

FOR(kComplex)
T compose(R re, R im) {
  T z;
  z.re = re;
  z.im = im;
  return z;
}

FOR(kOrdered)
T zero() { return (T)0; }
FOR(kComplex)
T zero() { return compose<T>((R)0, (R)0); }

FOR(kOrdered)
T one() { return (T)1; }
FOR(kComplex)
T one() { return compose<T>((R)1, (R)0); }

// The ends of each type's order.
FOR(kBool)
T highest() { return (T)1; }
FOR(kUnsigned)
T highest() { return (T)(~(U)0); }
FOR(kSigned)
T highest() { return (T)(((U)1 << (8 * sizeof(T) - 1)) - 1); }
FOR(kReal)
T highest() { return (T)INFINITY; }
FOR(kComplex)
T highest() { return compose<T>((R)INFINITY, (R)INFINITY); }

FOR(kBool | kUnsigned)
T lowest() { return (T)0; }
FOR(kSigned)
T lowest() { return (T)(-highest<T>() - 1); }
FOR(kReal)
T lowest() { return -highest<T>(); }
FOR(kComplex)
T lowest() { return compose<T>(lowest<R>(), lowest<R>()); }

// Beyond `huge`, and below its reciprocal, a complex number is scaled by the square of `lever`
// before its magnitude is taken.
FOR(kFloat32)
T huge() { return 0x1p120f; }
FOR(kFloat64)
T huge() { return 0x1p1000; }
FOR(kReal)
T lever() { return (T)0x1p32f; }

FOR(kOrdered)
T op_real(T x) { return x; }
FOR(kComplex)
R op_real(T z) { return z.re; }

FOR(kOrdered)
T op_imag(T x) { return (T)0; }
FOR(kComplex)
R op_imag(T z) { return z.im; }

FOR(kOrdered)
Bool op_isnan(T x) { return x != x; }
FOR(kComplex)
Bool op_isnan(T z) { return op_isnan<R>(z.re) | op_isnan<R>(z.im); }

FOR(kBool | kInteger)
Bool op_isinf(T x) { return 0; }
FOR(kReal)
Bool op_isinf(T x) { return fabs(x) == highest<T>(); }
FOR(kComplex)
Bool op_isinf(T z) { return op_isinf<R>(z.re) | op_isinf<R>(z.im); }

FOR(kBool | kInteger)
Bool op_isfinite(T x) { return 1; }
FOR(kReal)
Bool op_isfinite(T x) { return fabs(x) < highest<T>(); }
FOR(kComplex)
Bool op_isfinite(T z) { return op_isfinite<R>(z.re) & op_isfinite<R>(z.im); }
