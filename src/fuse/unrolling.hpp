#pragma once

#include "base/shape.hpp"
#include "expr/graph.hpp"
#include "expr/reducers.hpp"

namespace hetra::fuse {

/// Calls `visit(indices)` for each combination along `axes`, in C order. The others stay zero.
template <class Visit>
void for_each_index(const Dims& extents, AxisSet axes, const Visit& visit) {
  Dims at(extents.size(), 0);
  for (bool has_more = true; has_more;) {
    visit(at);
    has_more = false;
    for (std::size_t axis = extents.size(); !has_more && axis-- > 0;) {
      if (!axes[axis]) continue;
      has_more = ++at[axis] < extents[axis];
      if (!has_more) at[axis] = 0;
    }
  }
}

/// A reduction of a few values, written out as element-wise operations.
class Unrolled {
 public:
  Unrolled(expr::Graph& graph, expr::Reducer reducer, const Element& divisor)
      : graph_(graph), reducer_(reducer), divisor_(divisor) {}

  void add(expr::Value element);
  expr::Value finish();

 private:
  /// Part by part, if it is complex.
  expr::Value divided(expr::Value value);
  expr::Value squared_deviations();

  expr::Graph& graph_;
  const expr::Reducer reducer_;
  const Element divisor_;
  SmallVector<expr::Value, 32> elements_;
  expr::Value total_ = 0;
  expr::Value position_ = 0;
};

}  // namespace hetra::fuse
