// Selections, and take and put.

#include "array/selection.hpp"

#include "base/text.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/placement.hpp"

namespace hetra {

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

expr::Value Selection::offsets(Computation& computation, std::span<const Picker> pickers) const {
  expr::Graph& graph = computation.graph();
  std::optional<expr::Value> sum;
  if (pickers.empty() || steps_ != Dims(steps_.size(), 0)) sum = computation.count(0, steps_);
  for (const auto& [indices, axis] : pickers) {
    const std::int64_t extent = x_.shape()[axis];
    const DType wide = indices.dtype() == DType::uint64 ? DType::uint64 : DType::int64;
    expr::Value at = graph.cast(
        graph.apply(Op::minimum, computation.read(indices, wide), extent - 1), DType::int64);
    if (mode_ == IndexMode::wrap) {
      at = graph.select(graph.apply(Op::less, at, 0), DType::int64,
                        graph.apply(Op::add, at, extent), at);
    }
    at = graph.apply(Op::multiply, graph.apply(Op::maximum, at, 0), x_.strides()[axis]);
    sum = sum ? graph.apply(Op::add, DType::int64, {*sum, at}) : at;
  }
  return sum.value_or(0);
}

Array Selection::read() const {
  if (element_count(shape_) == 0) return empty(shape_, {x_.dtype(), x_.queue(), kind_});
  Computation computation(x_.queue(), shape_);
  return computation.collect(computation.gather(x_, offsets(computation, pickers_)), kind_);
}

void Selection::write(const Operand& value) const {
  check_writable(x_);
  std::optional<Array> source;
  if (value.array() != nullptr) {
    check_same_queue(x_.queue(), "x", value.array()->queue(), "value");
    source = apart_from(without_extra_axes(*value.array(), shape_.size()), x_);
  }
  Computation computation(x_.queue(), shape_);
  const expr::Value values = computation.read(source ? Operand(*source) : value, x_.dtype());
  if (element_count(shape_) == 0) return;
  std::vector<Picker> pickers = pickers_;
  for (Picker& picker : pickers) picker.indices = apart_from(picker.indices, x_);
  computation.scatter(x_, offsets(computation, pickers), values);
}

namespace {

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
