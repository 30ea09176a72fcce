// Loops for the elementary functions that compute ordinary arguments in packs. They hand the other
// lanes to the general loop, which knows the special values. Which of the two computes an element
// depends on that element alone.

#include <algorithm>
#include <bit>
#include <limits>

#include "base/types.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/op_table.hpp"
#include "engine/host/runs.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/math_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/complex-inl.hpp"
#include "engine/host/erf-inl.hpp"
#include "engine/host/remainders-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {

#ifdef HETRA_HAS_PACKS
namespace packs {
namespace {

template <class T>
constexpr std::size_t kPackSize = Pack<TypeOf<real_type(dtype_of<T>())>>::kSize;

/// Collects the elements that are not ordinary, and gives them to the general loop many at a time.
/// It copies their operands, which the output may overwrite.
template <class Result, class T>
class Leftovers {
 public:
  Leftovers(Op op, Result* output) : op_(op), output_(output) {}

  /// Takes the lanes of the pack at `first`, but for those that are `ordinary`.
  HWY_NOINLINE void add(const T* a, const T* b, std::size_t first, std::uint32_t ordinary) {
    if (count_ + kPackSize<T> > kRoom) finish();
    constexpr std::uint64_t kAll = (std::uint64_t{1} << kPackSize<T>)-1;
    for (std::uint64_t lanes = kAll ^ ordinary; lanes != 0; lanes &= lanes - 1, ++count_) {
      const std::size_t at = places_[count_] = first + std::countr_zero(lanes);
      inputs_[0][count_] = a[at];
      inputs_[1][count_] = b[at];
    }
  }

  /// Their packs must have been stored.
  HWY_NOINLINE void finish() {
    if (count_ == 0) return;
    Result results[kRoom];
    general_loops().apply[static_cast<std::size_t>(op_)][index_of(dtype_of<T>())](
        results, inputs_[0], inputs_[1], nullptr, count_);
    for (std::size_t i = 0; i < count_; ++i) output_[places_[i]] = results[i];
    count_ = 0;
  }

 private:
  static constexpr std::size_t kRoom = 128;

