// Arithmetic. Integers wrap and never trap.

// Left to narrow the arithmetic itself, NVIDIA's compiler (CUDA 13.0) compares a sum of two bytes
// without extending its sign. The mask spares it from widening the operands.
FOR(kInteger)
T wrap(U bits) {
  const U mask = ~(U)0 >> 8 * (sizeof(U) - sizeof(T));
  return (T)(sizeof(T) < sizeof(U) ? OPAQUE(bits & mask) : bits);
}

FOR(kBool)
T op_add(T a, T b) { return (T)(a | b); }
FOR(kInteger)
T op_add(T a, T b) { return wrap<T>((U)a + (U)b); }
FOR(kReal)
T op_add(T a, T b) { return a + b; }
FOR(kComplex)
T op_add(T a, T b) { return compose<T>(a.re + b.re, a.im + b.im); }

FOR(kInteger)
T op_subtract(T a, T b) { return wrap<T>((U)a - (U)b); }
FOR(kReal)
T op_subtract(T a, T b) { return a - b; }
FOR(kComplex)
T op_subtract(T a, T b) { return compose<T>(a.re - b.re, a.im - b.im); }

FOR(kBool)
T op_multiply(T a, T b) { return (T)(a & b); }
FOR(kInteger)
T op_multiply(T a, T b) { return wrap<T>((U)a * (U)b); }
FOR(kReal)
T op_multiply(T a, T b) { return a * b; }
FOR(kComplex)
T op_multiply(T a, T b) {
  return compose<T>(ROUNDED(a.re * b.re) - ROUNDED(a.im * b.im),
                    ROUNDED(a.re * b.im) + ROUNDED(a.im * b.re));
}

FOR(kInteger)
T op_negative(T x) { return wrap<T>((U)0 - (U)x); }
FOR(kReal)
T op_negative(T x) { return -x; }
FOR(kComplex)
T op_negative(T z) { return compose<T>(-z.re, -z.im); }

FOR(kNumber)
T op_positive(T x) { return x; }

FOR(kBool | kUnsigned)
T op_abs(T x) { return x; }
FOR(kSigned)
T op_abs(T x) { return x < 0 ? op_negative<T>(x) : x; }
FOR(kReal)
T op_abs(T x) { return fabs(x); }
// The bound keeps the error of a device's hypot from overflowing near the largest number.
FOR(kReal)
T op_hypot(T a, T b) {
  const T bound = fabs(a) + fabs(b);
  const T magnitude = hypot(a, b);
  return bound < magnitude ? bound : magnitude;
}
FOR(kComplex)
R op_abs(T z) { return op_hypot<R>(z.re, z.im); }

FOR(kNumber)
T op_square(T x) { return op_multiply<T>(x, x); }

FOR(kInteger | kReal)
T op_conj(T x) { return x; }
FOR(kComplex)
T op_conj(T z) { return compose<T>(z.re, -z.im); }

FOR(kComplex)
T op_proj(T z) { return op_isinf<T>(z) ? compose<T>(highest<R>(), copysign((R)0, z.im)) : z; }

FOR(kReal)
T op_divide(T a, T b) { return a / b; }
// Smith's method, which avoids squaring the divisor.
FOR(kComplex)
T op_divide(T a, T b) {
  if (b.re == 0 && b.im == 0) return compose<T>(a.re / fabs(b.re), a.im / fabs(b.im));
  if (fabs(b.re) >= fabs(b.im)) {
    const R ratio = b.im / b.re;
    const R divisor = b.re + b.im * ratio;
    return compose<T>((a.re + ROUNDED(a.im * ratio)) / divisor,
                      (a.im - ROUNDED(a.re * ratio)) / divisor);
  }
  const R ratio = b.re / b.im;
  const R divisor = b.im + b.re * ratio;
  return compose<T>((ROUNDED(a.re * ratio) + a.im) / divisor,
                    (ROUNDED(a.im * ratio) - a.re) / divisor);
}

FOR(kInexact)
T op_reciprocal(T x) { return op_divide<T>(one<T>(), x); }

FOR(kUnsigned)
T op_fmod(T a, T b) { return b == 0 ? (T)0 : (T)(a % b); }
FOR(kSigned)
T op_fmod(T a, T b) { return b == 0 || b == -1 ? (T)0 : (T)(a % b); }
FOR(kReal)
T op_fmod(T a, T b) { return fmod(a, b); }

