// The scalar bodies as templates, once for each of Highway's targets.

#if defined(HETRA_BODIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_BODIES_INL
#undef HETRA_BODIES_INL
#else
#define HETRA_BODIES_INL
#endif

#include <hwy/highway.h>

#include <cmath>

#include "base/types.hpp"
#include "expr/type_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace expr;  // NOLINT(google-build-using-namespace): the bodies name its type sets.

using i64 = std::int64_t;
using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::ceil,
    std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1,
    std::fabs, std::floor, std::fma, std::fmax, std::fmin, std::fmod, std::hypot, std::ilogb,
    std::ldexp, std::log, std::log10, std::log1p, std::log2, std::nextafter, std::pow, std::rint,
    std::sin, std::sinh, std::sqrt, std::tan, std::tanh, std::tgamma, std::trunc;

/// glibc's is out by up to 4 ULP in double precision.
template <class T>
T cbrt(T x) {
  return static_cast<T>(std::cbrt(static_cast<long double>(x)));
}

/// The standard ones write the sign to a global variable, on which threads would race.
inline float lgamma(float x) {
  int sign = 0;
  return lgammaf_r(x, &sign);
}
inline double lgamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

/// A body's `T` is one element here, and a vector of them in lanes-inl.hpp.
template <class T>
struct BodyTypes {
  using Element = T;
  using Mask = bool;
};
inline bool any_lane(bool mask) { return mask; }
template <class T>
T blend(bool mask, T if_true, T if_false) {
  return mask ? if_true : if_false;
}

template <class T>
constexpr DType kElementType = dtype_of<typename BodyTypes<T>::Element>();
template <class T>
using PartOf = TypeOf<real_type(kElementType<T>)>;
template <class T>
using WrapsIn = std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>;

// Not forced inline: the complex functions call one another, and gain nothing from it.
#define FOR(types)                                              \
  template <class T, class R = PartOf<T>, class U = WrapsIn<T>, \
            class Mask = typename BodyTypes<T>::Mask>           \
    requires(contains(types, kElementType<T>))                  \
  inline
#define RECORD                            \
  template <class T, class R = PartOf<T>> \
  struct
#define EXP_OVERFLOWS_EARLY true
#define OPAQUE
#define UNROLL _Pragma("GCC unroll 32")
#define ANY any_lane
#define SELECT(mask, a, b) blend(mask, T(a), T(b))
#define BRANCH(mask, a, b) blend(mask, ANY(mask) ? T(a) : T(0), ANY(!(mask)) ? T(b) : T(0))
#if __has_builtin(__builtin_assoc_barrier)
#define ROUNDED __builtin_assoc_barrier
#else
#define ROUNDED
#endif
#include "expr/bodies/all.inc"
#undef EXP_OVERFLOWS_EARLY
#undef OPAQUE
#undef UNROLL
#undef ANY
#undef SELECT
#undef BRANCH
#undef ROUNDED
#undef FOR
#undef RECORD

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Tells the compiler that a loop's iterations are independent, so that it needs no overlap checks.
#ifndef HETRA_INDEPENDENT
#ifdef __clang__
#define HETRA_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define HETRA_INDEPENDENT _Pragma("GCC ivdep")
#endif
#endif

// Keeps a short loop whole until it has been vectorised; unrolled first, it would stay scalar.
#define HETRA_LANEWISE _Pragma("GCC unroll 4")

#endif
