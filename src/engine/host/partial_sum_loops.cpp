#include "engine/host/partial_sum_loops.hpp"

#include <algorithm>

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/partial_sum_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void sum_rows(double* values, std::int64_t rows, std::int64_t columns) {
  const hn::ScalableTag<double> d;
  constexpr std::int64_t kLanes = hn::MaxLanes(d);
  constexpr std::int64_t kVectors = kPartialSums / kLanes;
  for (std::int64_t row = 0; row < rows; ++row) {
    const double* const line = values + row * columns;
    hn::Vec<decltype(d)> vectors[kVectors];
    for (auto& vector : vectors) vector = hn::Zero(d);
    std::int64_t at = 0;
    for (; at + kPartialSums <= columns; at += kPartialSums) {
      for (std::int64_t k = 0; k < kVectors; ++k) {
        vectors[k] = hn::Add(vectors[k], hn::LoadU(d, line + at + k * kLanes));
      }
    }
    double sums[kPartialSums];
    for (std::int64_t k = 0; k < kVectors; ++k) hn::StoreU(vectors[k], d, sums + k * kLanes);
    for (std::int64_t k = 0; at + k < columns; ++k) sums[k] += line[at + k];
    std::copy_n(sums, kPartialSums, values + row * kPartialSums);
  }
}

}  // namespace

void pick_partial_sum_loop(PartialSumLoop& loop) { loop = sum_rows; }

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(PartialSumLoop, partial_sum_loop, pick_partial_sum_loop)

}  // namespace hetra::engine::host
#endif
