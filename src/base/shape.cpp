#include "base/shape.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace hetra {

std::int64_t check_shape(const Dims& shape, std::int64_t itemsize) {
  if (shape.size() > kMaxRank) {
    fail(Errc::value, "an array can have at most ", kMaxRank, " axes, not ", shape.size());
  }
  std::int64_t bytes = itemsize;
  bool is_empty = false;
  for (const std::int64_t extent : shape) {
    if (extent < 0) fail(Errc::value, "shape ", shape, " has a negative extent");
    // Empty axes do not excuse the others: strides are products of them.
    is_empty |= extent == 0;
    if (extent != 0 && __builtin_mul_overflow(bytes, extent, &bytes)) {
      fail(Errc::value, "an array of shape ", shape, " is too big: its size does not fit 63 bits");
    }
  }
  return is_empty ? 0 : bytes;
}

Dims natural_axes(std::size_t rank) {
  Dims axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Dims reversed(Dims dims) {
  std::ranges::reverse(dims);
  return dims;
}

Dims dense_strides(const Dims& shape, const Dims& axes) {
  Dims strides = shape;
  std::int64_t stride = 1;
  for (std::size_t i = axes.size(); i-- > 0;) {
    strides[axes[i]] = stride;
    stride *= std::max<std::int64_t>(shape[axes[i]], 1);
  }
  return strides;
}

Dims c_strides(const Dims& shape) { return dense_strides(shape, natural_axes(shape.size())); }

bool is_c_contiguous(const Dims& shape, const Dims& strides) {
  std::int64_t expected = 1;
  bool contiguous = true;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    contiguous &= shape[axis] == 1 || strides[axis] == expected;
    expected *= shape[axis];
  }
  return contiguous || expected == 0;
}

Reach reach(const Dims& shape, std::span<const std::int64_t> strides) {
  Reach result;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::int64_t& end = strides[axis] < 0 ? result.low : result.high;
    std::int64_t step = 0;
    if (__builtin_mul_overflow(shape[axis] - 1, strides[axis], &step) ||
        __builtin_add_overflow(end, step, &end) || end > kMaxReach || end < -kMaxReach) {
      fail(Errc::value, "strides ", Dims(strides), " are too big for shape ", shape);
    }
  }
  return result;
}

Reach check_view(const Dims& shape, const Dims& strides, std::int64_t itemsize) {
  if (shape.size() != strides.size()) {
    fail(Errc::value, "shape ", shape, " needs ", shape.size(), " strides, not ", strides);
  }
  return check_shape(shape, itemsize) == 0 ? Reach{0, -1} : reach(shape, strides);
}

void broadcast_with(Dims& shape, const Dims& other) {
  if (shape == other) return;
  const Dims& shorter = other.size() < shape.size() ? other : shape;
  Dims result = other.size() < shape.size() ? shape : other;
  const std::size_t skipped = result.size() - shorter.size();
  for (std::size_t axis = 0; axis < shorter.size(); ++axis) {
    std::int64_t& extent = result[skipped + axis];
    if (extent == 1) extent = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != extent) {
      fail(Errc::value, "shapes ", shape, " and ", other,
           " do not broadcast: counted from the end, extents must be equal or 1");
    }
  }
  shape = std::move(result);
}

Dims broadcast_strides(const Dims& shape, const Dims& strides, const Dims& target) {
  bool fits = shape.size() <= target.size();
  Dims result(target.size(), 0);
  for (std::size_t axis = 0; fits && axis < shape.size(); ++axis) {
    const std::size_t at = target.size() - shape.size() + axis;
    if (shape[axis] == target[at]) {
      result[at] = strides[axis];
    } else {
      fits = shape[axis] == 1;
    }
  }
  if (!fits) {
    fail(Errc::value, "shape ", shape, " does not broadcast to ", target,
         ": counted from the end, each extent must be equal or 1");
  }
  return result;
}

std::size_t normalize_axis(std::int64_t axis, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail(Errc::axis, "axis ", axis, " is out of bounds for an array of dimension ", rank);
  }
  return axis < 0 ? axis + count : axis;
}

AxisSet normalize_axes(const Dims& axes, std::size_t rank) {
  AxisSet set;
  for (const std::int64_t axis : axes) set[normalize_axis(axis, rank)] = true;
  if (set.count() != axes.size()) fail(Errc::value, "axes ", axes, " name an axis twice");
  return set;
}

}  // namespace hetra
