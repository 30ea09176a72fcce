// One loop for each merging operation and each of its types. An element may need the result of the
// one before, so nothing vectorises, and the baseline instruction set serves every CPU.

#include "engine/host/scatter_loops.hpp"

#include <algorithm>

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"
#include "expr/merging.hpp"

// After the targets, which Highway must know first.
#include "engine/host/bodies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

using ScatterLoops = std::array<PerType<ScatterLoop>, kOps.size()>;

/// A block that names one bin, as sorted indices mostly do, is merged in a register. The order is
/// the same, but no element waits for the store of the one before.
template <class T, T (*Body)(T, T)>
void merge_into_bins(void* bin_data, const i64* at, const void* value_data, i64 count) {
  constexpr i64 kBlock = 32;
  T* const bins = static_cast<T*>(bin_data);
  const T* const values = static_cast<const T*>(value_data);
  for (i64 first = 0; first < count; first += kBlock) {
    const i64 end = std::min(first + kBlock, count);
    const i64 bin = at[first];
    if (at[end - 1] == bin && std::all_of(at + first, at + end, [&](i64 i) { return i == bin; })) {
      T total = bins[bin];
      for (i64 i = first; i < end; ++i) total = Body(total, values[i]);
      bins[bin] = total;
    } else {
#pragma GCC unroll 4
      for (i64 i = first; i < end; ++i) bins[at[i]] = Body(bins[at[i]], values[i]);
    }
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
