#include "plan/space.hpp"

#include <algorithm>
#include <compare>
#include <cstdlib>

#include "base/shape.hpp"

namespace hetra::plan {

void Space::replace(std::size_t slot, Stream stream, std::span<const std::int64_t> strides) {
  streams_[slot] = stream;
  std::ranges::copy(strides, strides_.begin() + slot * rank());
}

Dims Space::memory_order(std::size_t lead) const {
  // A stream that is broadcast along either axis has no opinion.
  const auto opinion = [&](std::size_t slot, std::int64_t a, std::int64_t b) {
    const std::int64_t along_a = std::abs(stride(slot, a));
    const std::int64_t along_b = std::abs(stride(slot, b));
    const bool silent = along_a == 0 || along_b == 0 || !streams_[slot].has_memory();
    return silent ? std::strong_ordering::equal : along_a <=> along_b;
  };
  const auto compare = [&](std::int64_t a, std::int64_t b) {
    if (extents_[a] <= 1 || extents_[b] <= 1) return std::strong_ordering::equal;
    std::strong_ordering order = opinion(lead, a, b);
    for (std::size_t slot = 0; std::is_eq(order) && slot < streams_.size(); ++slot) {
      order = opinion(slot, a, b);
    }
    return order;
  };

  // An insertion sort, since the comparison is only partial: an axis passes undecided ones only on
  // its way past one that it is slower than.
  Dims axes = natural_axes(rank());
  for (std::size_t next = 1; next < rank() && !streams_.empty(); ++next) {
    std::size_t place = next;
    for (std::size_t earlier = next; earlier-- > 0;) {
      const std::strong_ordering order = compare(axes[next], axes[earlier]);
      if (std::is_lt(order)) break;
      if (std::is_gt(order)) place = earlier;
    }
    std::rotate(axes.begin() + place, axes.begin() + next, axes.begin() + next + 1);
  }
  return axes;
}

void Space::flip(std::size_t axis) {
  for (std::size_t slot = 0; slot < streams_.size(); ++slot) {
    std::int64_t& step = strides_[slot * rank() + axis];
    streams_[slot].offset += (extents_[axis] - 1) * step;
    step = -step;
  }
}

Space::Run Space::collapse(const Dims& axes) const {
  const auto continues = [&](std::int64_t outer, std::int64_t inner) {
    for (std::size_t slot = 0; slot < streams_.size(); ++slot) {
      if (stride(slot, outer) != stride(slot, inner) * extents_[inner]) return false;
    }
    return true;
  };
  Run run;
  for (const std::int64_t axis : axes) {
    if (extents_[axis] == 1) continue;
    if (!run.sources.empty() && continues(run.sources.back(), axis)) {
      run.extents.back() *= extents_[axis];
      run.sources.back() = axis;
    } else {
      run.extents.push_back(extents_[axis]);
      run.sources.push_back(axis);
    }
  }
  if (run.extents.empty()) {
    run.extents.push_back(1);
    run.sources.push_back(-1);
  }
  return run;
}

Space Space::rearranged(const Run& run) const {
  Space space(run.extents);
  space.streams_ = streams_;
  for (std::size_t slot = 0; slot < streams_.size(); ++slot) {
    for (const std::int64_t axis : run.sources) {
      space.strides_.push_back(axis < 0 ? 0 : stride(slot, axis));
    }
  }
  return space;
}

}  // namespace hetra::plan
