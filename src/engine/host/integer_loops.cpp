// Division, powers, common divisors and random bits, whose scalar bodies vectorise badly. All are
// exact, so a loop may choose its method for a whole block.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/host/op_table.hpp"
#include "engine/host/runs.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/integer_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

/// So many elements stay in the first-level cache for a second pass.
template <class T>
constexpr std::size_t kBlock = 4096 / sizeof(T);

template <class T>
void run_general(Op op, T* output, const T* a, const T* b, std::size_t count) {
  general_loops().apply[static_cast<std::size_t>(op)][index_of(dtype_of<T>())](output, a, b,
                                                                               nullptr, count);
}

/// Divides by multiplying. See Granlund and Montgomery, "Division by Invariant Integers using
/// Multiplication".
template <class T>
class Divisor {
 public:
  /// `divisor` is at least 2.
  explicit Divisor(T divisor) : shift_(std::bit_width(static_cast<Unsigned>(divisor - 1)) - 1) {
    // A signed type has a bit to spare, so its factor fits. Any other's lacks its leading one.
    const Wide power = Wide{std::is_signed_v<T> ? 1U : 2U} << shift_;
    const Wide excess = std::is_signed_v<T> ? power : power - static_cast<Wide>(divisor);
    factor_ =
        static_cast<Unsigned>(static_cast<Wide>(excess << kBits) / static_cast<Wide>(divisor) + 1);
  }

  HWY_INLINE T floor_of(T x) const {
    if constexpr (std::is_signed_v<T>) {
      const auto sign = static_cast<Unsigned>(x >> (kBits - 1));
      return static_cast<T>(shifted(high_product(static_cast<Unsigned>(x) ^ sign)) ^ sign);
    } else {
      const T high = high_product(x);
      return shifted(static_cast<T>((static_cast<T>(x - high) >> 1) + high));
    }
  }

 private:
  using Unsigned = std::make_unsigned_t<T>;
  static constexpr int kBits = 8 * sizeof(T);
  using Wide = std::conditional_t<(kBits > 32), __uint128_t,
                                  std::conditional_t<(kBits > 16), std::uint64_t, std::uint32_t>>;

  HWY_INLINE Unsigned high_product(Unsigned x) const {
    return static_cast<Unsigned>(Wide{x} * factor_ >> kBits);
  }
  /// The mask lets the compiler keep to narrow lanes.
  HWY_INLINE Unsigned shifted(Unsigned x) const { return x >> (shift_ & (kBits - 1)); }

  int shift_;
  Unsigned factor_;
};

/// A quotient of narrow integers in floating point lies on the right side of each whole number.
template <Op kOp, class T, class Lane>
HWY_INLINE Lane quotient_of(Lane a, Lane b) {
  using Real = std::conditional_t<(sizeof(T) > 2), double, float>;
  const Real ratio = static_cast<Real>(a) / static_cast<Real>(b);
  const Real whole = kOp == Op::fmod ? trunc(ratio) : floor(ratio);
  if constexpr (std::is_same_v<T, std::uint32_t>) {
    return static_cast<T>(static_cast<std::int32_t>(whole - 0x1p31)) ^ 0x80000000U;
  } else {
    return static_cast<std::int32_t>(whole);
  }
}

/// What `kOp` gives, from the quotient.
template <Op kOp, class T>
HWY_INLINE T outcome(T a, T b, T quotient) {
  return kOp == Op::floor_divide ? quotient : op_subtract<T>(a, op_multiply<T>(quotient, b));
}

template <Op kOp, class T>
void divide_by_number(T* output, const T* a, T b, std::size_t count) {
  const Divisor<T> divisor(b);
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    const T rest = outcome<kOp>(a[i], b, divisor.floor_of(a[i]));
    const bool turns = kOp == Op::fmod && op_less<T>(a[i], 0) & (rest != 0);
    output[i] = op_subtract<T>(rest, turns ? b : 0);
  }
}

template <Op kOp, class T>
void divide_narrow(T* output, const T* a, const T* b, std::size_t count) {
  using Lane = std::conditional_t<std::is_same_v<T, std::uint32_t>, T, std::int32_t>;
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    // Zero and -1 give quotients that may not fit. Both are the product instead.
    const auto given = static_cast<Lane>(b[i]);  // NOLINT(bugprone-signed-char-misuse)
    const bool is_product = (given == 0) | (std::is_signed_v<T> && given == static_cast<Lane>(-1));
    const Lane divisor = is_product ? 1 : given;
    const Lane quotient = quotient_of<kOp, T, Lane>(a[i], divisor);
    output[i] =
        static_cast<T>(kOp == Op::floor_divide ? op_multiply<Lane>(quotient, is_product ? given : 1)
                                               : outcome<kOp, Lane>(a[i], divisor, quotient));
  }
}

