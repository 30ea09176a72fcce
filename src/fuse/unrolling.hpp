#pragma once

// Writes a short loop out, with nodes of its own for each index.

#include <cstdint>

#include "base/shape.hpp"
#include "expr/graph.hpp"
#include "expr/reducers.hpp"

namespace hetra::fuse {

/// Axes up to this long may be unrolled into a kernel's graph.
inline constexpr std::int64_t kShortAxis = 32;

/// Steps `index` to the next combination along `axes`, in C order, and leaves its other axes alone.
/// After the last combination it goes back to zeros, and returns false.
inline bool next_index(Dims& index, const Dims& extents, AxisSet axes) {
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    if (!axes[axis]) continue;
    if (++index[axis] < extents[axis]) return true;
    index[axis] = 0;
  }
  return false;
}

/// Whether `UnrolledReduction` is as safe as a loop, for `length` elements of `type`.
bool can_unroll(expr::Reducer reducer, DType type, std::int64_t length);

/// A reduction of 1 to `kShortAxis` values, written out as element-wise operations. For example,
/// the mean of three becomes `((a + b) + c) / 3`.
class UnrolledReduction {
 public:
  UnrolledReduction(expr::Graph& graph, expr::Reducer reducer, const Element& divisor)
      : graph_(graph), reducer_(reducer), divisor_(divisor) {}

  void add(expr::Value element);
  expr::Value finish();

 private:
  /// `value` over the divisor; part by part, if it is complex.
  expr::Value divided(expr::Value value);
  expr::Value squared_deviations();

  expr::Graph& graph_;
  const expr::Reducer reducer_;
  const Element divisor_;
  SmallVector<expr::Value, kShortAxis> elements_;
  /// The elements so far, merged, and the position of the best of them.
  expr::Value merged_ = 0;
  expr::Value position_ = 0;
};

}  // namespace hetra::fuse
