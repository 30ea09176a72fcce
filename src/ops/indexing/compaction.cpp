#include "ops/indexing/compaction.hpp"

#include <numeric>

#include "array/computation.hpp"
#include "array/tracing.hpp"
#include "base/arithmetic.hpp"
#include "engine/engine.hpp"
#include "hetra/indexing.hpp"
#include "hetra/reductions.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {
namespace {

Array as_mask(const Array& condition) {
  Array mask = asarray(condition, {.dtype = DType::boolean, .order = Order::c});
  const bool will_do = is_in_process(mask.queue()) || is_aligned(address_of(mask), 16);
  return will_do ? mask : asarray(mask, {}, Copy::always);
}

/// Counts that are few go straight to the host's memory, and the host adds them up. It must wait
/// for their total anyway, and this spares the launches of a scan and a copy.
Array room_for_counts(const Array& mask) {
  constexpr std::int64_t kMostForHost = 4096;
  const Queue& queue = mask.queue();
  const std::int64_t tiles = ceil_div(mask.size(), engine::CompactPlan::kTile);
  const bool is_for_host = is_in_process(queue) ||
                           (tiles <= kMostForHost && queue.device().info().offers(UsmKind::host));
  return empty({tiles}, {DType::int64, queue, is_for_host ? UsmKind::host : UsmKind::device});
}

}  // namespace

Compaction::Compaction(const Array& condition)
    : mask_(as_mask(condition)), ends_(room_for_counts(mask_)) {
  if (mask_.size() == 0) return;
  run(nullptr, nullptr, false);
  if (ends_.usm_kind() != UsmKind::host) {
    ends_ = cumulative_sum(ends_);
    count_ = static_cast<std::int64_t>(index(ends_, {-1}).item().real());
    return;
  }
  if (!is_in_process(mask_.queue())) mask_.queue().impl().wait();
  const std::span counts(reinterpret_cast<std::int64_t*>(address_of(ends_)), ends_.size());
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  count_ = counts.back();
}

Array Compaction::pick(const Array& x, UsmKind kind) const {
  Array result = empty({count_}, {x.dtype(), x.queue(), kind});
  if (count_ == 0) return result;
  const Array full = asarray(x, {.order = Order::c});
  run(&result, &full, false);
  return result;
}

Array Compaction::positions(UsmKind kind) const {
  Array result = empty({count_}, {DType::int64, mask_.queue(), kind});
  if (count_ != 0) run(&result, nullptr, false);
  return result;
}

void Compaction::expand(const Array& x, const Array& values) const {
  if (count_ == 0) return;
  const bool is_own_mask = x.memory().impl().may_overlap(mask_.memory().impl());
  if (is_in_process(x.queue()) && !is_own_mask && Tracing::active == nullptr) {
    const Array vector = apart_from(asarray(values, {.dtype = x.dtype(), .order = Order::c}), x);
    return run(&vector, &x, true);
  }
  const Array source = apart_from(values, x);
  const Array targets = positions(UsmKind::device);
  Computation computation(x.queue(), targets.shape());
  const expr::Value value = computation.read(source);
  computation.scatter(x, computation.read(targets), value);
}

void Compaction::run(const Array* vector, const Array* full, bool expands) const {
  const Queue& queue = mask_.queue();
  const auto address = [](const Array* x) { return x != nullptr ? address_of(*x) : nullptr; };
  const engine::CompactPlan plan{address_of(mask_),
                                 mask_.size(),
                                 reinterpret_cast<std::int64_t*>(address_of(ends_)),
                                 address(expands ? full : vector),
                                 vector != nullptr ? vector->dtype() : DType::int64,
                                 address(expands ? vector : full),
                                 expands};
  use_arrays(queue, {&mask_, vector != nullptr ? vector : &mask_, full != nullptr ? full : &mask_},
             [&] { engine::engine_for(queue).compact(queue, plan); });
}

}  // namespace hetra
