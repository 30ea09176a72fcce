#include "engine/codegen/reduce_geometry.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"

namespace hetra::engine::codegen {
namespace {

/// Work-items whose neighbouring loads the hardware serves together.
constexpr std::int64_t kWarp = 32;
/// Fewer rounds of loads than this do not pay for merging across work-items.
constexpr std::int64_t kLeastRounds = 8;
/// Up to this many, a second kernel would cost more than it saves.
constexpr std::int64_t kUnsplitRounds = 16;
/// A work-item merges in two levels; beyond this many rounds its error would exceed a pairwise
/// sum's.
constexpr std::int64_t kMostRounds = 256;
/// Several times what a compute unit holds at once, so that the last groups leave little idle.
constexpr std::int64_t kGroupsPerUnit = 32;

std::int64_t power_of_two_from(std::int64_t n) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

}  // namespace

ReduceGeometry::ReduceGeometry(Device device, const Work& work) : work(work) {
  const std::int64_t wanted_groups = kGroupsPerUnit * device.info().max_compute_units;
  const std::int64_t warp = std::min(kWarp, work.group_size);
  const auto rounds = [&] { return ceil_div(work.steps, lanes * work.depth); };
  const auto groups_per_split = [&] { return ceil_div(work.outputs, work.group_size / lanes); };

  // First let a warp's loads be neighbours, and leave no work-item without an output.
  if (work.along_memory) lanes = std::min(warp, power_of_two_from(rounds()));
  lanes =
      std::max(lanes, work.group_size / std::min(work.group_size, power_of_two_from(work.outputs)));
  const std::int64_t most_lanes = work.along_memory ? work.group_size : work.group_size / warp;
  while (lanes < most_lanes &&
         (groups_per_split() < wanted_groups ? rounds() > 1
                                             : work.along_memory && rounds() >= 2 * kLeastRounds)) {
    lanes *= 2;
  }

  if (work.may_split && rounds() > kUnsplitRounds) {
    splits = std::clamp(ceil_div(wanted_groups, groups_per_split()),
                        ceil_div(rounds(), kMostRounds), rounds() / kLeastRounds);
  }
  span = ceil_div(rounds(), splits) * lanes * work.depth;
  splits = ceil_div(work.steps, span);
  groups = groups_per_split() * splits;
}

}  // namespace hetra::engine::codegen
