// Sorts many short rows side by side, which needs no branch and no shuffle.

#include "engine/host/network_loops.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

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

/// A network beats vqsort while its columns fit the first-level cache, if it has lanes enough.
template <class Key>
constexpr auto kLongest = static_cast<std::int64_t>(std::min(
    256 * hn::MaxLanes(Tag<Key>()), (32 << 10) / (hn::MaxLanes(Tag<Key>()) * sizeof(Key))));

template <class Key>
void sort_side_by_side(void* keys, std::int64_t length, std::span<const Comparator> network) {
  // Before AVX-512, only signed integers of 64 bits can be compared.
  using Signed = std::make_signed_t<Key>;
  constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
  const Tag<Signed> d;
  constexpr std::int64_t kRows = hn::MaxLanes(d);
  auto* const rows = static_cast<Key*>(keys);
  HWY_ALIGN Signed columns[kLongest<Key>][kRows];
  for (std::int64_t i = 0; i < length; ++i) {
    for (std::int64_t row = 0; row < kRows; ++row) {
      columns[i][row] = static_cast<Signed>(rows[row * length + i] ^ kSign);
    }
  }
#pragma GCC unroll 2
  for (const auto [low, high] : network) {
    const auto first = hn::Load(d, columns[low]);
    const auto second = hn::Load(d, columns[high]);
    const auto least = hn::Min(first, second);
    hn::Store(least, d, columns[low]);
    hn::Store(hn::Xor(least, hn::Xor(first, second)), d, columns[high]);
  }
  for (std::int64_t row = 0; row < kRows; ++row) {
    for (std::int64_t i = 0; i < length; ++i) {
      rows[row * length + i] = static_cast<Key>(columns[i][row]) ^ kSign;
    }
  }
}

}  // namespace

void list_network_loops(NetworkLoops& loops) {
  loops[0] = {hn::MaxLanes(Tag<std::uint32_t>()), kLongest<std::uint32_t>,
              sort_side_by_side<std::uint32_t>};
  loops[1] = {hn::MaxLanes(Tag<std::uint64_t>()), kLongest<std::uint64_t>,
              sort_side_by_side<std::uint64_t>};
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(NetworkLoops, network_loops, list_network_loops)

namespace {

// Knuth's algorithm 5.2.2M, with his names.
void list_comparators(std::vector<Comparator>& network, std::int64_t length) {
  network.clear();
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
}

}  // namespace

std::span<const Comparator> sorting_network(std::int64_t length) {
  thread_local std::vector<Comparator> network;
  thread_local std::int64_t its_length = 0;
  if (std::exchange(its_length, 0) != length) list_comparators(network, length);
  its_length = length;
  return network;
}

}  // namespace hetra::engine::host
#endif
