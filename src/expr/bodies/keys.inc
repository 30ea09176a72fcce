// The bits of a number as an unsigned key in the order of sorting, and back. `infinity` has the
// bits of a floating-point type's, or is zero for an integer type. All NaNs get one key, the
// greatest, and both zeros one.

FOR(kUnsigned)
T sort_key(T bits, T infinity, T flipped) {
  if (infinity == 0) return bits ^ flipped;
  const T sign = highest<T>() - highest<T>() / 2;
  const T magnitude = bits & (sign - 1);
  const T key = bits >= sign ? sign - magnitude : sign + magnitude;
  return (magnitude > infinity ? sign + (infinity | infinity >> 1) : key) ^ flipped;
}

FOR(kUnsigned)
T sorted_bits(T flipped_key, T infinity, T flipped) {
  const T key = flipped_key ^ flipped;
  const T sign = highest<T>() - highest<T>() / 2;
  if (infinity == 0) return key;
  return key >= sign ? key - sign : 0 - key;
}
