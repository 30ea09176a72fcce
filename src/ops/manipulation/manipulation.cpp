#include "hetra/manipulation.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "base/arithmetic.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "ops/manipulation/views.hpp"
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

Array transpose(const Array& x, const OptionalDims& axes) {
  return permute_dims(x, axes.value_or(reversed(natural_axes(x.ndim()))));
}

Array matrix_transpose(const Array& x) {
  if (x.ndim() < 2) fail(Errc::value, "a transpose needs two axes or more, not shape ", x.shape());
  return swapaxes(x, -1, -2);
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

Dims broadcast_shapes(std::span<const Dims> shapes) {
  Dims common;
  for (const Dims& shape : shapes) {
    check_shape(shape, 1);
    broadcast_with(common, shape);
  }
  return common;
}

std::vector<Array> broadcast_arrays(std::span<const Array> arrays) {
  Dims shape;
  for (const Array& x : arrays) broadcast_with(shape, x.shape());
  std::vector<Array> views;
  views.reserve(arrays.size());
  for (const Array& x : arrays) views.push_back(broadcast_to(x, shape));
  return views;
}

Array expand_dims(const Array& x, const Dims& axes) {
  const std::size_t rank = x.ndim() + axes.size();
  check_shape(Dims(rank, 1), 1);
  const AxisSet added = normalize_axes(axes, rank);
  Layout layout{Dims(rank, 1), Dims(rank, 0), x.layout().offset};
  for (std::size_t axis = 0, old = 0; axis < rank; ++axis) {
    if (added[axis]) continue;
    layout.shape[axis] = x.shape()[old];
    layout.strides[axis] = x.strides()[old++];
  }
  return view(x, std::move(layout));
}

Array squeeze(const Array& x, const std::optional<Dims>& axes) {
  const AxisSet named = axes ? normalize_axes(*axes, x.ndim()) : AxisSet();
  Layout layout{{}, {}, x.layout().offset};
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    if (x.shape()[axis] == 1 && (!axes || named[axis])) continue;
    if (named[axis]) {
      fail(Errc::value, "cannot squeeze axis ", axis, " of shape ", x.shape(),
           ": its length is not 1");
    }
    layout.shape.push_back(x.shape()[axis]);
    layout.strides.push_back(x.strides()[axis]);
  }
  return view(x, std::move(layout));
}

Array flip(const Array& x, const std::optional<Dims>& axes) {
  const AxisSet flipped = axes ? normalize_axes(*axes, x.ndim()) : AxisSet().set();
  Layout layout = x.layout();
  for (std::size_t axis = 0; axis < x.ndim() && x.size() != 0; ++axis) {
    if (!flipped[axis]) continue;
    layout.offset += (x.shape()[axis] - 1) * x.strides()[axis];
    layout.strides[axis] *= -1;
  }
  return view(x, std::move(layout));
}

Array moveaxis(const Array& x, const Dims& sources, const Dims& destinations) {
  const AxisSet moved = normalize_axes(sources, x.ndim());
  const AxisSet taken = normalize_axes(destinations, x.ndim());
  if (sources.size() != destinations.size()) {
    fail(Errc::value, "source ", sources, " and destination ", destinations,
         " must be equally long");
  }
  Dims axes(x.ndim());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    axes[normalize_axis(destinations[i], x.ndim())] = sources[i];
  }
  for (std::size_t place = 0, next = 0; place < x.ndim(); ++place) {
    if (taken[place]) continue;
    while (moved[next]) ++next;
    axes[place] = next++;
  }
  return permute_dims(x, axes);
}

Array swapaxes(const Array& x, std::int64_t first, std::int64_t second) {
  Dims axes = natural_axes(x.ndim());
  std::swap(axes[normalize_axis(first, x.ndim())], axes[normalize_axis(second, x.ndim())]);
  return permute_dims(x, axes);
}

std::vector<Array> unstack(const Array& x, std::int64_t axis) {
  const std::size_t along = normalize_axis(axis, x.ndim());
  std::vector<Array> parts;
  parts.reserve(x.shape()[along]);
  for (std::int64_t i = 0; i < x.shape()[along]; ++i) {
    parts.push_back(squeeze(slice_of(x, along, i, i + 1), Dims{axis}));
  }
  return parts;
}

Array slice_of(const Array& x, std::size_t axis, std::int64_t begin, std::int64_t end) {
  Layout layout = x.layout();
  layout.shape[axis] = end - begin;
  if (end > begin && x.size() != 0) layout.offset += begin * x.strides()[axis];
  return view(x, std::move(layout));
}

Array flattened(const Array& x) { return reshape(x, {x.size()}); }

Array view_as(const Array& x, DType dtype) {
  const std::int64_t from = size_of(x.dtype());
  const std::int64_t to = size_of(dtype);
  Layout layout = x.layout();
  if (from != to) {
    if (x.ndim() == 0 || (layout.shape.back() > 1 && layout.strides.back() != 1)) {
      fail(Errc::value, "to view ", x.dtype(), " as ", dtype,
           ", the array needs a contiguous last axis; use a copy");
    }
    const auto rescale = [&](std::int64_t& count) {
      if (count * from % to != 0) {
        fail(Errc::value, "the rows of this ", x.dtype(), " array are not whole elements of ",
             dtype);
      }
      count = count * from / to;
    };
    for (std::size_t axis = 0; axis + 1 < x.ndim(); ++axis) {
      if (layout.shape[axis] > 1 && x.size() != 0) rescale(layout.strides[axis]);
    }
    rescale(layout.shape.back());
    rescale(layout.offset);
    layout.strides.back() = 1;
  }
  // Memory from another library may be aligned for its own type only.
  if (dtype != x.dtype() && !is_aligned(x.memory().impl().data, to)) {
    fail(Errc::value, "this memory is not aligned for ", dtype, "; use a copy");
  }
  return {x.queue(), x.memory(), dtype, std::move(layout), x.writable()};
}

Array real_view(const Array& x) { return is_complex(x.dtype()) ? part_view(x, 0) : x; }

Array imag_view(const Array& x) {
  if (is_complex(x.dtype())) return part_view(x, 1);
  Array result = broadcast_to(zeros({}, {x.dtype(), x.queue(), x.usm_kind()}), x.shape());
  result.set_writable(false);
  return result;
}

}  // namespace hetra
