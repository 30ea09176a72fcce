// Selections, and take and put.

#include "ops/indexing/selection.hpp"

#include "base/text.hpp"
#include "engine/engine.hpp"
#include "hetra/creation.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/placement.hpp"
#include "hetra/sorting.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

bool takes_runs(const Array& x) { return engine::limits_of(x.queue()).takes_runs; }

}  // namespace

void Selection::add(const Array& indices, std::size_t axis) {
  if (!is_integer(indices.dtype())) {
    fail(Errc::index, "indices must be integers, not ", indices.dtype(),
         "; convert them with astype");
  }
  check_same_queue(x_.queue(), "x", indices.queue(), "indices");
  check_shape(shape_, size_of(x_.dtype()));
  if (x_.shape()[axis] == 0 && indices.size() != 0) {
    fail(Errc::index, "there is nothing to take along axis ", axis, " of shape ", x_.shape());
  }
  kind_ = coerce(kind_, indices.usm_kind());
  pickers_.push_back({indices, axis});
}

expr::Value Selection::offsets(Computation& computation, std::span<const Picker> pickers,
                               const Dims& steps, const Dims& strides) const {
  expr::Graph& graph = computation.graph();
  std::optional<expr::Value> sum;
  if (pickers.empty() || steps != Dims(steps.size(), 0)) sum = computation.count(0, steps);
  for (const auto& [indices, axis] : pickers) {
    const std::int64_t extent = x_.shape()[axis];
    const DType wide = indices.dtype() == DType::uint64 ? DType::uint64 : DType::int64;
    expr::Value at = graph.cast(
        graph.apply(Op::minimum, computation.read(indices, wide), extent - 1), DType::int64);
    if (mode_ == IndexMode::wrap) {
      at = graph.select(graph.apply(Op::less, at, 0), DType::int64,
                        graph.apply(Op::add, at, extent), at);
    }
    at = graph.apply(Op::maximum, at, 0);
    if (strides[axis] != 1) at = graph.apply(Op::multiply, at, strides[axis]);
    sum = sum ? graph.apply(Op::add, DType::int64, {*sum, at}) : at;
  }
  return sum.value_or(0);
}

std::optional<Selection::Runs> Selection::as_runs() const {
  constexpr std::int64_t kLeastElements = 1024;
  if (element_count(shape_) < kLeastElements || Tracing::active != nullptr) return std::nullopt;
  Runs runs{1, 0, 1, Dims(shape_.size(), 1)};
  for (const Picker& picker : pickers_) broadcast_with(runs.index_shape, picker.indices.shape());
  if (runs.index_shape.size() != shape_.size()) return std::nullopt;
  std::size_t end = shape_.size();
  // Takes the last axes that are left, while no index changes along them and they have one stride.
  const auto join_axes = [&](std::int64_t& length, std::int64_t stride) {
    for (; end > 0 && runs.index_shape[end - 1] == 1; length *= shape_[--end]) {
      if (shape_[end - 1] != 1 && steps_[end - 1] != length * stride) break;
    }
  };
  join_axes(runs.length, 1);
  for (; end > 0 && runs.index_shape[end - 1] == shape_[end - 1]; --end) {
    if (shape_[end - 1] != 1 && steps_[end - 1] != 0) return std::nullopt;
  }
  if (end > 0) runs.layer_stride = steps_[end - 1];
  join_axes(runs.layers, runs.layer_stride);
  // Single elements are found as quickly by a graph, which joins other pending work.
  const bool pays = runs.length > 1 || (runs.layers > 1 && element_count(runs.index_shape) > 1);
  const bool has_distinct_layers = runs.layers == 1 || runs.layer_stride != 0;
  return end == 0 && pays && has_distinct_layers ? std::optional(std::move(runs)) : std::nullopt;
}

void Selection::copy_runs(const Runs& runs, const Array& dense, bool puts,
                          std::optional<Op> merge) const {
  const Queue& queue = x_.queue();
  Computation finding(queue, runs.index_shape);
  const Array starts = finding.collect(
      offsets(finding, pickers_, Dims(shape_.size(), 0), x_.strides()), UsmKind::device);
  const engine::TakePlan plan{x_.dtype(),
                              address_of(x_),
                              runs.layers,
                              runs.layer_stride,
                              reinterpret_cast<const std::int64_t*>(address_of(starts)),
                              starts.size(),
                              runs.length,
                              address_of(dense),
                              puts,
                              merge};
  use_arrays(queue, {&x_, &starts, &dense}, [&] { engine::engine_for(queue).take(queue, plan); });
}

Array Selection::read() const {
  if (element_count(shape_) == 0) return empty(shape_, {x_.dtype(), x_.queue(), kind_});
  if (const std::optional<Runs> runs = takes_runs(x_) ? as_runs() : std::nullopt) {
    Array result = empty(shape_, {x_.dtype(), x_.queue(), kind_});
    copy_runs(*runs, result, false);
    return result;
  }
  Computation computation(x_.queue(), shape_);
  return computation.collect(
      computation.gather_within(x_, offsets(computation, pickers_, steps_, x_.strides())), kind_);
}

