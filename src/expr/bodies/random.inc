// Threefry-2x32 with 20 rounds (Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3").
// The low half of each argument is its first word.

// NOLINTBEGIN(modernize-use-auto): this is C too.
RECORD Words {
  unsigned int first;
  unsigned int second;
};

FOR(kUint64)
Words<T> mixed(Words<T> x, int rotation) {
  x.first += x.second;
  x.second = (x.second << rotation | x.second >> (32 - rotation)) ^ x.first;
  return x;
}

FOR(kUint64)
Words<T> keyed(Words<T> x, unsigned int first, unsigned int second) {
  x.first += first;
  x.second += second;
  return x;
}

FOR(kUint64)
Words<T> odd_rounds(Words<T> x) { return mixed<T>(mixed<T>(mixed<T>(mixed<T>(x, 13), 15), 26), 6); }

FOR(kUint64)
Words<T> even_rounds(Words<T> x) {
  return mixed<T>(mixed<T>(mixed<T>(mixed<T>(x, 17), 29), 16), 24);
}

FOR(kUint64)
T op_threefry(T counter, T key) {
  const unsigned int a = (unsigned int)key;
  const unsigned int b = (unsigned int)(key >> 32);
  const unsigned int c = a ^ b ^ 0x1BD11BDAU;
  Words<T> x;
  x.first = (unsigned int)counter + a;
  x.second = (unsigned int)(counter >> 32) + b;
  x = keyed<T>(odd_rounds<T>(x), b, c + 1);
  x = keyed<T>(even_rounds<T>(x), c, a + 2);
  x = keyed<T>(odd_rounds<T>(x), a, b + 3);
  x = keyed<T>(even_rounds<T>(x), b, c + 4);
  x = keyed<T>(odd_rounds<T>(x), c, a + 5);
  return (T)x.second << 32 | x.first;
}

// The high half of the 128-bit product.
FOR(kUint64)
T op_multiply_high(T a, T b) {
  const T low = 0xffffffffU;
  const T middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  const T other = (a & low) * (b >> 32) + (middle & low);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}
// NOLINTEND(modernize-use-auto)
