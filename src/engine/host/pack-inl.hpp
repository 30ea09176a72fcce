// Two vectors that are computed on side by side. A polynomial is one long chain of dependent
// instructions, and a second chain keeps the CPU busy while the first waits.
//
// Variables that hold packs are not `const`, since GCC 12 would keep those in memory.

#if defined(HETRA_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_PACK_INL
#undef HETRA_PACK_INL
#else
#define HETRA_PACK_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <limits>
#include <type_traits>

// Packs serve arithmetic that counts on a fused multiply-add.
#undef HETRA_HAS_PACKS
#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64 && !HWY_HAVE_SCALABLE
#define HETRA_HAS_PACKS

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE::packs {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
struct Pack {
  using Tag = hn::ScalableTag<T>;
  static constexpr std::size_t kHalf = hn::MaxLanes(Tag());
  static constexpr std::size_t kSize = 2 * kHalf;

  hn::Vec<Tag> a;
  hn::Vec<Tag> b;

  HWY_INLINE Pack(hn::Vec<Tag> a, hn::Vec<Tag> b) : a(a), b(b) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix numbers with packs.
  HWY_INLINE Pack(Number x) : a(hn::Set(Tag(), static_cast<T>(x))), b(a) {}
};

template <class T>
struct Mask {
  hn::Mask<hn::ScalableTag<T>> a;
  hn::Mask<hn::ScalableTag<T>> b;
};

/// A parameter that also takes a number.
template <class T>
using Like = std::type_identity_t<Pack<T>>;
template <class T>
using Bits = Pack<hwy::MakeUnsigned<T>>;

template <class T>
constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;

/// The first value for float32, and the second for float64.
template <class T, class Value>
constexpr Value by_type(Value for_float, Value for_double) {
  return sizeof(T) == 4 ? for_float : for_double;
}

#define HETRA_UNARY(name, Type, function)  \
  template <class T>                       \
  HWY_INLINE Type<T> name(Type<T> x) {     \
    return {function(x.a), function(x.b)}; \
  }
HETRA_UNARY(operator-, Pack, hn::Neg)
HETRA_UNARY(operator!, Mask, hn::Not)
HETRA_UNARY(abs, Pack, hn::Abs)
HETRA_UNARY(sqrt, Pack, hn::Sqrt)
HETRA_UNARY(floor, Pack, hn::Floor)
HETRA_UNARY(rint, Pack, hn::Round)
#undef HETRA_UNARY

#define HETRA_BINARY(name, Result, Type, function)                        \
  template <class T>                                                      \
  HWY_INLINE Result<T> name(Type<T> x, std::type_identity_t<Type<T>> y) { \
    return {function(x.a, y.a), function(x.b, y.b)};                      \
  }
#define HETRA_ARITHMETIC(name, function)         \
  HETRA_BINARY(name, Pack, Pack, function)       \
  template <class T, class Number>               \
    requires std::is_arithmetic_v<Number>        \
  HWY_INLINE Pack<T> name(Number x, Pack<T> y) { \
    return name(Pack<T>(x), y);                  \
  }
HETRA_ARITHMETIC(operator+, hn::Add)
HETRA_ARITHMETIC(operator-, hn::Sub)
HETRA_ARITHMETIC(operator*, hn::Mul)
HETRA_ARITHMETIC(operator/, hn::Div)
HETRA_BINARY(operator&, Pack, Pack, hn::And)
HETRA_BINARY(operator^, Pack, Pack, hn::Xor)
HETRA_BINARY(copysign, Pack, Pack, hn::CopySign)
// Targets disagree on what these two give for NaN.
HETRA_BINARY(min, Pack, Pack, hn::Min)
HETRA_BINARY(max, Pack, Pack, hn::Max)
HETRA_BINARY(operator==, Mask, Pack, hn::Eq)
HETRA_BINARY(operator<, Mask, Pack, hn::Lt)
HETRA_BINARY(operator>, Mask, Pack, hn::Gt)
HETRA_BINARY(operator>=, Mask, Pack, hn::Ge)
HETRA_BINARY(operator&, Mask, Mask, hn::And)
HETRA_BINARY(operator|, Mask, Mask, hn::Or)
HETRA_BINARY(operator^, Mask, Mask, hn::Xor)
#undef HETRA_ARITHMETIC
#undef HETRA_BINARY

/// `x * y + z`, `x * y - z` and `z - x * y`, each rounded once.
#define HETRA_TERNARY(name, function)                          \
  template <class T>                                           \
  HWY_INLINE Pack<T> name(Pack<T> x, Like<T> y, Like<T> z) {   \
    return {function(x.a, y.a, z.a), function(x.b, y.b, z.b)}; \
  }
HETRA_TERNARY(fma, hn::MulAdd)
HETRA_TERNARY(fms, hn::MulSub)
HETRA_TERNARY(fnma, hn::NegMulAdd)
#undef HETRA_TERNARY

template <class T>
HWY_INLINE Pack<T> select(Mask<T> mask, Like<T> if_true, Like<T> if_false) {
  return {hn::IfThenElse(mask.a, if_true.a, if_false.a),
          hn::IfThenElse(mask.b, if_true.b, if_false.b)};
}

template <class T>
HWY_INLINE Pack<T> or_zero(Mask<T> mask, Like<T> if_true) {
  return {hn::IfThenElseZero(mask.a, if_true.a), hn::IfThenElseZero(mask.b, if_true.b)};
}

template <class T>
HWY_INLINE bool all(Mask<T> mask) {
  return hn::AllTrue(hn::ScalableTag<T>(), hn::And(mask.a, mask.b));
}

template <class T>
HWY_INLINE Mask<T> everywhere() {
  return Pack<T>(0) == 0;
}

/// A bit for each lane that is true, the first lane's lowest.
template <class T>
HWY_INLINE std::uint32_t lanes_of(Mask<T> mask) {
  std::uint64_t halves[2] = {};
  hn::StoreMaskBits(hn::ScalableTag<T>(), mask.a, reinterpret_cast<std::uint8_t*>(&halves[0]));
  hn::StoreMaskBits(hn::ScalableTag<T>(), mask.b, reinterpret_cast<std::uint8_t*>(&halves[1]));
  return static_cast<std::uint32_t>(halves[0] | halves[1] << Pack<T>::kHalf);
}

template <class To, class From>
HWY_INLINE Pack<To> bit_cast(Pack<From> x) {
  return {hn::BitCast(hn::ScalableTag<To>(), x.a), hn::BitCast(hn::ScalableTag<To>(), x.b)};
}

template <class T>
HWY_INLINE Bits<T> bits_of(Pack<T> x) {
  return bit_cast<hwy::MakeUnsigned<T>>(x);
}

template <int kCount, class T>
HWY_INLINE Pack<T> shift_left(Pack<T> x) {
  return {hn::ShiftLeft<kCount>(x.a), hn::ShiftLeft<kCount>(x.b)};
}

template <int kCount, class T>
HWY_INLINE Pack<T> shift_right(Pack<T> x) {
  return {hn::ShiftRight<kCount>(x.a), hn::ShiftRight<kCount>(x.b)};
}

/// A zero with the sign of `x`. An exclusive or with it multiplies by that sign.
template <class T>
HWY_INLINE Pack<T> sign_of(Pack<T> x) {
  return x & -0.0;
}

template <class T>
HWY_INLINE Mask<T> is_finite(Pack<T> x) {
  return abs(x) < std::numeric_limits<T>::infinity();
}

template <class T>
HWY_INLINE Pack<T> load(const T* from) {
  const hn::ScalableTag<T> d;
  return {hn::LoadU(d, from), hn::LoadU(d, from + Pack<T>::kHalf)};
}

template <class T>
HWY_INLINE void store(Pack<T> x, T* to) {
  const hn::ScalableTag<T> d;
  hn::StoreU(x.a, d, to);
  hn::StoreU(x.b, d, to + Pack<T>::kHalf);
}

/// What a function gives for a pack. Only the lanes that are `ordinary` hold its result: those
/// whose arguments are in the range that its method covers.
template <class T, class Value = Pack<T>>
struct Partial {
  Value value;
  Mask<T> ordinary;
};

}  // namespace hetra::engine::host::HWY_NAMESPACE::packs
HWY_AFTER_NAMESPACE();
#endif

#endif
