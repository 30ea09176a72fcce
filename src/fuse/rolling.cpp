#include "fuse/rolling.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"

namespace hetra::fuse {

std::optional<Seam> map_to_source(const Term& roll, const Dims& extents,
                                  std::span<std::int64_t> map) {
  const std::size_t pitch = extents.size() + 1;
  for (std::size_t axis = 0; axis < roll.shifts.size(); ++axis) {
    const std::int64_t shift = roll.shifts[axis];
    std::int64_t& start = map[axis * pitch];
    const auto steps = map.subspan(axis * pitch + 1, extents.size());
    const Reach ends = reach(extents, steps);
    if (start + ends.low >= shift || start + ends.high < shift) {
      start += (start < shift ? roll.shape[axis] : 0) - shift;
      continue;
    }
    const auto moves = [](std::int64_t step) { return step != 0; };
    if (std::ranges::count_if(steps, moves) > 1) return Seam{};
    const std::size_t along = std::ranges::find_if(steps, moves) - steps.begin();
    const std::int64_t step = steps[along];
    return Seam{along, step > 0 ? ceil_div(shift - start, step) : (start - shift) / -step + 1};
  }
  return std::nullopt;
}

}  // namespace hetra::fuse
