#pragma once

// Everything that computes passes through an Engine, so that profiles and transcripts see all of
// it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "engine/plans.hpp"
#include "expr/graph.hpp"
#include "expr/reducers.hpp"
#include "hetra/queue.hpp"
#include "plan/plans.hpp"

namespace hetra::engine {

struct SmallSolvePlan;

/// What to do with the values of a node.
struct Reduction {
  expr::Value value;
  expr::Reducer reducer;
  /// For the reducer's `finish`, in the real type of the values.
  Element divisor;
  /// Room for the plan's results, without gaps.
  std::byte* results;
};

/// For each element of a graph, `bins[bin] = op(bins[bin], value)`.
struct Binning {
  /// One of `expr::kMergingOps`, with a body for the type of the values.
  Op op;
  /// An int64 from 0 up to `bin_count`.
  expr::Value bin;
  expr::Value value;
  std::byte* bins;
  std::int64_t bin_count;
  /// What private copies of the bins start from. Without it, only the bins that are named may be
  /// touched.
  std::optional<Element> identity;
};

/// Evaluates a graph, which ends in its stores, for each element.
using Map = void(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan);

/// The grouping of the merges depends on the plan and the device alone, so results repeat.
using Reduce = void(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
                    std::span<const Reduction> reductions);

/// As in `Reduce`, the grouping depends on the plan and the device alone.
using ScatterReduce = void(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan,
                           const Binning& binning);

using Scan = void(const Queue& queue, const ScanPlan& plan);
using Sort = void(const Queue& queue, const SortPlan& plan);
using Compact = void(const Queue& queue, const CompactPlan& plan);
using Take = void(const Queue& queue, const TakePlan& plan);
using Product = void(const Queue& queue, const ProductPlan& plan);
using SolveSmall = void(const Queue& queue, const SmallSolvePlan& plan);
using Transform = void(const Queue& queue, const TransformPlan& plan);
using Solve = void(const Queue& queue, const SolvePlan& plan);

/// Runs plans, which all have elements, on a queue. A graph's slots are the streams of the plan's
/// space. The caller has claimed all memory for the queue.
struct Engine {
  Map* map;
  Reduce* reduce;
  ScatterReduce* scatter_reduce;
  Scan* scan;
  Sort* sort;
  Compact* compact;
  Product* matmul;
  SolveSmall* solve_small;
  Transform* transform;
  /// Only where `can_solve`.
  Solve* solve = nullptr;
  /// Unless `Limits::takes_runs`, only to merge into one layer whose offsets fit int32.
  Take* take = nullptr;
};

/// The queue's engine. While a profile or a transcript is kept, it first reports each plan to them.
const Engine& engine_for(const Queue& queue);

/// Builds a user's function for the queue, once, or throws with the line of the mistake. A graph
/// may call it only after that. The host's engine takes such a graph in `map` alone.
void check_function(const Queue& queue, std::uint16_t function);

// What a queue's engine can do. The host's can transform and solve everything.

/// Whether `matmul` takes float16 as it is. It then sums in float32.
bool multiplies_halves(const Queue& queue);
TransformLimits transform_limits(const Queue& queue);
bool can_solve(const Queue& queue, Routine routine);
/// For a queue that can solve.
SolverLimits solver_limits(const Queue& queue, DType type);

/// What one kernel of an engine can hold.
struct Limits {
  std::size_t nodes;
  std::size_t parameter_bytes;
  std::int64_t stores;
  std::int64_t reductions;
  /// The longest axis that a graph can fold along.
  std::int64_t row_length;
  /// About what writing an element to memory and reading it back costs, in additions.
  double storing_cost = 24;
  /// Whether it runs a plan that is `in_order`.
  bool keeps_order = false;
  /// Whether `take` does all its work, and sooner than a graph that finds each element.
  bool takes_runs = false;
};
Limits limits_of(const Queue& queue);

}  // namespace hetra::engine