bool Selection::can_clash(const Array& values) const {
  const Dims strides = broadcast_strides(values.shape(), values.strides(), shape_);
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    if (shape_[axis] > 1 && steps_[axis] == 0 && strides[axis] != 0) return true;
  }
  return false;
}

Dims Selection::index_shape() const {
  Dims shape = shape_;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (steps_[axis] != 0) shape[axis] = 1;
  }
  for (const Picker& picker : pickers_) broadcast_with(shape, picker.indices.shape());
  return shape;
}

Selection::Numbering Selection::numbering() const {
  Numbering numbers{Dims(shape_.size(), 0), Dims(x_.ndim(), 0), 1};
  const auto next = [&](std::int64_t extent) {
    return std::exchange(numbers.count, numbers.count * extent);
  };
  const Dims shape = index_shape();
  for (const Picker& picker : pickers_) {
    numbers.strides[picker.axis] = next(x_.shape()[picker.axis]);
  }
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (steps_[axis] != 0 && shape[axis] > 1) numbers.steps[axis] = next(shape[axis]);
  }
  return numbers;
}

expr::Value Selection::is_superseded(Computation& computation, std::span<const Picker> pickers,
                                     std::optional<Array>& table) const {
  // Unless the elements are far more than the indices, each can note the last index that picks it.
  constexpr std::int64_t kMostPerIndex = 64;
  constexpr std::int64_t kFewElements = 1 << 22;
  const Dims shape = index_shape();
  const std::int64_t count = element_count(shape);
  const Numbering numbers = numbering();
  if (!std::in_range<std::int32_t>(std::max(count, numbers.count)) ||
      numbers.count > std::max(kMostPerIndex * count, kFewElements)) {
    return computation.read(table.emplace(superseded(numbers)));
  }
  const Dims turns = broadcast_strides(shape, c_strides(shape), shape_);
  const Array& last = table.emplace(zeros({numbers.count}, {DType::int32, x_.queue()}));
  Computation noting(x_.queue(), shape);
  const expr::Value number = offsets(noting, pickers, numbers.steps, numbers.strides);
  noting.scatter_reduce(Op::maximum, last, number, noting.count(0, turns));
  const std::array compared{
      computation.gather(last, offsets(computation, pickers, numbers.steps, numbers.strides)),
      computation.count(0, turns)};
  return computation.graph().apply(Op::not_equal, DType::int32, compared);
}

Array Selection::superseded(const Numbering& numbers) const {
  const Dims shape = index_shape();
  const DType type = Scalar(numbers.count).fits(DType::int32) ? DType::int32 : DType::int64;
  Computation finding(x_.queue(), shape);
  const expr::Value number = offsets(finding, pickers_, numbers.steps, numbers.strides);
  const Array keys =
      flattened(finding.collect(finding.graph().cast(number, type), UsmKind::device));

  // A stable sort puts each index just before the next that picks the same element.
  const Array order = argsort(keys);
  const Array earlier = slice_of(order, 0, 0, order.size() - 1);
  const Array later = slice_of(order, 0, 1, order.size());
  const Array mask = zeros(shape, {DType::boolean, x_.queue()});
  Computation marking(x_.queue(), earlier.shape());
  expr::Graph& graph = marking.graph();
  const expr::Value position = marking.read(earlier);
  const expr::Value is_repeated = graph.apply(
      Op::equal, type, {marking.gather(keys, position), marking.gather(keys, marking.read(later))});
  const expr::Value nowhere = graph.constant(expr::kNowhere, DType::int64);
  marking.scatter(mask, graph.select(is_repeated, DType::int64, position, nowhere), is_repeated);
  return mask;
}

std::optional<Array> Selection::source_of(const Operand& value) const {
  if (value.array() == nullptr) return std::nullopt;
  check_same_queue(x_.queue(), "x", value.array()->queue(), "value");
  return apart_from(*value.array(), x_);
}

std::vector<Selection::Picker> Selection::pickers_apart() const {
  std::vector<Picker> pickers = pickers_;
  for (Picker& picker : pickers) picker.indices = apart_from(picker.indices, x_);
  return pickers;
}

bool Selection::merges_whole(const Runs& runs) const {
  constexpr std::int64_t kLongRun = 8;
  const std::int64_t count = element_count(shape_);
  // With few bins, threads or work-groups do better to share the elements, each with its own bins.
  const bool has_many_bins = kLongRun * x_.size() > count;
  if (runs.length == 1) return false;
  if (takes_runs(x_)) return runs.length >= kLongRun || has_many_bins;
  // A device sorts the runs, which takes many launches. It adds integers in one.
  constexpr std::int64_t kLeastSorted = 1 << 21;
  return count >= kLeastSorted && has_many_bins && runs.layers == 1 && is_inexact(x_.dtype()) &&
         std::in_range<std::int32_t>(reach(x_.shape(), x_.strides()).count());
}