  Op op_;
  Result* output_;
  std::size_t count_ = 0;
  std::size_t places_[kRoom];
  T inputs_[2][kRoom];
};

/// `count` is a multiple of a pack's size.
template <class Function, class Result, class T>
HWY_NOINLINE void whole_packs(Result* output, const T* a, const T* b, std::size_t count) {
  Leftovers<Result, T> leftovers(Function::kOp, output);
  for (std::size_t i = 0; i < count; i += kPackSize<T>) {
    auto [value, ordinary] = Function::compute(a + i, b + i);
    if constexpr (std::is_floating_point_v<T> && Function::kOp != Op::binary_exponent) {
      if (!all(ordinary)) [[unlikely]] {
        // Missing data is common. Only a second operand of zero or infinity can hide a NaN.
        Pack<T> x = load(a + i);
        Pack<T> size = abs(load(b + i));
        Mask<T> is_nan =
            !((abs(x) >= 0) | (size == 0) | (size == std::numeric_limits<T>::infinity()));
        value = select(is_nan, x + x, value);
        ordinary = ordinary | is_nan;
      }
    }
    if (!all(ordinary)) [[unlikely]] {
      Result results[kPackSize<T>];
      store(value, results);
      leftovers.add(a, b, i, lanes_of(ordinary));
      std::copy_n(results, kPackSize<T>, output + i);
    } else {
      store(value, output + i);
    }
  }
  leftovers.finish();
}

/// Takes any count, by filling the last pack up with copies of an element.
template <class Result, class T>
HWY_NOINLINE void run_packs(void (*whole)(Result*, const T*, const T*, std::size_t), Result* output,
                            const T* a, const T* b, std::size_t count) {
  const std::size_t rest = count % kPackSize<T>;
  const std::size_t most = count - rest;
  whole(output, a, b, most);
  if (rest == 0) return;
  T inputs[2][kPackSize<T>];
  for (std::size_t lane = 0; lane < kPackSize<T>; ++lane) {
    inputs[0][lane] = a[most + std::min(lane, rest - 1)];
    inputs[1][lane] = b[most + std::min(lane, rest - 1)];
  }
  Result results[kPackSize<T>];
  whole(results, inputs[0], inputs[1], kPackSize<T>);
  std::copy_n(results, rest, output + most);
}

template <class Function, class T>
void pack_loop(void* output, const void* a, const void* b, const void*, std::size_t count) {
  using Result = TypeOf<expr::result_of(Function::kOp, dtype_of<T>())>;
  run_packs(whole_packs<Function, Result, T>, static_cast<Result*>(output),
            static_cast<const T*>(a),
            static_cast<const T*>(expr::info(Function::kOp).arity == 1 ? a : b), count);
}

// X(name, arity, types), for each op that has a function of packs.
// clang-format off
#define HETRA_PACK_OPS(X)                                                                         \
  X(exp, 1, kInexact) X(exp2, 1, kInexact) X(expm1, 1, kInexact) X(pow, 2, kInexact)              \
  X(log, 1, kInexact) X(log2, 1, kInexact) X(log10, 1, kInexact) X(log1p, 1, kInexact)            \
  X(sin, 1, kInexact) X(cos, 1, kInexact) X(tan, 1, kInexact)                                     \
  X(asin, 1, kInexact) X(acos, 1, kInexact) X(atan, 1, kInexact)                                  \
  X(sinh, 1, kInexact) X(cosh, 1, kInexact) X(tanh, 1, kInexact)                                  \
  X(asinh, 1, kInexact) X(acosh, 1, kInexact) X(atanh, 1, kInexact)                               \
  X(atan2, 2, kReal) X(hypot, 2, kReal) X(cbrt, 1, kReal) X(logaddexp, 2, kReal)                  \
  X(fmod, 2, kReal) X(remainder, 2, kReal) X(floor_divide, 2, kReal) X(floored_quotient, 2, kReal) \
  X(ldexp, 2, kReal) X(binary_exponent, 1, kReal) X(nextafter, 2, kReal)                          \
  X(abs, 1, kComplex) X(angle, 1, kComplex) X(sign, 1, kComplex) X(sqrt, 1, kComplex)             \
  X(divide, 2, kComplex) X(reciprocal, 1, kComplex) X(erf, 1, kReal) X(ndtr, 1, kReal)
// clang-format on

#define HETRA_LOADS_1 load(a)
#define HETRA_LOADS_2 load(a), load(b)
#define HETRA_FUNCTION(name, arity, types)                   \
  struct Of_##name {                                         \
    static constexpr Op kOp = Op::name;                      \
    template <class T>                                       \
    static HWY_INLINE auto compute(const T* a, const T* b) { \
      return name(HETRA_LOADS_##arity);                      \
    }                                                        \
  };
HETRA_PACK_OPS(HETRA_FUNCTION)
#undef HETRA_FUNCTION

template <int kExponent>
struct FixedPower {
  static constexpr Op kOp = Op::pow;
  template <class T>
  static HWY_INLINE auto compute(const T* a, const T*) {
    return small_power(load(a), T{kExponent});
  }
};

/// The cheapest powers take no longer than a look at each pack's exponents would.
template <class T>
void power_loop(void* output, const void* a, const void* b, const void* c, std::size_t count) {
  const auto* const exponents = static_cast<const T*>(b);
  Loop loop = pack_loop<Of_pow, T>;
  if (count != 0 && (*exponents == 3 || *exponents == -2) && is_one_number(exponents, count)) {
    loop = *exponents == 3 ? pack_loop<FixedPower<3>, T> : pack_loop<FixedPower<-2>, T>;
  }
  loop(output, a, b, c, count);
}

template <class T>
void add_loops(OpLoops& loops) {
  constexpr DType kType = dtype_of<T>();
#define HETRA_ENTER(name, arity, types)                                                         \
  if constexpr (expr::contains(expr::types, kType)) {                                           \
    loops.apply[static_cast<std::size_t>(Op::name)][index_of(kType)] = pack_loop<Of_##name, T>; \
  }
  HETRA_PACK_OPS(HETRA_ENTER)
#undef HETRA_ENTER
  if constexpr (!is_complex(kType))
    loops.apply[static_cast<std::size_t>(Op::pow)][index_of(kType)] = power_loop<T>;
}

}  // namespace
}  // namespace packs

void list_math_loops(OpLoops& loops) {
  packs::add_loops<float>(loops);
  packs::add_loops<double>(loops);
  packs::add_loops<Complex<float>>(loops);
  packs::add_loops<Complex<double>>(loops);
}
#else
void list_math_loops(OpLoops&) {}
#endif

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HWY_EXPORT(list_math_loops);
void use_math_loops(OpLoops& loops) { HWY_DYNAMIC_DISPATCH(list_math_loops)(loops); }

}  // namespace hetra::engine::host
#endif
