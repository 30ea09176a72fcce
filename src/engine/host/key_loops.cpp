#include "engine/host/key_loops.hpp"

#include <algorithm>
#include <array>

#include "engine/host/loops.hpp"
#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/key_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using i64 = std::int64_t;

/// For each mask of a vector's lanes, the 32-bit words of those that it has and then of the others.
/// Highway's `Compress` has such tables, but in old versions GCC rebuilds them for each vector.
template <int kLanes, int kWords>
constexpr auto kShuffles = [] {
  std::array<std::array<std::int32_t, kLanes * kWords>, 1 << kLanes> shuffles{};
  for (int mask = 0; mask < 1 << kLanes; ++mask) {
    auto next = shuffles[mask].begin();
    for (const int wanted : {1, 0}) {
      for (int word = 0; word < kLanes * kWords; ++word) {
        if ((mask >> word / kWords & 1) == wanted) *next++ = word;
      }
    }
  }
  return shuffles;
}();

/// Keys are held back from both ends to make room. Each block is then read from the end with less
/// room, and its vectors are stored whole at both.
template <class Key>
i64 partition(Key* keys, i64 count, Key pivot) {
  using Tag = hn::CappedTag<Key, 32 / sizeof(Key)>;
  const Tag d;
  constexpr i64 kLanes = hn::MaxLanes(d);
  constexpr i64 kVectors = 4;
  constexpr i64 kBlock = kVectors * kLanes;
  Key* left = keys;
  Key* right = keys + count;
  const auto pivots = hn::Set(d, pivot);
  const auto deal = [&](hn::Vec<Tag> vector) HWY_ATTR {
    std::uint8_t is_less[8] = {};
    hn::StoreMaskBits(d, hn::Lt(vector, pivots), is_less);
#if HWY_TARGET != HWY_SCALAR
    const hn::Repartition<std::uint32_t, Tag> words;
    const auto& shuffle = kShuffles<kLanes, sizeof(Key) / 4>[is_less[0]];
    vector = hn::BitCast(d, hn::TableLookupLanes(hn::BitCast(words, vector),
                                                 hn::SetTableIndices(words, shuffle.data())));
#endif
    hn::StoreU(vector, d, left);
    hn::StoreU(vector, d, right - kLanes);
    const auto less = static_cast<i64>(hwy::PopCount(is_less[0]));
    left += less;
    right -= kLanes - less;
  };

  Key held[3 * kBlock];
  i64 held_count = count;
  if (count < 2 * kBlock) {
    std::copy_n(keys, count, held);
  } else {
    held_count = 2 * kBlock + count % kBlock;
    const Key* unread = keys + held_count - kBlock;
    const Key* unread_end = right - kBlock;
    std::copy_n(unread_end, kBlock, held);
    std::copy_n(keys, 2 * kBlock, held + kBlock);
    while (unread != unread_end) {
      const bool from_left = unread - left <= right - unread_end;
      const Key* const block = from_left ? unread : unread_end - kBlock;
      unread += from_left ? kBlock : 0;
      unread_end -= from_left ? 0 : kBlock;
      hn::Vec<Tag> vectors[kVectors];
      for (i64 i = 0; i < kVectors; ++i) vectors[i] = hn::LoadU(d, block + i * kLanes);
      for (const auto& vector : vectors) deal(vector);
    }
  }
  i64 i = 0;
  for (; i + 2 * kLanes <= held_count; i += kLanes) deal(hn::LoadU(d, held + i));
  for (; i < held_count; ++i) {
    *left = right[-1] = held[i];
    const i64 less = held[i] < pivot ? 1 : 0;
    left += less;
    right -= 1 - less;
  }
  return left - keys;
}

/// Each key goes to the place that the number of lesser keys gives it, which takes no branch. Equal
/// keys leave gaps behind them, which a running maximum fills.
template <class Key, i64 kLength>
HWY_INLINE void sort_by_ranks(Key* keys, i64 count) {
  using Signed = std::make_signed_t<Key>;
  const hn::CappedTag<Signed, 32 / sizeof(Key)> d;
  constexpr i64 kLanes = hn::MaxLanes(d);
  constexpr i64 kVectors = kLength / kLanes;
  constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
  HWY_ALIGN Signed values[kLength] = {};
  for (i64 i = 0; i < count; ++i) values[i] = static_cast<Signed>(keys[i] ^ kSign);
  hn::Vec<decltype(d)> lesser[kVectors];
  for (auto& one : lesser) one = hn::Zero(d);
  for (i64 i = 0; i < count; ++i) {
    const auto value = hn::Set(d, values[i]);
#pragma GCC unroll 8
    for (i64 k = 0; k < kVectors; ++k) {
      const auto is_less = hn::Lt(value, hn::Load(d, values + k * kLanes));
      lesser[k] = hn::Sub(lesser[k], hn::VecFromMask(d, is_less));
    }
  }
  HWY_ALIGN Signed ranks[kLength];
  for (i64 k = 0; k < kVectors; ++k) hn::Store(lesser[k], d, ranks + k * kLanes);
  Key placed[kLength] = {};
  for (i64 i = 0; i < count; ++i) placed[ranks[i]] = keys[i];
  Key greatest = 0;
  for (i64 i = 0; i < count; ++i) keys[i] = greatest = std::max(greatest, placed[i]);
}

template <class Key>
void sort_few(Key* keys, i64 count) {
  count <= 16 ? sort_by_ranks<Key, 16>(keys, count) : sort_by_ranks<Key, 32>(keys, count);
}

template <class Key>
void survey(KeyRange<Key>& range, const Key* keys, i64 count) {
  auto [least, greatest, varying] = range;
  const Key known = least;
  for (i64 i = 0; i < count; ++i) {
    least = std::min(least, keys[i]);
    greatest = std::max(greatest, keys[i]);
    varying |= keys[i] ^ known;
  }
  range = {least, greatest, varying};
}

template <class Word, class Key>
void pack(Word* __restrict words, const Key* keys, i64 count, KeyField field,
          const std::uint32_t* positions, std::uint64_t first) {
  const auto base = static_cast<Key>(field.base);
  const auto mask = static_cast<Key>(field.mask);
  const auto position_mask = static_cast<Word>((std::uint64_t{1} << field.position_bits) - 1);
  for (i64 i = 0; i < count; ++i) {
    const auto bits = static_cast<Word>((keys[i] - base) >> field.shift & mask);
    words[i] =
        bits << field.position_bits | ((static_cast<Word>(first) + positions[i]) & position_mask);
  }
}

template <class Word>
void unpack(std::uint64_t* output, const Word* words, i64 count, KeyField field) {
  for (i64 i = 0; i < count; ++i) output[i] = ((words[i] & field.mask) << field.shift) + field.base;
}

template <class Key>
constexpr KeyLoops<Key> kLoops{partition<Key>,
                               sort_few<Key>,
                               survey<Key>,
                               {pack<std::uint32_t, Key>, pack<std::uint64_t, Key>},
                               unpack<Key>};

}  // namespace

void list_key_loops(AllKeyLoops& loops) { loops = {kLoops<std::uint32_t>, kLoops<std::uint64_t>}; }

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(AllKeyLoops, all_key_loops, list_key_loops)

}  // namespace hetra::engine::host
#endif
