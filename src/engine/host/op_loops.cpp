// One loop for each row of the op table and each of its types.

#include "engine/host/op_table.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/op_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"
#include "engine/host/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

template <class Result, class T, Result (*Body)(T)>
void unary_loop(void* output, const void* a, const void*, const void*, std::size_t count) {
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    static_cast<Result*>(output)[i] = Body(static_cast<const T*>(a)[i]);
  }
}

template <class Result, class T, Result (*Body)(T, T)>
void binary_loop(void* output, const void* a, const void* b, const void*, std::size_t count) {
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    static_cast<Result*>(output)[i] =
        Body(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]);
  }
}

/// The maths library's `hypot` does not vectorise, and is needed only where a square leaves the
/// range of float64.
template <class T>
void magnitude_loop(void* output, const void* a, const void*, const void*, std::size_t count) {
  const auto* const numbers = static_cast<const T*>(a);
  auto* const results = static_cast<PartOf<T>*>(output);
  const auto squared = [&](std::size_t i) HWY_ATTR {
    const double re = numbers[i].re;
    const double im = numbers[i].im;
    return re * re + im * im;
  };
  const auto is_extreme = [&](std::size_t i) HWY_ATTR {
    const bool is_zero = (numbers[i].re == 0) & (numbers[i].im == 0);
    return !(((squared(i) > 0x1p-960) & (squared(i) < 0x1p1023)) | is_zero);
  };
  i64 extremes = 0;
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    extremes += is_extreme(i) ? 1 : 0;
    results[i] = static_cast<PartOf<T>>(sqrt(squared(i)));
  }
  for (std::size_t i = 0; extremes != 0 && i < count; ++i) {
    if (is_extreme(i)) results[i] = op_abs<T>(numbers[i]);
  }
}

template <class T>
constexpr void add_loops(OpLoops& loops) {
  constexpr DType kType = dtype_of<T>();
#define HETRA_LOOP_1 unary_loop
#define HETRA_LOOP_2 binary_loop
#define HETRA_OP(name, arity, types, rule, description)                          \
  if constexpr (contains(types, kType)) {                                        \
    loops.apply[static_cast<std::size_t>(Op::name)][index_of(kType)] =           \
        HETRA_LOOP_##arity<TypeOf<result_of(Op::name, kType)>, T, op_##name<T>>; \
  }
#include "hetra/ops.def"
#undef HETRA_OP
  if constexpr (is_complex(kType)) {
    loops.compose[index_of(kType)] = binary_loop<T, PartOf<T>, compose<T>>;
    loops.apply[static_cast<std::size_t>(Op::abs)][index_of(kType)] = magnitude_loop<T>;
  }
}

constexpr OpLoops kScalarLoops = [] {
  OpLoops loops{};
  for_each_type([&]<class T>() { add_loops<T>(loops); });
  return loops;
}();

}  // namespace

void list_op_loops(OpLoops& loops) {
  loops = kScalarLoops;
  use_vector_math(loops);
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(OpLoops, general_loops, list_op_loops)

}  // namespace hetra::engine::host
#endif
