// Floating-point arithmetic two operations at a time, on runs and on single numbers.

#include <utility>

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/chain_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <Inner kInner, Outer kOuter, class Tag, class T>
HWY_INLINE void compute(Tag d, T* output, const T* a, const T* b, const T* c) {
  auto value = hn::LoadU(d, a);
  const auto second = hn::LoadU(d, b);
  if constexpr (kInner == Inner::add) {
    value = hn::Add(value, second);
  } else if constexpr (kInner == Inner::multiply) {
    value = hn::Mul(value, second);
  } else if constexpr (kInner == Inner::divide) {
    value = hn::Div(value, second);
  } else {
    value = hn::Sub(value, second);
    if constexpr (kInner == Inner::squared_difference) value = hn::Mul(value, value);
  }
  if constexpr (kOuter == Outer::add) value = hn::Add(value, hn::LoadU(d, c));
  if constexpr (kOuter == Outer::subtract) value = hn::Sub(value, hn::LoadU(d, c));
  if constexpr (kOuter == Outer::subtract_from) value = hn::Sub(hn::LoadU(d, c), value);
  if constexpr (kOuter == Outer::multiply) value = hn::Mul(value, hn::LoadU(d, c));
  hn::StoreU(value, d, output);
}

template <class T, Inner kInner, Outer kOuter>
void chain(void* output, Run first, Run second, Run third, std::size_t count) {
  constexpr std::size_t kLine = 64 / sizeof(T);
  const hn::CappedTag<T, kLine> d;
  auto* result = static_cast<T*>(output);
  const auto* a = static_cast<const T*>(first.data);
  const auto* b = static_cast<const T*>(second.data);
  const auto* c = static_cast<const T*>(third.data);
  for (; count >= kLine; count -= kLine, result += kLine) {
    for (std::size_t i = 0; i < kLine; i += hn::Lanes(d)) {
      compute<kInner, kOuter>(d, result + i, a + i, b + i, c + i);
    }
    a += first.step * kLine;
    b += second.step * kLine;
    c += third.step * kLine;
  }
#pragma GCC unroll 1
  for (std::size_t i = 0; i < count; ++i) {
    compute<kInner, kOuter>(hn::CappedTag<T, 1>(), result + i, a + i, b + i, c + i);
  }
}

}  // namespace

void list_chain_loops(ChainLoops& loops) {
  constexpr auto kOuters = static_cast<std::size_t>(Outer::count);
  const auto add = [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
    ((loops[0][kAt / kOuters][kAt % kOuters] =
          chain<float, Inner{kAt / kOuters}, Outer{kAt % kOuters}>,
      loops[1][kAt / kOuters][kAt % kOuters] =
          chain<double, Inner{kAt / kOuters}, Outer{kAt % kOuters}>),
     ...);
  };
  add(std::make_index_sequence<kOuters* static_cast<std::size_t>(Inner::count)>());
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(ChainLoops, chain_loops, list_chain_loops)

}  // namespace hetra::engine::host
#endif
