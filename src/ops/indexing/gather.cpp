#include "ops/indexing/gather.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "hetra/detail/bounds.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/reductions.hpp"
#include "hetra/searching.hpp"
#include "ops/direct/direct.hpp"
#include "ops/indexing/compaction.hpp"
#include "ops/indexing/selection.hpp"
#include "ops/manipulation/views.hpp"

namespace hetra {
namespace {

const Array* array_in(const Index& index) {
  const auto* array = std::get_if<const Array*>(&index);
  return array != nullptr ? *array : nullptr;
}

bool is_mask(const Array* array) { return array != nullptr && array->dtype() == DType::boolean; }

/// How many axes of the indexed array it stands for, unless it is an ellipsis.
std::size_t axes_taken(const Index& index) {
  if (is_mask(array_in(index))) return array_in(index)->ndim();
  return std::holds_alternative<NewAxis>(index) || std::holds_alternative<Ellipsis>(index) ? 0 : 1;
}

/// The mask, if it is the only index and covers all of `x`.
const Array* whole_mask(const Array& x, std::span<const Index> indices) {
  const Array* mask = indices.size() == 1 ? array_in(indices[0]) : nullptr;
  return is_mask(mask) && mask->shape() == x.shape() ? mask : nullptr;
}

/// Returns the cheapest mode that reads the indices rightly.
IndexMode check_bounds(const Array& indices, std::int64_t extent, std::size_t axis) {
  if (!is_integer(indices.dtype()) || are_within(indices, 0, extent)) return IndexMode::clip;
  if (are_within(indices, -extent, extent)) return IndexMode::wrap;
  const Scalar highest = max(indices).item();
  fail(Errc::index, "index ", highest.real() >= extent ? highest : min(indices).item(),
       " is out of bounds for axis ", axis, " with size ", extent);
}

/// The mask stands for the axes of `x` from `first` on.
void check_mask(const Array& mask, const Array& x, std::size_t first) {
  const Dims covered(std::span(x.shape()).subspan(first, mask.ndim()));
  for (std::size_t axis = 0; axis < covered.size(); ++axis) {
    const std::int64_t extent = mask.shape()[axis];
    if (extent == covered[axis] || extent == 0) continue;
    fail(Errc::index, "boolean index did not match indexed array along axis ", first + axis,
         "; size of axis is ", covered[axis], " but size of corresponding boolean axis is ", extent,
         ", so a mask of shape ", mask.shape(), " does not match the extents ", covered);
  }
}

/// Splits indices into a view, and integer arrays for some of its axes.
class Subscript {
 public:
  Subscript(const Array& x, std::span<const Index> indices) : x_(x) {
    std::size_t taken = 0;
    for (const Index& index : indices) taken += axes_taken(index);
    if (taken > x.ndim()) {
      fail(Errc::index, "too many indices: ", taken, " for an array of shape ", x.shape());
    }
    bool was_picking = false;
    for (const Index& index : indices) {
      // Beside arrays, an integer counts as one.
      const bool is_picking =
          array_in(index) != nullptr || std::holds_alternative<std::int64_t>(index);
      if (is_picking && !was_picking) place_ = place_ ? 0 : view_axis_;
      was_picking = is_picking;
      add(index, x.ndim() - taken);
    }
  }

  /// For indices that `selection` has checked. A mask picks each element once.
  bool may_repeat() const {
    if (index_arrays_ != 1 || has_mask_) return index_arrays_ != 1;
    const auto [indices, axis] = unchecked_[0];
    return !are_known_distinct(*indices, x_.shape()[axis]);
  }

  Selection selection() const {
    const Array base = index(x_, basic_);
    Dims picked;
    try {
      for (const Array& indices : arrays_) broadcast_with(picked, indices.shape());
    } catch (const Error& error) {
      fail(Errc::index, "as indices, ", error.what());
    }

    // The picked axes go where their indices were if those are neighbours, and otherwise first.
    Layout result;
    std::size_t axes_after = 0;
    for (std::size_t axis = 0; axis <= base.ndim(); ++axis) {
      if (axis == place_) {
        result.shape.append(picked);
        result.strides.resize(result.shape.size(), 0);
        axes_after = 0;
      }
      if (axis == base.ndim() || std::ranges::count(axes_, axis) != 0) continue;
      result.shape.push_back(base.shape()[axis]);
      result.strides.push_back(base.strides()[axis]);
      ++axes_after;
    }
    Selection selection(base, result.shape, result.strides, check_all_bounds(picked));
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      Layout layout =
          (element_count(picked) == 0 ? broadcast_to(arrays_[i], picked) : arrays_[i]).layout();
      layout.shape.resize(layout.shape.size() + axes_after, 1);
      layout.strides.resize(layout.shape.size(), 0);
      selection.add(view(arrays_[i], std::move(layout)), axes_[i]);
    }
    return selection;
  }

