#pragma once

#include <cstddef>

#include "expr/graph.hpp"
#include "expr/reducers.hpp"
#include "hetra/queue.hpp"
#include "plan/plans.hpp"

namespace hetra::engine {

/// What to do with the values of a graph's last node.
struct Reduction {
  expr::Reducer reducer;
  /// For the reducer's `finish`, in the real type of the values.
  Element divisor;
  /// Room for the plan's results, without gaps.
  std::byte* results;
};

/// Evaluates a graph, which ends in a store, for each element.
using Map = void(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan);

/// The grouping of the merges depends on the plan and the device alone, so results repeat.
using Reduce = void(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
                    const Reduction& reduction);

/// Runs plans on a queue. A graph's slots are the streams of the plan's space, whose memory the
/// caller has claimed for the queue.
struct Engine {
  Map* map;
  Reduce* reduce;
};

/// Precompiled SIMD loops over tiles, on the thread pool.
namespace host {
Map map;
Reduce reduce;
}  // namespace host

/// Generated kernels.
namespace device {
Map map;
Reduce reduce;
}  // namespace device

inline Engine engine_for(const Queue& queue) {
  return queue.device().info().backend == Backend::host ? Engine{host::map, host::reduce}
                                                        : Engine{device::map, device::reduce};
}

}  // namespace hetra::engine
