#include "engine/codegen/variant.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "base/shape.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::int64_t kPackBytes = 16;
constexpr std::size_t kGroupSize = 256;
/// Leaves room for the work-items that a grid has beyond the last element.
constexpr std::int64_t kNarrowLimit = (std::int64_t{1} << 31) - (1 << 24);

std::int64_t group_size_on(const DeviceInfo& info) {
  return static_cast<std::int64_t>(std::bit_floor(
      std::min({kGroupSize, info.max_work_group_size, info.max_work_item_sizes.back()})));
}

bool can_pack(const plan::Space& space, std::size_t slot, std::int64_t width) {
  const plan::Stream& stream = space.streams()[slot];
  const auto strides = space.strides(slot);
  return stream.has_memory() && strides.back() == 1 &&
         is_aligned(stream.first(), width * size_of(stream.type)) &&
         std::ranges::all_of(strides.first(strides.size() - 1),
                             [&](std::int64_t stride) { return (stride & (width - 1)) == 0; });
}

}  // namespace

std::size_t lead_of(const plan::Space& space) {
  for (std::size_t slot = 0; slot < space.streams().size(); ++slot) {
    if (space.strides(slot).back() == 1) return slot;
  }
  return 0;
}

Variant::Variant(Device device, std::int64_t largest_index)
    : group_size(group_size_on(device.kernel_device().info())),
      wide(largest_index > kNarrowLimit),
      on_host(device.info().has_aspect_host) {}

Variant::Variant(Device device, const expr::Graph& graph, const plan::Space& space,
                 std::size_t lead, std::int64_t max_width)
    : Variant(device, element_count(space.extents())) {
  rank = space.rank();
  const auto streams = space.streams();
  std::int64_t widest = 1;
  for (std::size_t slot = 0; slot < streams.size(); ++slot) {
    if (streams[slot].has_memory()) widest = std::max(widest, size_of(streams[slot].type));
    const Reach ends = reach(space.extents(), space.strides(slot));
    wide |= ends.high > kNarrowLimit || ends.low < -kNarrowLimit;
  }

  const std::int64_t full_width = std::min(kPackBytes / widest, max_width);
  if (!streams.empty() && can_pack(space, lead, full_width) &&
      (space.extents().back() % full_width == 0 || !graph.has_calls())) {
    width = full_width;
  }
  // A CPU's compiler needs the last stride too, or else it gathers its vectors element by element.
  const bool knows_steps = width > 1 || on_host;
  for (std::size_t slot = 0; slot < streams.size(); ++slot) {
    if (std::ranges::all_of(space.strides(slot), std::logical_not())) {
      access.push_back(Access::fixed);
    } else if (knows_steps && can_pack(space, slot, width)) {
      access.push_back(Access::packed);
    } else {
      access.push_back(knows_steps && space.strides(slot).back() == 0 ? Access::uniform
                                                                      : Access::strided);
    }
  }
  for (const expr::Node& node : graph.nodes()) {
    if (node.shift != 0 && access[node.slot] == Access::packed) access[node.slot] = Access::strided;
  }
}

runtime::KernelKey Variant::key(KernelKind kind,
                                std::initializer_list<std::uint64_t> details) const {
  static_assert(sizeof(KernelKind) == 1, "the kind has 8 bits of the key");
  runtime::KernelKey words{static_cast<std::uint64_t>(kind) | std::uint64_t{wide} << 8 |
                           std::uint64_t{on_host} << 9};
  words.append({details.begin(), details.size()});
  return words;
}

runtime::KernelKey Variant::key(KernelKind kind, const expr::Graph& graph,
                                std::initializer_list<std::uint64_t> details) const {
  runtime::KernelKey words = key(kind, details);
  static_assert(kMaxRank < 1U << 8 && kPackBytes < 1 << 24, "a field overflows into the next");
  words.push_back(rank | width << 8 | access.size() << 32);
  for (const Access one : access) words.push_back(static_cast<std::uint64_t>(one));
  for (const expr::Node& node : graph.nodes()) words.push_back(node.key());
  return words;
}

}  // namespace hetra::engine::codegen
