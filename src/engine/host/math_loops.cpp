// Loops for the elementary functions that compute ordinary arguments in packs. They hand the other
// lanes to the general loop, which knows the special values. Which of the two computes an element
// depends on that element alone.

#include <algorithm>
#include <bit>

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

/// Stores a pack of `results`, with what the general loop gives for all but the `ordinary` lanes.
template <class Result, class T>
HWY_NOINLINE void store_mixed(Op op, Result* output, Result* results, const T* a, const T* b,
                              std::uint32_t ordinary) {
  std::size_t lanes[kPackSize<T>];
  T inputs[2][kPackSize<T>];
  std::size_t count = 0;
  for (std::size_t lane = 0; lane < kPackSize<T>; ++lane) {
    lanes[count] = lane;
    inputs[0][count] = a[lane];
    inputs[1][count] = b[lane];
    count += ~ordinary >> lane & 1;
  }
  Result redone[kPackSize<T>];
  general_loops().apply[static_cast<std::size_t>(op)][index_of(dtype_of<T>())](
      redone, inputs[0], inputs[1], nullptr, count);
  for (std::size_t i = 0; i < count; ++i) results[lanes[i]] = redone[i];
  std::copy_n(results, kPackSize<T>, output);
}

/// `count` is a multiple of a pack's size.
template <class Function, class Result, class T>
HWY_NOINLINE void whole_packs(Result* output, const T* a, const T* b, std::size_t count) {
  for (std::size_t i = 0; i < count; i += kPackSize<T>) {
    const auto [value, ordinary] = Function::compute(a + i, b + i);
    if (all(ordinary)) [[likely]] {
      store(value, output + i);
    } else {
      Result results[kPackSize<T>];
      store(value, results);
      store_mixed(Function::kOp, output + i, results, a + i, b + i, lanes_of(ordinary));
    }
  }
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
