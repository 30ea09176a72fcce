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
using std::atan2, std::copysign, std::cos, std::cosh, std::exp, std::fabs, std::floor, std::fmax,
    std::fmin, std::fmod, std::hypot, std::log, std::log1p, std::pow, std::sin, std::sinh,
    std::sqrt;

template <class T>
using PartOf = TypeOf<real_type(dtype_of<T>())>;
template <class T>
using WrapsIn = std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>;

#define FOR(types)                                              \
  template <class T, class R = PartOf<T>, class U = WrapsIn<T>> \
    requires(contains(types, dtype_of<T>()))                    \
  HWY_INLINE
#define RECORD       \
  template <class T> \
  struct
#include "expr/bodies/all.inc"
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

#endif
