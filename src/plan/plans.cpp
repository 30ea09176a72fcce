#include "plan/plans.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <utility>

namespace hetra::plan {
namespace {

/// Shorter rows are gathered several at a time anyway.
constexpr std::int64_t kLeastTransposedRow = 32;

/// The position in `run` of the axis along which some input is contiguous while it strides far
/// along the last; the last position if there is none.
std::size_t crossing_axis(const Space& space, const Space::Run& run) {
  const std::size_t last = run.sources.size() - 1;
  if (last == 0 || run.extents[last] < kLeastTransposedRow) return last;
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    if (!space.streams()[slot].has_memory()) continue;
    const auto step = [&](std::size_t at) { return std::abs(space.stride(slot, run.sources[at])); };
    std::size_t fastest = last;
    for (std::size_t at = 0; at < last; ++at) {
      if (step(at) != 0 && step(at) < step(fastest)) fastest = at;
    }
    if (fastest != last) return fastest;
  }
  return last;
}

}  // namespace

MapPlan plan_map(Space space, std::size_t output) {
  for (std::size_t axis = 0; axis < space.rank(); ++axis) {
    if (space.stride(output, axis) < 0) space.flip(axis);
  }
  Space::Run run = space.collapse(space.memory_order(output));
  const std::size_t last = run.sources.size() - 1;
  const std::size_t crossing = crossing_axis(space, run);
  if (crossing != last) {
    std::swap(run.extents[crossing], run.extents[last - 1]);
    std::swap(run.sources[crossing], run.sources[last - 1]);
  }
  return {space.rearranged(run), crossing != last};
}

MapPlan plan_in_order(const Space& space) {
  return {.space = space.rearranged(space.collapse(natural_axes(space.rank()))),
          .transposed = false,
          .in_order = true};
}

MapPlan plan_rows(const Space& space, std::size_t output, std::size_t row_axis) {
  Dims others;
  for (const std::int64_t axis : space.memory_order(output)) {
    if (std::cmp_not_equal(axis, row_axis)) others.push_back(axis);
  }
  Space::Run run = space.collapse(others);
  run.extents.push_back(space.extents()[row_axis]);
  run.sources.push_back(static_cast<std::int64_t>(row_axis));
  return {space.rearranged(run), false, true};
}

ReducePlan plan_reduce(const Space& space, AxisSet reduced, bool keep_order) {
  Dims kept_axes;
  Dims reduced_axes;
  bool reduces_last = true;
  for (const std::int64_t axis : space.memory_order()) {
    (reduced[axis] ? reduced_axes : kept_axes).push_back(axis);
    if (space.extents()[axis] > 1) reduces_last = reduced[axis];
  }
  if (keep_order) std::ranges::sort(reduced_axes);

  Space::Run outer = space.collapse(reduces_last ? kept_axes : reduced_axes);
  const Space::Run inner = space.collapse(reduces_last ? reduced_axes : kept_axes);
  const std::size_t outer_rank = outer.extents.size();
  const std::int64_t outer_count = element_count(outer.extents);
  const std::int64_t inner_count = element_count(inner.extents);
  outer.extents.append(inner.extents);
  outer.sources.append(inner.sources);
  return {.space = space.rearranged(outer),
          .outer_rank = outer_rank,
          .reduces_last = reduces_last,
          .results = reduces_last ? outer_count : inner_count,
          .length = reduces_last ? inner_count : outer_count,
          .result_order = kept_axes};
}

namespace {

/// False if each axis steps over all that the axes with shorter strides reach.
bool may_repeat_elements(const Space& space, std::size_t slot) {
  const auto step = [&](std::size_t axis) { return std::abs(space.stride(slot, axis)); };
  for (std::size_t axis = 0; axis < space.rank(); ++axis) {
    std::int64_t inner_reach = 0;
    for (std::size_t other = 0; other < space.rank(); ++other) {
      if (std::pair(step(other), other) < std::pair(step(axis), axis)) {
        inner_reach += step(other) * (space.extents()[other] - 1);
      }
    }
    if (space.extents()[axis] > 1 && step(axis) <= inner_reach) return true;
  }
  return false;
}

/// Whether two streams step in multiples of some stride, and their starts are no such multiple
/// apart. Two columns of a matrix do, and so have no element in common.
bool are_interleaved(const Space& space, std::size_t a, std::size_t b) {
  const Stream& first = space.streams()[a];
  const Stream& second = space.streams()[b];
  if (first.base != second.base || size_of(first.type) != size_of(second.type)) return false;
  std::int64_t common = 0;
  for (std::size_t axis = 0; axis < space.rank() && common != 1; ++axis) {
    if (space.extents()[axis] == 1) continue;
    common = std::gcd(common, std::gcd(space.stride(a, axis), space.stride(b, axis)));
  }
  return common != 0 && (first.offset - second.offset) % common != 0;
}

}  // namespace

bool may_clobber(const Space& space, std::size_t output, std::size_t input) {
  const Stream& written = space.streams()[output];
  const Stream& read = space.streams()[input];
  bool in_step = written.first() == read.first() && size_of(written.type) == size_of(read.type);
  for (std::size_t axis = 0; axis < space.rank(); ++axis) {
    in_step &=
        space.extents()[axis] == 1 || space.stride(output, axis) == space.stride(input, axis);
  }
  if (in_step) return may_repeat_elements(space, output);

  const auto bounds = [&](std::size_t slot) {
    const Stream& stream = space.streams()[slot];
    const Reach ends = reach(space.extents(), space.strides(slot));
    return std::pair(stream.first() + ends.low * size_of(stream.type),
                     stream.first() + (ends.high + 1) * size_of(stream.type));
  };
  const auto [written_begin, written_end] = bounds(output);
  const auto [read_begin, read_end] = bounds(input);
  return std::less()(written_begin, read_end) && std::less()(read_begin, written_end) &&
         !are_interleaved(space, output, input);
}

}  // namespace hetra::plan
