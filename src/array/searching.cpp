#include "hetra/searching.hpp"

#include <bit>

#include "array/computation.hpp"
#include "base/text.hpp"
#include "hetra/hetra.hpp"

namespace hetra {
namespace {

using expr::Value;

/// A binary search takes this many halvings in each pass over the values.
constexpr int kStepsPerPass = 8;

/// Numbers the true elements of a mask, in C order.
class Ranks {
 public:
  explicit Ranks(const Array& condition)
      : mask_(asarray(condition, {.dtype = DType::boolean})),
        counts_(reshape(cumulative_sum(flattened(mask_)), mask_.shape())) {}

  /// Waits for the queue.
  std::int64_t total() const {
    return counts_.size() == 0
               ? 0
               : static_cast<std::int64_t>(index(flattened(counts_), {-1}).item().real());
  }

  Value is_true(Computation& computation) const { return computation.read(mask_); }
  Value rank(Computation& computation) const {
    return computation.graph().apply(Op::subtract, computation.read(counts_), 1);
  }

  /// A vector of `length`, the total, of what `build(computation)` gives for the true elements.
  template <class Build>
  Array compact(std::int64_t length, DType type, UsmKind kind, const Build& build) const {
    Array result = empty({length}, {type, mask_.queue(), kind});
    if (length == 0) return result;
    Computation computation(mask_.queue(), mask_.shape());
    const std::array parts{is_true(computation), rank(computation),
                           computation.read(expr::kNowhere, DType::int64)};
    const Value offset = computation.graph().select(parts[0], DType::int64, parts[1], parts[2]);
    computation.scatter(result, offset, build(computation));
    return result;
  }

 private:
  Array mask_;
  Array counts_;
};

void check_same_shape(const Array& condition, const Array& x) {
  if (condition.shape() != x.shape()) {
    fail(Errc::value, "the condition has shape ", condition.shape(), " and the array ", x.shape(),
         "; they must be equal");
  }
}

}  // namespace

std::vector<Array> nonzero(const Array& x) {
  if (x.ndim() == 0) fail(Errc::value, "nonzero needs an array with axes; reshape it to (1,)");
  const Ranks ranks(x);
  const std::int64_t length = ranks.total();
  std::vector<Array> indices;
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    Dims steps(x.ndim(), 0);
    steps[axis] = 1;
    indices.push_back(
        ranks.compact(length, DType::int64, x.usm_kind(),
                      [&](Computation& computation) { return computation.count(0, steps); }));
  }
  return indices;
}

Array extract(const Array& condition, const Array& x) {
  const UsmKind kind = place({x, condition}).kind;
  check_same_shape(condition, x);
  const Ranks ranks(condition);
  return ranks.compact(ranks.total(), x.dtype(), kind,
                       [&](Computation& computation) { return computation.read(x); });
}

void place(const Array& x, const Array& condition, const Array& values) {
  place({x, condition, values});
  check_writable(x);
  check_same_shape(condition, x);
  if (values.ndim() != 1) {
    fail(Errc::value, "the values must be a vector, not of shape ", values.shape());
  }
  const Ranks ranks(condition);
  if (values.size() == 0) {
    if (ranks.total() != 0) fail(Errc::value, "there are elements to set, but no values");
    return;
  }
  const Array source = apart_from(values, x);
  Computation computation(x.queue(), x.shape());
  expr::Graph& graph = computation.graph();
  const Value turn = graph.apply(Op::remainder, ranks.rank(computation), source.size());
  const std::array parts{
      ranks.is_true(computation),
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
