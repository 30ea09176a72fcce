#include "engine/host/key_loops.hpp"

#include <algorithm>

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

/// Keys are held back from both ends to make room. Each block is then read from the end with less
/// room, and its vectors are stored whole at both.
template <class Key>
i64 partition(Key* keys, i64 count, Key pivot) {
  const hn::CappedTag<Key, 64 / sizeof(Key)> d;
  constexpr i64 kLanes = hn::MaxLanes(d);
  constexpr i64 kVectors = 4;
  constexpr i64 kBlock = kVectors * kLanes;
  Key* left = keys;
  Key* right = keys + count;
  const auto pivots = hn::Set(d, pivot);
  const auto deal = [&](hn::Vec<decltype(d)> vector) HWY_ATTR {
    const auto is_less = hn::Lt(vector, pivots);
    const auto less = static_cast<i64>(hn::CountTrue(d, is_less));
    const auto ordered = hn::Compress(vector, is_less);
    hn::StoreU(ordered, d, left);
    if constexpr (hn::CompressIsPartition<Key>::value) {
      hn::StoreU(ordered, d, right - kLanes);
    } else {
      hn::CompressBlendedStore(vector, hn::Not(is_less), d, right - (kLanes - less));
    }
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
      hn::Vec<decltype(d)> vectors[kVectors];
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
constexpr KeyLoops<Key> kLoops{
    partition<Key>, survey<Key>, {pack<std::uint32_t, Key>, pack<std::uint64_t, Key>}, unpack<Key>};

}  // namespace

void list_key_loops(AllKeyLoops& loops) { loops = {kLoops<std::uint32_t>, kLoops<std::uint64_t>}; }

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(AllKeyLoops, all_key_loops, list_key_loops)

}  // namespace hetra::engine::host
#endif
