// Sorts many short rows side by side, which needs no branch and no shuffle.

#include "engine/host/network_loops.hpp"

#include <bit>

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/network_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key>
using Tag = hn::CappedTag<Key, 64 / sizeof(Key)>;

template <class Key>
void sort_side_by_side(void* keys, std::int64_t length, std::span<const Comparator> network) {
  const Tag<Key> d;
  constexpr std::int64_t kRows = hn::MaxLanes(d);
  auto* const rows = static_cast<Key*>(keys);
  HWY_ALIGN Key columns[kNetworkLengthPerRow * kRows][kRows];
  for (std::int64_t i = 0; i < length; ++i) {
    for (std::int64_t row = 0; row < kRows; ++row) columns[i][row] = rows[row * length + i];
  }
  for (const auto [low, high] : network) {
    const auto first = hn::Load(d, columns[low]);
    const auto second = hn::Load(d, columns[high]);
    hn::Store(hn::Min(first, second), d, columns[low]);
    hn::Store(hn::Max(first, second), d, columns[high]);
  }
  for (std::int64_t row = 0; row < kRows; ++row) {
    for (std::int64_t i = 0; i < length; ++i) rows[row * length + i] = columns[i][row];
  }
}

}  // namespace

void list_network_loops(NetworkLoops& loops) {
  loops[0] = {hn::MaxLanes(Tag<std::uint32_t>()), sort_side_by_side<std::uint32_t>};
  loops[1] = {hn::MaxLanes(Tag<std::uint64_t>()), sort_side_by_side<std::uint64_t>};
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(NetworkLoops, network_loops, list_network_loops)

// Knuth's algorithm 5.2.2M, with his names.
std::vector<Comparator> sorting_network(std::int64_t length) {
  std::vector<Comparator> network;
  const auto n = static_cast<unsigned>(length);
  const unsigned top = std::bit_ceil(n) / 2;
  for (unsigned p = top; p > 0; p /= 2) {
    for (unsigned q = 2 * top, r = 0, d = p; d > 0; q /= 2, r = p, d = q - p) {
      for (unsigned i = 0; i + d < n; ++i) {
        if ((i & p) != r) continue;
        network.push_back({static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(i + d)});
      }
    }
  }
  return network;
}

}  // namespace hetra::engine::host
#endif
