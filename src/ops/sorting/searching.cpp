#include "hetra/searching.hpp"

#include <bit>

#include "array/computation.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "ops/indexing/compaction.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

using expr::Value;

/// A binary search takes this many halvings in each pass over the values.
constexpr int kStepsPerPass = 8;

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
  const Array sorted =
      asarray(sorter != nullptr ? take(given, *sorter) : given, {.dtype = type, .order = Order::c});
  const Dims shape = values.array() != nullptr ? values.array()->shape() : Dims();
  const std::int64_t length = sorted.size();

  // Each step moves on by a power of two, if all the elements that it passes go before the value.
  Array found = zeros(shape, {DType::int64, queue, kind});
  for (auto step = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(length)); step != 0;) {
    Computation computation(queue, shape);
    expr::Graph& graph = computation.graph();
    const Value value = computation.read(values, type);
    Value position = computation.read(found);
    for (int i = 0; i < kStepsPerPass; ++i, step /= 2) {
      const Value further = graph.apply(Op::minimum, graph.apply(Op::add, position, step), length);
      const Value passed = computation.gather(sorted, graph.apply(Op::subtract, further, 1));
      position = side == Side::left
                     ? graph.select(graph.apply(Op::sorts_before, type, {passed, value}),
                                    DType::int64, further, position)
                     : graph.select(graph.apply(Op::sorts_before, type, {value, passed}),
                                    DType::int64, position, further);
    }
    computation.write(found, position);
  }
  return found;
}

}  // namespace hetra