/// Adding this to a whole float64 of up to 51 bits puts that in the low bits of the sum.
constexpr double kRounder = 0x1.8p52;
constexpr auto kRounderBits = std::bit_cast<std::uint64_t>(kRounder);

/// Most 64-bit integers are small enough for float64. Returns false, and writes nothing, unless
/// these are, and each divisor is positive.
template <Op kOp, class T>
bool try_in_float64(T* output, const T* a, const T* b, std::size_t count) {
  constexpr std::uint64_t kLimit = std::uint64_t{1} << 50;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    bits |= (static_cast<std::uint64_t>(a[i]) + (std::is_signed_v<T> ? kLimit / 2 : 0)) |
            (static_cast<std::uint64_t>(b[i]) - 1);
  }
  if (bits >= kLimit) return false;
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    const double x = std::bit_cast<double>(a[i] + kRounderBits) - kRounder;
    const double y = std::bit_cast<double>(b[i] + kRounderBits) - kRounder;
    const double quotient = kOp == Op::fmod ? trunc(x / y) : floor(x / y);
    const double result = kOp == Op::floor_divide ? quotient : x - quotient * y;
    output[i] = static_cast<T>(std::bit_cast<std::uint64_t>(result + kRounder) - kRounderBits);
  }
  return true;
}

template <Op kOp, class T>
void divide_block(T* output, const T* a, const T* b, std::size_t count) {
  if constexpr (sizeof(T) == 8) {
    if (try_in_float64<kOp>(output, a, b, count)) return;
  }
  if (is_one_number(b, count) && b[0] > 1) return divide_by_number<kOp>(output, a, b[0], count);
  if constexpr (sizeof(T) == 8) {
    run_general(kOp, output, a, b, count);
  } else {
    divide_narrow<kOp>(output, a, b, count);
  }
}

/// Squares the whole block, for as many bits as its largest exponent has.
template <class T>
void raise_block(T* output, const T* a, const T* b, std::size_t count) {
  T in_any = 0;
  for (std::size_t i = 0; i < count; ++i) in_any |= b[i];
  if (op_less_equal<T>(in_any, 0)) return run_general(Op::pow, output, a, b, count);
  T powers[kBlock<T>];
  auto bit = static_cast<T>(std::bit_floor(static_cast<std::make_unsigned_t<T>>(in_any)));
  const auto factor = [&](std::size_t i) HWY_ATTR {
    const T base = a[i];
    return (b[i] & bit) != 0 ? base : T{1};
  };
  for (std::size_t i = 0; i < count; ++i) powers[i] = factor(i);
  while ((bit >>= 1) != 0) {
    for (std::size_t i = 0; i < count; ++i) powers[i] = op_square<T>(powers[i]);
    if ((in_any & bit) == 0) continue;
    for (std::size_t i = 0; i < count; ++i) powers[i] = op_multiply<T>(powers[i], factor(i));
  }
  std::copy_n(powers, count, output);
}

/// Euclid's algorithm on all pairs at once, in floating point. Remainders of either sign take the
/// fewest steps. Returns false, and writes nothing, unless `Real` holds all operands with room.
template <class Real, class T>
bool try_euclid(T* output, const T* a, const T* b, std::size_t count) {
  constexpr int kDigits = std::numeric_limits<Real>::digits - 2;
  constexpr std::size_t kGroup = 64;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    bits |= static_cast<std::uint64_t>(op_abs<T>(a[i]) | op_abs<T>(b[i]));
  }
  if (bits >> kDigits != 0) return false;
  for (std::size_t at = 0; at < count; at += kGroup) {
    const std::size_t size = std::min(kGroup, count - at);
    Real x[kGroup] = {};
    Real y[kGroup] = {};
    std::copy_n(a + at, size, x);
    std::copy_n(b + at, size, y);
    for (bool is_going = true; is_going;) {
      hwy::MakeUnsigned<Real> pending = 0;
      for (std::size_t i = 0; i < kGroup; ++i) {
        const Real divisor = y[i] + (y[i] == 0 ? x[i] : 0);
        y[i] = fabs(x[i] - rint(x[i] / (divisor + (divisor == 0 ? 1 : 0))) * divisor);
        x[i] = divisor;
        pending |= std::bit_cast<hwy::MakeUnsigned<Real>>(y[i]);
      }
      is_going = pending != 0;
    }
    for (std::size_t i = 0; i < size; ++i) {
      output[at + i] = static_cast<T>(static_cast<i64>(fabs(x[i])));
    }
  }
  return true;
}

template <class T>
void gcd_block(T* output, const T* a, const T* b, std::size_t count) {
  if (try_euclid<float>(output, a, b, count)) return;
  if constexpr (sizeof(T) > 2) {
    if (try_euclid<double>(output, a, b, count)) return;
  }
  run_general(Op::gcd, output, a, b, count);
}

