#pragma once

// The loops that sorting and selecting run on unsigned keys.

#include <cstdint>
#include <tuple>

namespace hetra::engine::host {

inline constexpr std::int64_t kFewKeys = 32;

template <class Key>
struct KeyRange {
  Key least;
  Key greatest;
  /// The bits in which some key differs from another.
  Key varying;
};

/// The bits `((key - base) >> shift) & mask` of a key, which go above `position_bits` of a word.
struct KeyField {
  std::uint64_t base;
  int shift;
  std::uint64_t mask;
  int position_bits;
};

template <class Key>
struct KeyLoops {
  /// Puts the fields of keys above their positions, which are `first` plus `positions`.
  template <class Word>
  using Pack = void (*)(Word* words, const Key* keys, std::int64_t count, KeyField field,
                        const std::uint32_t* positions, std::uint64_t first);

  /// Moves the keys that are less than `pivot` to the front, and returns how many they are.
  std::int64_t (*partition)(Key* keys, std::int64_t count, Key pivot);
  /// For up to `kFewKeys`.
  void (*sort_few)(Key* keys, std::int64_t count);
  /// Widens `range` to hold these keys too.
  void (*survey)(KeyRange<Key>& range, const Key* keys, std::int64_t count);
  std::tuple<Pack<std::uint32_t>, Pack<std::uint64_t>> pack;
  /// `output[i] = ((words[i] & mask) << shift) + base`, which may be in place.
  void (*unpack)(std::uint64_t* output, const Key* words, std::int64_t count, KeyField field);
};

using AllKeyLoops = std::tuple<KeyLoops<std::uint32_t>, KeyLoops<std::uint64_t>>;
const AllKeyLoops& all_key_loops();

template <class Key>
const KeyLoops<Key>& key_loops() {
  return std::get<KeyLoops<Key>>(all_key_loops());
}

}  // namespace hetra::engine::host
