#pragma once

// From strides to loops. Plans are for spaces with at least one element, and have at least one
// axis.

#include <cstddef>
#include <cstdint>

#include "base/shape.hpp"
#include "plan/space.hpp"

namespace hetra::plan {

/// Visits each element once, in the output's memory order.
struct MapPlan {
  Space space;
  /// Some input is fastest along the last axis but one, so the last two are best walked in blocks.
  bool transposed;
  /// The last axis is one that the graph folds along. A store with no stride there writes once.
  bool by_rows = false;
  /// The elements must be taken one after another, in C order.
  bool in_order = false;
};

MapPlan plan_map(Space space, std::size_t output);
MapPlan plan_in_order(const Space& space);
MapPlan plan_rows(const Space& space, std::size_t output, std::size_t row_axis);

/// A space of two groups of axes, kept and reduced, with the one that is faster in memory last.
/// Results are numbered in C order of the kept group, and elements in C order of the reduced one.
struct ReducePlan {
  Space space;
  /// The number of axes in the first group.
  std::size_t outer_rank;
  bool reduces_last;
  std::int64_t results;
  /// The number of elements behind each result.
  std::int64_t length;
  /// The original kept axes, in the order in which the results lie.
  Dims result_order;
};

/// `keep_order` keeps the elements' numbering that of the original reduced axes.
ReducePlan plan_reduce(const Space& space, AxisSet reduced, bool keep_order);

/// Whether writing `output` element by element could change what is yet to be read from `input`.
bool may_clobber(const Space& space, std::size_t output, std::size_t input);

}  // namespace hetra::plan