#if HWY_TARGET != HWY_SCALAR
/// Threefry's rounds are one chain of dependent instructions, so several vectors take them abreast.
class Threefry {
 public:
  using Tag = hn::ScalableTag<std::uint32_t>;
  static constexpr std::size_t kVectors = 4;
  static constexpr std::size_t kCount = kVectors * hn::MaxLanes(Tag());

  /// `op_threefry` of `kCount` counters.
  HWY_INLINE void run(std::uint64_t* output, const std::uint64_t* counters, std::uint64_t key) {
    const auto a = static_cast<std::uint32_t>(key);
    const auto b = static_cast<std::uint32_t>(key >> 32);
    const std::uint32_t c = a ^ b ^ 0x1BD11BDAU;
    for (std::size_t i = 0; i < kVectors; ++i) {
      hn::LoadInterleaved2(Tag(),
                           reinterpret_cast<const std::uint32_t*>(counters + i * hn::Lanes(Tag())),
                           first_[i], second_[i]);
    }
    mix<>(a, b);
    mix<13, 15, 26, 6>(b, c + 1);
    mix<17, 29, 16, 24>(c, a + 2);
    mix<13, 15, 26, 6>(a, b + 3);
    mix<17, 29, 16, 24>(b, c + 4);
    mix<13, 15, 26, 6>(c, a + 5);
    for (std::size_t i = 0; i < kVectors; ++i) {
      hn::StoreInterleaved2(first_[i], second_[i], Tag(),
                            reinterpret_cast<std::uint32_t*>(output + i * hn::Lanes(Tag())));
    }
  }

 private:
  template <int kRotation>
  HWY_INLINE void round() {
    for (std::size_t i = 0; i < kVectors; ++i) {
      first_[i] = hn::Add(first_[i], second_[i]);
      second_[i] = hn::Xor(hn::RotateRight<32 - kRotation>(second_[i]), first_[i]);
    }
  }

  /// Some rounds, and then two words of the key.
  template <int... kRotations>
  HWY_INLINE void mix(std::uint32_t first, std::uint32_t second) {
    (round<kRotations>(), ...);
    for (std::size_t i = 0; i < kVectors; ++i) {
      first_[i] = hn::Add(first_[i], hn::Set(Tag(), first));
      second_[i] = hn::Add(second_[i], hn::Set(Tag(), second));
    }
  }

  hn::Vec<Tag> first_[kVectors];
  hn::Vec<Tag> second_[kVectors];
};
#endif

void random_block(std::uint64_t* output, const std::uint64_t* a, const std::uint64_t* b,
                  std::size_t count) {
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  if (is_one_number(b, count)) {
    for (const std::uint64_t key = b[0]; done + Threefry::kCount <= count;
         done += Threefry::kCount) {
      Threefry threefry;
      threefry.run(output + done, a + done, key);
    }
  }
#endif
  run_general(Op::threefry, output + done, a + done, b + done, count - done);
}

template <class T, void (*Compute)(T*, const T*, const T*, std::size_t)>
void by_blocks(void* output, const void* a, const void* b, const void*, std::size_t count) {
  for (std::size_t at = 0; at < count; at += kBlock<T>) {
    Compute(static_cast<T*>(output) + at, static_cast<const T*>(a) + at,
            static_cast<const T*>(b) + at, std::min(kBlock<T>, count - at));
  }
}

}  // namespace

void list_integer_loops(OpLoops& loops) {
  for_each_type([&]<class T>() {
    if constexpr (is_integer(dtype_of<T>())) {
      const auto set = [&](Op op, Loop loop) {
        loops.apply[static_cast<std::size_t>(op)][index_of(dtype_of<T>())] = loop;
      };
      constexpr Op kFmod = std::is_signed_v<T> ? Op::fmod : Op::remainder;
      set(Op::floor_divide, by_blocks<T, divide_block<Op::floor_divide, T>>);
      set(Op::remainder, by_blocks<T, divide_block<Op::remainder, T>>);
      set(Op::fmod, by_blocks<T, divide_block<kFmod, T>>);
      set(Op::pow, by_blocks<T, raise_block<T>>);
      set(Op::gcd, by_blocks<T, gcd_block<T>>);
    }
  });
  loops.apply[static_cast<std::size_t>(Op::threefry)][index_of(DType::uint64)] =
      by_blocks<std::uint64_t, random_block>;
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HWY_EXPORT(list_integer_loops);
void use_integer_loops(OpLoops& loops) { HWY_DYNAMIC_DISPATCH(list_integer_loops)(loops); }

}  // namespace hetra::engine::host
#endif
