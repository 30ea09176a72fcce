// Operations on bits. A shift by the width or more, or by a negative count, shifts out every bit.

FOR(kBool | kInteger)
T op_bitwise_and(T a, T b) { return (T)(a & b); }

FOR(kBool | kInteger)
T op_bitwise_or(T a, T b) { return (T)(a | b); }

FOR(kBool | kInteger)
T op_bitwise_xor(T a, T b) { return (T)(a ^ b); }

FOR(kBool)
T op_bitwise_invert(T x) { return (T)(x ^ 1); }
FOR(kInteger)
T op_bitwise_invert(T x) { return (T)(~x); }

FOR(kInteger)
T op_bitwise_left_shift(T a, T b) { return (U)b < 8 * sizeof(T) ? (T)((U)a << (U)b) : (T)0; }

FOR(kUnsigned)
T op_bitwise_right_shift(T a, T b) { return (U)b < 8 * sizeof(T) ? (T)(a >> b) : (T)0; }
FOR(kSigned)
T op_bitwise_right_shift(T a, T b) {
  return (T)(a >> ((U)b < 8 * sizeof(T) ? (U)b : (U)(8 * sizeof(T) - 1)));
}

// Adds neighbouring fields of 1, 2 and 4 bits, and then the bytes.
FOR(kInteger)
T op_bitwise_count(T x) {
  const U ones = ~(U)0;
  U bits = x > 0 ? (U)x : (U)0 - (U)x;
  bits -= bits >> 1 & ones / 3;
  bits = (bits & ones / 5) + (bits >> 2 & ones / 5);
  bits = (bits + (bits >> 4)) & ones / 17;
  return (T)(bits * (ones / 255) >> 8 * (sizeof(U) - 1));
}

FOR(kBool)
T op_logical_and(T a, T b) { return (T)(a & b); }
FOR(kBool)
T op_logical_or(T a, T b) { return (T)(a | b); }
FOR(kBool)
T op_logical_xor(T a, T b) { return (T)(a ^ b); }
FOR(kBool)
T op_logical_not(T x) { return (T)(x ^ 1); }
