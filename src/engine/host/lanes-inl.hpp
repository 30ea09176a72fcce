// A vector of reals that a body can take for its `T`. The maths library's functions are then
// SLEEF's, so a body that calls them is vectorised too. expr/bodies/all.inc says what it may use.

#if defined(HETRA_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_LANES_INL
#undef HETRA_LANES_INL
#else
#define HETRA_LANES_INL
#endif

#include <hwy/highway.h>

#include <type_traits>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/sleef-inl.hpp"

#ifdef HETRA_SLEEF_F32
HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {

template <class T>
struct LaneMask {
  hn::Mask<hn::ScalableTag<T>> bits;

  HWY_INLINE LaneMask operator&(LaneMask other) const { return {hn::And(bits, other.bits)}; }
  HWY_INLINE LaneMask operator|(LaneMask other) const { return {hn::Or(bits, other.bits)}; }
  HWY_INLINE LaneMask operator!() const { return {hn::Not(bits)}; }
};

template <class T>
struct Lanes {
  using Tag = hn::ScalableTag<T>;
  hn::Vec<Tag> vector;

  // NOLINTBEGIN(google-explicit-constructor): a body mixes numbers with its `T`.
  HWY_INLINE Lanes(hn::Vec<Tag> vector) : vector(vector) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  HWY_INLINE Lanes(Number x) : vector(hn::Set(Tag(), static_cast<T>(x))) {}
  // NOLINTEND(google-explicit-constructor)
};

template <class T>
struct BodyTypes<Lanes<T>> {
  using Element = T;
  using Mask = LaneMask<T>;
};

/// Either operand may be a number.
#define HETRA_OPERATOR(symbol, Result, function)                                       \
  template <class T>                                                                   \
  HWY_INLINE Result<T> operator symbol(Lanes<T> a, std::type_identity_t<Lanes<T>> b) { \
    return {function(a.vector, b.vector)};                                             \
  }                                                                                    \
  template <class T, class Number>                                                     \
    requires std::is_arithmetic_v<Number>                                              \
  HWY_INLINE Result<T> operator symbol(Number a, Lanes<T> b) {                         \
    return Lanes<T>(a) symbol b;                                                       \
  }
HETRA_OPERATOR(+, Lanes, hn::Add)
HETRA_OPERATOR(-, Lanes, hn::Sub)
HETRA_OPERATOR(*, Lanes, hn::Mul)
HETRA_OPERATOR(/, Lanes, hn::Div)
HETRA_OPERATOR(<, LaneMask, hn::Lt)
HETRA_OPERATOR(<=, LaneMask, hn::Le)
HETRA_OPERATOR(>, LaneMask, hn::Gt)
HETRA_OPERATOR(>=, LaneMask, hn::Ge)
#undef HETRA_OPERATOR

template <class T>
HWY_INLINE LaneMask<T> operator==(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  return {hn::Eq(a.vector, b.vector)};
}

/// Highway's own is false for NaN on some targets.
template <class T>
HWY_INLINE LaneMask<T> operator!=(Lanes<T> a, std::type_identity_t<Lanes<T>> b) {
  return !(a == b);
}

template <class T>
HWY_INLINE Lanes<T> operator-(Lanes<T> x) {
  return hn::Neg(x.vector);
}

template <class T>
HWY_INLINE bool any_lane(LaneMask<T> mask) {
  return !hn::AllFalse(hn::ScalableTag<T>(), mask.bits);
}

template <class T>
HWY_INLINE Lanes<T> blend(LaneMask<T> mask, Lanes<T> if_true, Lanes<T> if_false) {
  return hn::IfThenElse(mask.bits, if_true.vector, if_false.vector);
}

#define HETRA_FUNCTION(name, function)                 \
  template <class T, class... Rest>                    \
  HWY_INLINE Lanes<T> name(Lanes<T> x, Rest... rest) { \
    return function(x.vector, rest.vector...);         \
  }
HETRA_FUNCTION(fabs, hn::Abs)
HETRA_FUNCTION(copysign, hn::CopySign)
HETRA_FUNCTION(floor, hn::Floor)
HETRA_FUNCTION(rint, hn::Round)
HETRA_FUNCTION(sqrt, hn::Sqrt)
#define HETRA_ROUTINE(name, arity, accuracy) HETRA_FUNCTION(name, sleef::name)
HETRA_SLEEF_ROUTINES(HETRA_ROUTINE)
#undef HETRA_ROUTINE
#undef HETRA_FUNCTION

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