FOR(kInteger)
T op_gcd(T a, T b) {
  while (b != 0) {
    const T rest = op_fmod<T>(a, b);
    a = b;
    b = rest;
  }
  return op_abs<T>(a);
}

FOR(kUnsigned)
T op_remainder(T a, T b) { return op_fmod<T>(a, b); }
FOR(kSigned)
T op_remainder(T a, T b) {
  const T rest = op_fmod<T>(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? op_add<T>(rest, b) : rest;
}
FOR(kReal)
T op_remainder(T a, T b) {
  const T rest = fmod(a, b);
  if (rest == 0) return copysign((T)0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

FOR(kUnsigned)
T op_floor_divide(T a, T b) { return b == 0 ? (T)0 : (T)(a / b); }
FOR(kSigned)
T op_floor_divide(T a, T b) {
  if (b == 0) return (T)0;
  if (b == -1) return op_negative<T>(a);
  const T quotient = (T)(a / b);
  return quotient * b != a && (a < 0) != (b < 0) ? op_subtract<T>(quotient, 1) : quotient;
}
// Not floor(a / b), which rounds first: 1 // 0.1 is 9, in step with 1 % 0.1.
FOR(kReal)
T op_floored_quotient(T a, T b) {
  if (b == 0) return a / b;
  const T rest = fmod(a, b);
  const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0) ? (T)1 : (T)0);
  if (quotient == 0) return copysign((T)0, a / b);
  const T below = floor(quotient);
  return quotient - below > (T)0.5f ? below + 1 : below;
}
FOR(kReal)
T op_floor_divide(T a, T b) {
  return op_isfinite<T>(a) && op_isfinite<T>(b) ? op_floored_quotient<T>(a, b) : a / b;
}

// base ** exponent by squaring, with the exponent read as unsigned.
FOR(kInteger | kComplex)
T whole_power(T base, U exponent) {
  T power = exponent & 1 ? base : one<T>();
  for (exponent >>= 1; exponent != 0; exponent >>= 1) {
    base = op_multiply<T>(base, base);
    if (exponent & 1) power = op_multiply<T>(power, base);
  }
  return power;
}

FOR(kUnsigned)
T op_pow(T a, T b) { return whole_power<T>(a, (U)b); }
FOR(kSigned)
T op_pow(T a, T b) { return b < 0 && a != 1 && a != -1 ? (T)0 : whole_power<T>(a, (U)b); }
// x ** y for a small y that is whole or a half. `low` carries the rounding errors of `high`.
FOR(kReal)
T small_power(T x, T y) {
  const int halves = (int)fabs(2 * y);
  T high = halves % 2 == 1 ? sqrt(x) : x;
  T low = halves % 2 == 1 ? fma(-high, high, x) / (2 * high) : (T)0;
  for (int left = (halves - 1) / 2; left > 0; --left) {
    const T product = high * x;
    low = fma(low, x, fma(high, x, -product));
    high = product;
  }
  if (y > 0) return high + low;
  const T inverse = 1 / high;
  return fma(inverse, fma(-inverse, low, fma(-inverse, high, (T)1)), inverse);
}
// Whether the rounding errors of a number of this size are normal numbers.
FOR(kReal)
Bool is_moderate(T x) {
  const T bound = huge<T>() / lever<T>() / lever<T>();
  return (fabs(x) < bound) & (fabs(x) > 1 / bound);
}
FOR(kReal)
T op_pow(T a, T b) {
  if (b != 0 && fabs(b) <= 8 && 2 * b == rint(2 * b) && is_moderate<T>(a)) {
    const T product = small_power<T>(a, b);
    if (is_moderate<T>(product)) return product;
  }
  const T power = pow(a, b);
  if (!op_isinf<T>(power) || fabs(b) < (T)0.5f) return power;
  return copysign(squared<T>(pow(fabs(a), b / 2)), power);
}
FOR(kComplex)
T op_pow(T a, T b) {
  if (b.re == 0 && b.im == 0) return one<T>();
  if (a.re == 0 && a.im == 0) return b.re > 0 ? zero<T>() : compose<T>((R)NAN, (R)NAN);
  if (b.im == 0 && fabs(b.re) < 100 && b.re == floor(b.re)) {
    const T power = whole_power<T>(a, (U)fabs(b.re));
    return b.re < 0 ? op_divide<T>(one<T>(), power) : power;
  }
  return op_exp<T>(op_multiply<T>(b, op_log<T>(a)));
}
