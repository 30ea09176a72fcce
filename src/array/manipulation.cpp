#include "hetra/manipulation.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "plan/space.hpp"

namespace hetra {
namespace {

/// `shape` with its -1, if it has one, worked out.
Dims complete_shape(const Array& x, const Dims& shape) {
  Dims result = shape;
  auto* const unknown = std::ranges::find(result, -1);
  if (unknown != result.end()) *unknown = 1;
  check_shape(result, size_of(x.dtype()));
  const std::int64_t known = element_count(result);
  if (unknown != result.end() && known != 0) *unknown = x.size() / known;
  if (element_count(result) != x.size() || (unknown != result.end() && known == 0)) {
    fail(Errc::value, "cannot reshape ", x.shape(), ", which has ", x.size(), " elements, into ",
         shape);
  }
  return result;
}

/// The strides with which `shape` visits the elements of `x` in C order, if there are any.
std::optional<Dims> reshaped_strides(const Array& x, const Dims& shape) {
  if (x.size() <= 1) return c_strides(shape);
  plan::Space space(x.shape());
  space.add({nullptr, 0, x.dtype()}, x.strides());
  const plan::Space runs = space.rearranged(space.collapse(natural_axes(x.ndim())));

  // No new axis may straddle two of the evenly spaced runs.
  Dims strides = shape;
  std::size_t run = runs.rank() - 1;
  std::int64_t covered = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (covered == runs.extents()[run] && run > 0) {
      --run;
      covered = 1;
    }
    strides[axis] = runs.stride(0, run) * covered;
    covered *= shape[axis];
    if (runs.extents()[run] % covered != 0) return std::nullopt;
  }
  return strides;
}

Array transposed(const Array& x) {
  return view(x, {reversed(x.shape()), reversed(x.strides()), x.layout().offset});
}

Array part_view(const Array& x, std::int64_t part) {
  Layout layout = x.layout();
  for (std::int64_t& stride : layout.strides) stride *= 2;
  layout.offset = 2 * layout.offset + (x.size() != 0 ? part : 0);
  return ArrayAccess::make(x.queue(), x.memory(), real_type(x.dtype()), std::move(layout),
                           x.writable());
}

}  // namespace

Array broadcast_to(const Array& x, const Dims& shape) {
  check_shape(shape, size_of(x.dtype()));
  Array result =
      view(x, {shape, broadcast_strides(x.shape(), x.strides(), shape), x.layout().offset});
  if (result.size() > x.size()) result.set_writable(false);
  return result;
}

Array permute_dims(const Array& x, const Dims& axes) {
  if (axes.size() != x.ndim()) {
    fail(Errc::value, "axes ", axes, " must name each axis of shape ", x.shape(), " once");
  }
  normalize_axes(axes, x.ndim());
  Layout layout = x.layout();
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t axis = normalize_axis(axes[i], x.ndim());
    layout.shape[i] = x.shape()[axis];
    layout.strides[i] = x.strides()[axis];
  }
  return view(x, std::move(layout));
}

Array matrix_transpose(const Array& x) {
  if (x.ndim() < 2) fail(Errc::value, "a transpose needs two axes or more, not shape ", x.shape());
  Dims axes = natural_axes(x.ndim());
  std::swap(axes[x.ndim() - 1], axes[x.ndim() - 2]);
  return permute_dims(x, axes);
}

Array reshape(const Array& x, const Dims& shape, Order order, Copy copy) {
  const Dims target = complete_shape(x, shape);
  if (order == Order::f) {
    return transposed(reshape(transposed(x), reversed(target), Order::c, copy));
  }
  if (order != Order::c) fail(Errc::value, "reshape takes the elements in order 'C' or 'F'");
  if (copy != Copy::always) {
    if (auto strides = reshaped_strides(x, target)) {
      return view(x, {target, std::move(*strides), x.layout().offset});
    }
  }
  if (copy == Copy::never) {
    fail(Errc::value, "reshaping ", x.shape(), " with strides ", x.strides(), " into ", target,
         " needs a copy, and copy=False forbids one");
  }
  return view(asarray(x, {.order = Order::c}, Copy::always), {target, c_strides(target)});
}

Array real_view(const Array& x) { return is_complex(x.dtype()) ? part_view(x, 0) : x; }

Array imag_view(const Array& x) {
  if (is_complex(x.dtype())) return part_view(x, 1);
  Array result = broadcast_to(zeros({}, {x.dtype(), x.queue(), x.usm_kind()}), x.shape());
  result.set_writable(false);
  return result;
}

}  // namespace hetra
