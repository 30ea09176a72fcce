#include "hetra/searching.hpp"

#include "array/computation.hpp"
#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "ops/indexing/compaction.hpp"
#include "ops/manipulation/views.hpp"
#include "ops/sorting/sorted_as.hpp"

namespace hetra {
namespace {

using expr::Value;

void check_same_shape(const Array& condition, const Array& x) {
  if (condition.shape() != x.shape()) {
    fail(Errc::value, "the condition has shape ", condition.shape(), " and the array ", x.shape(),
         "; they must be equal");
  }
}

}  // namespace

std::vector<Array> nonzero(const Array& x) {
  if (x.ndim() == 0) fail(Errc::value, "nonzero needs an array with axes; reshape it to (1,)");
  Array rest = Compaction(x).positions(x.usm_kind());
  std::vector<Array> indices(x.ndim(), rest);
  for (std::size_t axis = x.ndim() - 1; axis > 0; --axis) {
    indices[0] = floor_divide(rest, x.shape()[axis]);
    indices[axis] = rest - indices[0] * x.shape()[axis];
    rest = indices[0];
  }
  return indices;
}

Array extract(const Array& condition, const Array& x) {
  const UsmKind kind = place({x, condition}).kind;
  check_same_shape(condition, x);
  return Compaction(condition).pick(x, kind);
}

void place(const Array& x, const Array& condition, const Array& values) {
  place({x, condition, values});
  check_writable(x);
  check_same_shape(condition, x);
  if (values.ndim() != 1) {
    fail(Errc::value, "the values must be a vector, not of shape ", values.shape());
  }
  const Array mask = asarray(condition, {.dtype = DType::boolean});
  if (values.size() == 0) {
    if (any(mask).item().real() != 0) fail(Errc::value, "there are elements to set, but no values");
    return;
  }
  // Counting costs the host no wait.
  if (is_in_process(x.queue()) && x.is_c_contiguous() && Tracing::active == nullptr) {
    const Compaction compaction(mask);
    const Array enough = slice_of(values, 0, 0, std::min(values.size(), compaction.count()));
    if (enough.size() == 0) return;
    const Array repeated = tile(enough, {ceil_div(compaction.count(), enough.size())});
    return compaction.expand(x, slice_of(repeated, 0, 0, compaction.count()));
  }
  const Array counts = reshape(cumulative_sum(flattened(mask)), mask.shape());
  const Array source = apart_from(values, x);
  Computation computation(x.queue(), x.shape());
  expr::Graph& graph = computation.graph();
  const Value turn = graph.apply(
      Op::remainder, graph.apply(Op::subtract, computation.read(counts), 1), source.size());
  const std::array parts{
      computation.read(mask),
      computation.gather(source, graph.apply(Op::multiply, turn, source.strides()[0])),
      computation.read(x)};
  computation.write(x, graph.select(parts[0], x.dtype(), parts[1], parts[2]));
}

Array searchsorted(const Array& given, const Operand& values, Side side, const Array* sorter) {
  const auto [queue, kind] = place({given, values, sorter != nullptr ? *sorter : given});
  if (given.ndim() != 1) {
    fail(Errc::value, "the sorted array must be a vector, not of shape ", given.shape());
  }
  if (sorter != nullptr && (!is_integer(sorter->dtype()) || sorter->shape() != given.shape())) {
    fail(Errc::value, "sorter must be integers of shape ", given.shape(), ", not ", sorter->dtype(),
         " of ", sorter->shape());
  }
  const DType type = common_type(queue, {given, values});
  const Dims shape = values.array() != nullptr ? values.array()->shape() : Dims();
  if (given.size() == 0) return zeros(shape, {DType::int64, queue, kind});
  const Array sorted = asarray(sorter != nullptr ? take(given, *sorter) : given,
                               {.dtype = sorted_as(type), .order = Order::c});
  Computation computation(queue, shape);
  const Op passes = side == Side::left ? Op::less : Op::less_equal;
  return computation.collect(computation.search(sorted, passes, computation.read(values, type)),
                             kind);
}

}  // namespace hetra
