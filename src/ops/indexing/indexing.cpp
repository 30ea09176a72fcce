#include "hetra/indexing.hpp"

#include <algorithm>

#include "array/access.hpp"
#include "base/text.hpp"
#include "ops/indexing/gather.hpp"

namespace hetra {
namespace {

struct Steps {
  std::int64_t start;
  std::int64_t count;
};

/// Python's rules: bounds count from the end if negative, and are clipped.
Steps resolve(const Slice& slice, std::int64_t extent) {
  if (slice.step == 0) fail(Errc::value, "a slice's step cannot be zero");
  const bool forward = slice.step > 0;
  const std::int64_t first = forward ? 0 : -1;
  const std::int64_t last = forward ? extent : extent - 1;
  const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
    return given ? std::clamp(*given < 0 ? *given + extent : *given, first, last) : otherwise;
  };
  const std::int64_t start = bound(slice.start, forward ? first : last);
  const std::int64_t distance = bound(slice.stop, forward ? last : first) - start;
  if (forward ? distance <= 0 : distance >= 0) return {0, 0};
  return {start, slice.step == 1 ? distance : (distance - (forward ? 1 : -1)) / slice.step + 1};
}

/// The number of axes that an ellipsis, or the end of the list, stands for.
std::size_t unindexed_axes(const Array& x, std::span<const Index> indices) {
  std::size_t taken = 0;
  std::size_t ellipses = 0;
  for (const Index& index : indices) {
    if (std::holds_alternative<Ellipsis>(index)) {
      ++ellipses;
    } else if (!std::holds_alternative<NewAxis>(index)) {
      ++taken;
    }
  }
  if (ellipses > 1) fail(Errc::index, "an index can have only one ellipsis");
  if (taken > x.ndim()) {
    fail(Errc::index, "too many indices: ", taken, " for an array of shape ", x.shape());
  }
  return x.ndim() - taken;
}

}  // namespace

Array index(const Array& x, std::span<const Index> indices) {
  if (has_arrays(indices)) return gather_at(x, indices);
  const std::size_t unindexed = unindexed_axes(x, indices);
  Layout layout{.shape = {}, .strides = {}, .offset = x.layout().offset};
  const auto add_axis = [&](std::int64_t extent, std::int64_t stride) {
    layout.shape.push_back(extent);
    layout.strides.push_back(stride);
  };
  std::size_t axis = 0;
  const auto pass_axes = [&](std::size_t end) {
    for (; axis < end; ++axis) add_axis(x.shape()[axis], x.strides()[axis]);
  };

  for (const Index& index : indices) {
    if (const auto* slice = std::get_if<Slice>(&index)) {
      const Steps range = resolve(*slice, x.shape()[axis]);
      const std::int64_t stride = x.strides()[axis++];
      layout.offset += range.start * stride;
      add_axis(range.count, range.count > 1 ? stride * slice->step : stride);
    } else if (const auto* at = std::get_if<std::int64_t>(&index)) {
      const std::int64_t extent = x.shape()[axis];
      if (*at < -extent || *at >= extent) {
        fail(Errc::index, "index ", *at, " is out of bounds for axis ", axis, " with size ",
             extent);
      }
      layout.offset += (*at < 0 ? *at + extent : *at) * x.strides()[axis++];
    } else if (std::holds_alternative<NewAxis>(index)) {
      add_axis(1, 0);
    } else {
      pass_axes(axis + unindexed);
    }
  }
  pass_axes(x.ndim());
  if (layout.shape.size() > kMaxRank) {
    fail(Errc::index, "the result would have ", layout.shape.size(), " axes; the most is ",
         kMaxRank);
  }
  if (x.size() == 0) layout.offset = x.layout().offset;
  return view(x, std::move(layout));
}

void assign_at(const Array& x, std::span<const Index> indices, const Operand& value) {
  has_arrays(indices) ? scatter_at(x, indices, value) : assign(index(x, indices), value);
}

}  // namespace hetra