void Selection::merge(Op op, const Operand& value) const {
  const std::optional<Array> source = source_of(value);
  Computation computation(x_.queue(), shape_);
  const expr::Value values = computation.read(source ? Operand(*source) : value, x_.dtype());
  if (element_count(shape_) == 0) return;
  if (source && source->shape() == shape_) {
    if (const std::optional<Runs> runs = as_runs(); runs && merges_whole(*runs)) {
      return copy_runs(*runs, asarray(*source, {.dtype = x_.dtype(), .order = Order::c}), true, op);
    }
  }
  const std::vector<Picker> pickers = pickers_apart();
  computation.scatter_reduce(op, x_, offsets(computation, pickers, steps_, x_.strides()), values);
}

void Selection::write(const Operand& value, bool may_repeat) const {
  check_writable(x_);
  std::optional<Array> source = source_of(value);
  if (source) source = without_extra_axes(*source, shape_.size());
  Computation computation(x_.queue(), shape_);
  const expr::Value values = computation.read(source ? Operand(*source) : value, x_.dtype());
  if (element_count(shape_) == 0) return;
  if (source && source->shape() == shape_ && takes_runs(x_)) {
    if (const std::optional<Runs> runs = as_runs()) {
      return copy_runs(*runs, asarray(*source, {.dtype = x_.dtype(), .order = Order::c}), true);
    }
  }
  const std::vector<Picker> pickers = pickers_apart();
  const expr::Value offset = offsets(computation, pickers, steps_, x_.strides());
  if (!may_repeat || !source || !can_clash(*source)) return computation.scatter(x_, offset, values);

  // Finding the last indices pays only where each stands for a long row, which threads can then
  // share.
  constexpr std::int64_t kLongRow = 256;
  const std::int64_t size = element_count(shape_);
  if (engine::limits_of(x_.queue()).keeps_order &&
      (size < kLongRow * kLongRow || size < kLongRow * element_count(index_shape()))) {
    return computation.scatter(x_, offset, values, true);
  }
  std::optional<Array> table;
  const expr::Value is_skipped = is_superseded(computation, pickers, table);
  expr::Graph& graph = computation.graph();
  const expr::Value nowhere = graph.constant(expr::kNowhere, DType::int64);
  computation.scatter(x_, graph.select(is_skipped, DType::int64, nowhere, offset), values);
}

Selection along_vector(const Array& given, const Array& indices, std::optional<std::int64_t> axis,
                       IndexMode mode) {
  if (!axis && given.ndim() > 1) {
    fail(Errc::value, "an array of shape ", given.shape(),
         " has several axes; say which with axis");
  }
  if (indices.ndim() != 1) {
    fail(Errc::value, "indices must be a vector, not of shape ", indices.shape());
  }
  const Array x = given.ndim() == 0 ? flattened(given) : given;
  const std::size_t along = normalize_axis(axis.value_or(0), x.ndim());
  Layout layout = x.layout();
  layout.shape[along] = indices.size();
  layout.strides[along] = 0;
  Selection selection(x, layout.shape, layout.strides, mode);
  Dims column(x.ndim() - along, 1);
  column[0] = indices.size();
  selection.add(reshape(indices, column), along);
  return selection;
}

namespace {

Selection along_axis(const Array& x, const Array& indices, std::int64_t axis, IndexMode mode) {
  if (indices.ndim() != x.ndim()) {
    fail(Errc::value, "indices of shape ", indices.shape(), " must have as many axes as shape ",
         x.shape());
  }
  const std::size_t along = normalize_axis(axis, x.ndim());
  Dims others = x.shape();
  others[along] = 1;
  Dims shape = indices.shape();
  broadcast_with(shape, others);
  Dims steps = broadcast_strides(others, x.strides(), shape);
  steps[along] = 0;
  Selection selection(x, shape, steps, mode);
  selection.add(indices, along);
  return selection;
}

}  // namespace

Array take(const Array& x, const Array& indices, std::optional<std::int64_t> axis, IndexMode mode,
           const Array* out) {
  return delivered(along_vector(x, indices, axis, mode).read(), out);
}

void put(const Array& x, const Array& indices, const Operand& values,
         std::optional<std::int64_t> axis, IndexMode mode) {
  along_vector(x, indices, axis, mode).write(values);
}

Array take_along_axis(const Array& x, const Array& indices, std::int64_t axis, IndexMode mode) {
  return along_axis(x, indices, axis, mode).read();
}

void put_along_axis(const Array& x, const Array& indices, const Operand& values, std::int64_t axis,
                    IndexMode mode) {
  along_axis(x, indices, axis, mode).write(values);
}

}  // namespace hetra
