// One loop for each merging operation and each of its types. An element may need the result of the
// one before, so nothing vectorises, and the baseline instruction set serves every CPU.

#include "engine/host/scatter_loops.hpp"

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"
#include "expr/merging.hpp"

// After the targets, which Highway must know first.
#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

using ScatterLoops = std::array<PerType<ScatterLoop>, kOps.size()>;

template <class T, T (*Body)(T, T)>
void merge_into_bins(void* bins, const i64* at, const void* values, i64 count) {
#pragma GCC unroll 4
  for (i64 i = 0; i < count; ++i) {
    T& bin = static_cast<T*>(bins)[at[i]];
    bin = Body(bin, static_cast<const T*>(values)[i]);
  }
}

template <class T>
constexpr void add_loops(ScatterLoops& loops) {
  constexpr DType kType = dtype_of<T>();
#define HETRA_OP(name, arity, types, rule, description)                                            \
  if constexpr (is_merging(Op::name) && contains(types, kType)) {                                  \
    loops[static_cast<std::size_t>(Op::name)][index_of(kType)] = merge_into_bins<T, op_##name<T>>; \
  }
#include "hetra/ops.def"
#undef HETRA_OP
}

constexpr ScatterLoops kScatterLoops = [] {
  ScatterLoops loops{};
  for_each_type([&]<class T>() { add_loops<T>(loops); });
  return loops;
}();

}  // namespace
}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace hetra::engine::host {

ScatterLoop scatter_loop(Op op, DType type) {
  return HWY_NAMESPACE::kScatterLoops[static_cast<std::size_t>(op)][index_of(type)];
}

}  // namespace hetra::engine::host
