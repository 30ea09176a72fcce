#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>

#include "expr/graph.hpp"
#include "hetra/small_vector.hpp"

namespace hetra::fuse {

/// Remembers the values that a kernel needs only once, each by some words, an owner and a tag.
///
/// Every statement of a program fills one, so it is a flat table that starts on the stack.
class Memo {
 public:
  /// Stands for a value until it is set.
  static constexpr expr::Value kUnset = std::numeric_limits<expr::Value>::max();

  /// The number of the key's entry, which this adds if need be.
  std::size_t entry(std::span<const std::int64_t> words, const void* owner, std::int64_t tag) {
    const auto head = std::bit_cast<std::int64_t>(owner);
    std::uint64_t hash = (head + tag) * kMixer;
    for (const std::int64_t word : words) hash = std::rotl(hash, 7) + word * kMixer;
    const auto short_hash = static_cast<std::uint32_t>(hash * kMixer >> 32);

    std::uint32_t& bucket = buckets_[short_hash & (buckets_.size() - 1)];
    for (std::uint32_t link = bucket; link != 0; link = entries_[link - 1].next) {
      const Entry& known = entries_[link - 1];
      if (known.hash == short_hash && known.owner == owner && known.tag == tag &&
          std::ranges::equal(words, std::span(words_).subspan(known.first, known.length))) {
        return link - 1;
      }
    }
    entries_.emplace_back(owner, tag, short_hash, bucket, static_cast<std::uint32_t>(words_.size()),
                          static_cast<std::uint16_t>(words.size()), kUnset);
    words_.append(words);
    bucket = entries_.size();
    if (entries_.size() > buckets_.size()) grow();
    return entries_.size() - 1;
  }

  expr::Value& operator[](std::size_t entry) { return entries_[entry].value; }

  /// The key's value, which `make` gives the first time.
  template <class Make>
  expr::Value get(std::span<const std::int64_t> words, const void* owner, std::int64_t tag,
                  const Make& make) {
    const std::size_t number = entry(words, owner, tag);
    if ((*this)[number] != kUnset) return (*this)[number];
    const expr::Value value = make();
    return (*this)[number] = value;
  }

 private:
  static constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;

  struct Entry {
    const void* owner;
    std::int64_t tag;
    std::uint32_t hash;
    /// As in `buckets_`.
    std::uint32_t next;
    /// Its words.
    std::uint32_t first;
    std::uint16_t length;
    expr::Value value;
  };

  void grow() {
    buckets_ = decltype(buckets_)(4 * buckets_.size(), 0);
    for (std::uint32_t i = 0; i < entries_.size(); ++i) {
      entries_[i].next = std::exchange(buckets_[entries_[i].hash & (buckets_.size() - 1)], i + 1);
    }
  }

  /// One more than the number of the first entry in each chain, or zero.
  SmallVector<std::uint32_t, 64> buckets_ = SmallVector<std::uint32_t, 64>(64, 0);
  SmallVector<Entry, 64> entries_;
  SmallVector<std::int64_t, 256> words_;
};

}  // namespace hetra::fuse
