// Loops that choose between elements, two operations at a time, and logic on bytes as they lie in
// memory.

#include "engine/host/choice_loops.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/choice_loops.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

template <class T, T (*Body)(T, T, T)>
void ternary_loop(void* output, const void* a, const void* b, const void* c, std::size_t count) {
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    static_cast<T*>(output)[i] =
        Body(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i], static_cast<const T*>(c)[i]);
  }
}

/// One test for NaN serves both steps.
template <class T>
HWY_INLINE T clamp(T x, T low, T high) {
  const T raised = x > low ? x : low;
  const T bounded = raised < high ? raised : high;
  if constexpr (std::is_floating_point_v<T>) {
    const T nan = x + low;
    return std::isunordered(x, low) ? nan : bounded;
  }
  return bounded;
}

template <class T>
HWY_INLINE T if_nan(T x, T if_true, T if_false) {
  return std::isnan(x) ? if_true : if_false;
}

template <class T>
HWY_INLINE T if_finite(T x, T if_true, T if_false) {
  return fabs(x) < highest<T>() ? if_true : if_false;
}

template <Op kOp>
void logic_loop(void* output, const void* a, const void* b, const void*, std::size_t count) {
  const auto* const first = static_cast<const Bool*>(a);
  const auto* const second = static_cast<const Bool*>(kOp == Op::logical_not ? a : b);
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    const Bool x = first[i] != 0;
    const Bool y = second[i] != 0;
    static_cast<Bool*>(output)[i] = kOp == Op::logical_and   ? x & y
                                    : kOp == Op::logical_or  ? x | y
                                    : kOp == Op::logical_xor ? x ^ y
                                                             : x ^ 1;
  }
}

template <class T>
void zero_or_one_loop(void* output, const void* a, const void*, const void*, std::size_t count) {
  HETRA_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i) {
    static_cast<T*>(output)[i] =
        static_cast<T>(std::min<std::uint8_t>(static_cast<const std::uint8_t*>(a)[i], 1));
  }
}

}  // namespace

void list_choice_loops(ChoiceLoops& loops) {
  for_each_type([&]<class T>() {
    constexpr DType kType = dtype_of<T>();
    if constexpr (contains(kInteger | kReal, kType)) {
      loops.clamp[index_of(kType)] = ternary_loop<T, clamp<T>>;
      loops.from_bytes[index_of(kType)] = zero_or_one_loop<T>;
    }
    if constexpr (contains(kReal, kType)) {
      loops.if_nan[index_of(kType)] = ternary_loop<T, if_nan<T>>;
      loops.if_finite[index_of(kType)] = ternary_loop<T, if_finite<T>>;
    }
  });
  const auto set = [&](Op logical, Op bitwise, Loop loop) {
    loops.on_bytes[static_cast<std::size_t>(logical)] =
        loops.on_bytes[static_cast<std::size_t>(bitwise)] = loop;
  };
  set(Op::logical_and, Op::bitwise_and, logic_loop<Op::logical_and>);
  set(Op::logical_or, Op::bitwise_or, logic_loop<Op::logical_or>);
  set(Op::logical_xor, Op::bitwise_xor, logic_loop<Op::logical_xor>);
  set(Op::logical_not, Op::bitwise_invert, logic_loop<Op::logical_not>);
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(ChoiceLoops, choice_loops, list_choice_loops)

}  // namespace hetra::engine::host
#endif
