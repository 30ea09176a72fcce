#include "hetra/windows.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/creation.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

Array pad_with_values(const Array& x, std::span<const Margin> margins, const Dims& shape) {
  const Array padded = empty(shape, {x.dtype(), x.queue(), x.usm_kind()});
  // From the last axis, whose values the corners get.
  Array inner = padded;
  for (std::size_t axis = x.ndim(); axis-- != 0;) {
    const Margin& before = margins[2 * axis];
    const Margin& after = margins[2 * axis + 1];
    const std::int64_t end = before.width + x.shape()[axis];
    if (before.width != 0) assign(slice_of(inner, axis, 0, before.width), before.value);
    if (after.width != 0) assign(slice_of(inner, axis, end, shape[axis]), after.value);
    inner = slice_of(inner, axis, before.width, end);
  }
  assign(inner, x);
  return padded;
}

/// Where on an axis of length `n` each of `positions` gets its element, once clipped.
Array sources_of(const Array& positions, std::int64_t n, PadMode mode) {
  if (mode == PadMode::edge || n == 1) return positions;
  if (mode == PadMode::wrap) return positions % n;
  const bool repeats_edge = mode == PadMode::symmetric;
  const std::int64_t period = repeats_edge ? 2 * n : 2 * n - 2;
  const Array phase = positions % period;
  return minimum(phase, (repeats_edge ? period - 1 : period) - phase);
}

}  // namespace

Array pad(const Array& x, std::span<const Margin> margins, PadMode mode) {
  if (margins.size() != 2 * x.ndim()) {
    fail(Errc::value, "shape ", x.shape(), " needs two margins for each axis, not ", margins.size(),
         " in all");
  }
  Dims shape = x.shape();
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (margins[i].width < 0 || margins[i].width > kMaxReach) {
      fail(Errc::value, "a margin cannot be ", margins[i].width, " wide; slice to take away");
    }
    shape[i / 2] += margins[i].width;
  }
  if (mode == PadMode::constant || shape == x.shape()) return pad_with_values(x, margins, shape);
  Array padded = x;
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    const std::int64_t n = x.shape()[axis];
    if (shape[axis] == n) continue;
    if (n == 0) fail(Errc::value, "axis ", axis, " is empty, so only a constant can pad it");
    const std::int64_t first = -margins[2 * axis].width;
    const Array positions =
        arange(first, first + shape[axis], 1, {DType::int64, x.queue(), x.usm_kind()});
    padded = take(padded, sources_of(positions, n, mode), axis, IndexMode::clip);
  }
  return padded;
}

Array sliding_window_view(const Array& x, const Dims& lengths, const Dims& axes) {
  if (lengths.size() != axes.size()) {
    fail(Errc::value, "the window ", lengths, " needs one length for each of the axes ", axes);
  }
  Layout layout = x.layout();
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t axis = normalize_axis(axes[i], x.ndim());
    if (lengths[i] < 0 || lengths[i] > layout.shape[axis]) {
      fail(Errc::value, "a window of ", lengths[i], " does not fit axis ", axis, " of shape ",
           x.shape());
    }
    layout.shape[axis] -= lengths[i] - 1;
    layout.shape.push_back(lengths[i]);
    layout.strides.push_back(x.strides()[axis]);
  }
  return {x.queue(), x.memory(), x.dtype(), std::move(layout), false};
}

}  // namespace hetra