 private:
  /// Indices that broadcast to an empty shape pick nothing, and so may be anything. One with no
  /// axes is an integer, which is always checked.
  IndexMode check_all_bounds(const Dims& picked) const {
    IndexMode mode = IndexMode::clip;
    for (const auto& [indices, axis] : unchecked_) {
      if (element_count(picked) == 0 && indices->ndim() != 0) continue;
      if (check_bounds(*indices, x_.shape()[axis], axis) == IndexMode::wrap) mode = IndexMode::wrap;
    }
    return mode;
  }

  void add(const Index& index, std::size_t unindexed) {
    const Array* array = array_in(index);
    if (array == nullptr) {
      basic_.push_back(index);
      const bool is_ellipsis = std::holds_alternative<Ellipsis>(index);
      axis_ += is_ellipsis ? unindexed : axes_taken(index);
      view_axis_ += is_ellipsis ? unindexed : std::holds_alternative<std::int64_t>(index) ? 0 : 1;
      if (axis_ > x_.ndim()) fail(Errc::index, "an index can have only one ellipsis");
      return;
    }
    check_same_queue(x_.queue(), "x", array->queue(), "indices");
    ++index_arrays_;
    has_mask_ |= is_mask(array);
    if (axis_ + axes_taken(index) > x_.ndim()) {
      fail(Errc::index, "an index can have only one ellipsis");
    }
    if (!is_mask(array)) {
      unchecked_.push_back({array, axis_});
      pick(*array, Slice{});
    } else if (array->ndim() == 0) {
      pick(nonzero(flattened(*array))[0], NewAxis{});
    } else {
      check_mask(*array, x_, axis_);
      for (const Array& indices : nonzero(*array)) pick(indices, Slice{});
    }
    axis_ += axes_taken(index);
  }

  void pick(const Array& indices, Index in_view) {
    basic_.push_back(in_view);
    arrays_.push_back(indices);
    axes_.push_back(view_axis_++);
  }

  /// An integer array that the caller gave, and its axis of `x`.
  struct Positions {
    const Array* indices;
    std::size_t axis;
  };

  const Array& x_;
  SmallVector<Positions, 4> unchecked_;
  std::vector<Index> basic_;
  std::vector<Array> arrays_;
  /// For each array, its axis of the view.
  std::vector<std::size_t> axes_;
  /// The axis of the view before which the picked axes go.
  std::optional<std::size_t> place_;
  std::size_t axis_ = 0;
  std::size_t view_axis_ = 0;
  std::size_t index_arrays_ = 0;
  bool has_mask_ = false;
};

/// `x[mask] = values`, if there is one value for each true element.
bool try_expanding(const Array& x, const Array& mask, const Array& values) {
  if (values.ndim() != 1 || !x.is_c_contiguous()) return false;
  place({x, mask, values});
  const Compaction compaction(mask);
  if (compaction.count() != values.size()) return false;
  compaction.expand(x, values);
  return true;
}

}  // namespace

Selection selection_at(const Array& x, std::span<const Index> indices) {
  return Subscript(x, indices).selection();
}

Array gather_at(const Array& x, std::span<const Index> indices) {
  if (const Array* mask = whole_mask(x, indices)) return extract(*mask, x);
  if (auto few = direct::gather(x, indices)) return std::move(*few);
  return selection_at(x, indices).read();
}

void scatter_at(const Array& x, std::span<const Index> indices, const Operand& value) {
  check_writable(x);
  const Array* mask = whole_mask(x, indices);
  if (mask == nullptr || (value.array() != nullptr && value.array()->ndim() != 0)) {
    if (mask != nullptr ? try_expanding(x, *mask, *value.array())
                        : direct::scatter(x, indices, value)) {
      return;
    }
    const Subscript subscript(x, indices);
    const Selection selection = subscript.selection();
    const bool has_values = value.array() != nullptr && value.array()->size() > 1;
    return selection.write(value, has_values && subscript.may_repeat());
  }
  const Queue& queue = place({x, *mask, value}).queue;
  Computation computation(queue, x.shape());
  const std::array values{computation.read(*mask), computation.read(value, x.dtype()),
                          computation.read(x)};
  computation.write(x, computation.graph().select(values[0], x.dtype(), values[1], values[2]));
}

}  // namespace hetra
