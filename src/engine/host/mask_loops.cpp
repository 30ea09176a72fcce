#include "engine/host/mask_loops.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/host/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/mask_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using i64 = std::int64_t;

constexpr i64 kWord = 64;

/// A bit for each of the next bytes, of which there are `count`.
HWY_INLINE std::uint64_t bits_of(const std::byte* mask, i64 count) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(mask);
  std::uint64_t word = 0;
  if (count < kWord) {
    for (i64 i = 0; i < count; ++i) word |= std::uint64_t{bytes[i] != 0} << i;
    return word;
  }
  const hn::CappedTag<std::uint8_t, kWord> d;
  for (std::size_t i = 0; i < kWord; i += hn::Lanes(d)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, bytes + i), hn::Zero(d)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    word |= bits << i;
  }
  return word;
}

i64 count_true(const std::byte* mask, i64 count) {
  i64 total = 0;
  for (i64 i = 0; i < count; i += kWord) total += hwy::PopCount(bits_of(mask + i, count - i));
  return total;
}

enum class Direction : std::uint8_t { pick, pick_positions, expand };

/// Masks are mostly long runs, or mostly false, so a word at a time skips most of the tests.
template <class T, Direction kDirection>
void move(void* vector, void* full, const std::byte* mask, i64 begin, i64 end) {
  T* next = static_cast<T*>(vector);
  const auto move_one = [&](i64 at) HWY_ATTR {
    if constexpr (kDirection == Direction::pick_positions) {
      *next++ = at;
    } else if constexpr (kDirection == Direction::pick) {
      *next++ = static_cast<const T*>(full)[at];
    } else {
      static_cast<T*>(full)[at] = *next++;
    }
  };
  for (i64 first = begin; first < end; first += kWord) {
    std::uint64_t word = bits_of(mask + first, end - first);
    if (~word != 0) {
      for (; word != 0; word &= word - 1) move_one(first + std::countr_zero(word));
    } else if constexpr (kDirection == Direction::pick_positions) {
      for (i64 i = 0; i < kWord; ++i) move_one(first + i);
    } else {
      T* const run = static_cast<T*>(full) + first;
      const bool picks = kDirection == Direction::pick;
      std::memcpy(picks ? next : run, picks ? run : next, kWord * sizeof(T));
      next += kWord;
    }
  }
}

template <std::size_t kSize>
struct Bytes {
  std::byte bytes[kSize];
};

template <Direction kDirection>
constexpr PerSize<MaskLoops::Move> kMoves{move<Bytes<1>, kDirection>, move<Bytes<2>, kDirection>,
                                          move<Bytes<4>, kDirection>, move<Bytes<8>, kDirection>,
                                          move<Bytes<16>, kDirection>};

}  // namespace

void list_mask_loops(MaskLoops& loops) {
  loops = {count_true, kMoves<Direction::pick>, move<i64, Direction::pick_positions>,
           kMoves<Direction::expand>};
}

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hetra::engine::host {

HETRA_DISPATCHED_TABLE(MaskLoops, mask_loops, list_mask_loops)

}  // namespace hetra::engine::host
#endif
