// Sorting on the host, with Highway's vqsort. It is given whole unsigned integers only: old
// versions mishandle floats, and pairs of keys and values.

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "engine/host/loops.hpp"
#include "engine/host/network_loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::engine::host {
namespace {

using std::int64_t;
using Wide = hwy::uint128_t;

/// About how many bytes a copy moves while one element is sorted.
constexpr int64_t kSortCost = 64;
/// A shorter piece is not worth a thread.
constexpr int64_t kLeastPiece = 1 << 15;
constexpr int64_t kShortRow = 8;
constexpr int64_t kPiece = 2048;
/// For fewer rows a network is not worth making.
constexpr int64_t kLeastNetworkRows = 32;

template <class T>
bool is_less(T a, T b) {
  if constexpr (std::is_same_v<T, Wide>) {
    return (a.hi < b.hi) | ((a.hi == b.hi) & (a.lo < b.lo));
  } else {
    return a < b;
  }
}

/// Without vector instructions, vqsort ends the process when given 128-bit keys.
bool has_vectors() {
  static const bool has = (hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128)) != 0;
  return has;
}

template <class T>
void sort_run(T* run, int64_t count) {
  if (count <= kShortRow || !has_vectors()) return std::sort(run, run + count, is_less<T>);
  thread_local const hwy::Sorter sorter;
  sorter(run, count, hwy::SortAscending());
}

/// Writes elements `begin` to `end` of the merge of two sorted runs.
template <class T>
void merge_part(std::span<const T> a, std::span<const T> b, T* merged, int64_t begin, int64_t end) {
  int64_t i = std::max<int64_t>(begin - std::ssize(b), 0);
  for (int64_t high = std::min(begin, std::ssize(a)); i < high;) {
    const int64_t middle = (i + high) / 2;
    if (is_less(b[begin - 1 - middle], a[middle])) {
      high = middle;
    } else {
      i = middle + 1;
    }
  }
  int64_t j = begin - i;
  for (; i + j < end && i < std::ssize(a) && j < std::ssize(b);) {
    const bool from_b = is_less(b[j], a[i]);
    merged[i + j] = from_b ? b[j] : a[i];
    j += from_b;
    i += !from_b;
  }
  std::copy_n(i < std::ssize(a) ? a.data() + i : b.data() + j, end - i - j, merged + i + j);
}

/// Sorts `pieces` runs side by side, a power of two, and merges them in pairs.
template <class T>
void sort_in_pieces(const Queue& queue, T* row, int64_t length, int64_t pieces) {
  const Memory spare(queue, UsmKind::device, length * sizeof(T));
  const int64_t piece = ceil_div(length, pieces);
  const auto bound = [&](int64_t index) { return std::min(index * piece, length); };
  T* from = row;
  T* to = reinterpret_cast<T*>(spare.impl().data);
  if (std::countr_zero(static_cast<std::uint64_t>(pieces)) % 2 != 0) std::swap(from, to);
  for_each_item(queue, pieces, piece * kSortCost, [&](int64_t i) {
    if (from != row) std::copy(row + bound(i), row + bound(i + 1), from + bound(i));
    sort_run(from + bound(i), bound(i + 1) - bound(i));
  });
  for (int64_t run = 1; run < pieces; run *= 2, std::swap(from, to)) {
    for_each_item(queue, pieces, piece * kSortCost, [&](int64_t i) {
      const int64_t pair = i / (2 * run) * (2 * run);
      const int64_t start = bound(pair);
      merge_part<T>({from + start, from + bound(pair + run)},
                    {from + bound(pair + run), from + bound(pair + 2 * run)}, to + start,
                    bound(i) - start, bound(i + 1) - start);
    });
  }
}

/// Sorts the first of many short rows with a network, and returns how many.
template <class Key>
int64_t sort_by_network(const Queue& queue, Key* keys, int64_t rows, int64_t length) {
  const NetworkLoop& loop = network_loops()[sizeof(Key) / 8];
  if (length > kNetworkLengthPerRow * loop.rows || rows < kLeastNetworkRows) return 0;
  const std::vector<Comparator> network = sorting_network(length);
  const int64_t size = loop.rows * length;
  for_each_item(queue, rows / loop.rows, size * kSortCost / 4,
                [&](int64_t block) { loop.sort(keys + block * size, length, network); });
  return rows - rows % loop.rows;
}

template <class T>
void sort_rows(const Queue& queue, T* keys, int64_t rows, int64_t length) {
  const int64_t threads = driver::host::threads_of(queue.device().impl()).size();
  const auto pieces =
      static_cast<int64_t>(std::bit_floor<std::uint64_t>(std::min(threads, length / kLeastPiece)));
  if (rows < pieces) {
    for (int64_t row = 0; row < rows; ++row) {
      sort_in_pieces(queue, keys + row * length, length, pieces);
    }
    return;
  }
  int64_t done = 0;
  if constexpr (std::is_integral_v<T>) done = sort_by_network(queue, keys, rows, length);
  for_each_item(queue, rows - done, length * kSortCost,
                [&](int64_t row) { sort_run(keys + (done + row) * length, length); });
}

/// Calls `work(begin, end)` for pieces of the plan's elements that fit the first-level cache.
template <class Work>
void for_pieces(const Queue& queue, const SortPlan& plan, const Work& work) {
  const int64_t count = plan.rows * plan.length;
  for_each_item(queue, ceil_div(count, kPiece), kPiece * 8, [&](int64_t piece) {
    work(piece * kPiece, std::min(count, (piece + 1) * kPiece));
  });
}

/// Sorts each key with its position below it, which makes the order stable.
template <class Pair, class Key>
void sort_pairs(const Queue& queue, const SortPlan& plan) {
  auto* const positions = reinterpret_cast<int64_t*>(plan.output);
  std::optional<Memory> memory;
  auto* pairs = reinterpret_cast<Pair*>(plan.output);
  if constexpr (sizeof(Pair) > sizeof(int64_t)) {
    pairs = reinterpret_cast<Pair*>(
        memory.emplace(queue, UsmKind::device, plan.rows * plan.length * sizeof(Pair)).impl().data);
  }
  for_pieces(queue, plan, [&](int64_t begin, int64_t end) {
    std::array<Key, kPiece> keys;
    move_loops().encode[sizeof(Key) / 8](keys.data(), plan.input + begin * sizeof(Key), end - begin,
                                         plan.infinity(), plan.flipped_bits());
    std::uint64_t position = begin % plan.length;
    for (int64_t i = begin; i < end; ++i) {
      if constexpr (std::is_same_v<Pair, Wide>) {
        pairs[i] = {position, keys[i - begin]};
      } else {
        pairs[i] = std::uint64_t{keys[i - begin]} << 32 | position;
      }
      if (std::cmp_equal(++position, plan.length)) position = 0;
    }
  });
  sort_rows(queue, pairs, plan.rows, plan.length);
  for_pieces(queue, plan, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      if constexpr (std::is_same_v<Pair, Wide>) {
        positions[i] = pairs[i].lo;
      } else {
        positions[i] = static_cast<std::uint32_t>(pairs[i]);
      }
    }
  });
}

template <class Key>
void sort_elements(const Queue& queue, const SortPlan& plan) {
  const auto* input = reinterpret_cast<const Key*>(plan.input);
  auto* output = reinterpret_cast<Key*>(plan.output);
  std::atomic<bool> has_negative_zero = false;
  for_pieces(queue, plan, [&](int64_t begin, int64_t end) {
    if (move_loops().encode[sizeof(Key) / 8](output + begin, input + begin, end - begin,
                                             plan.infinity(), plan.flipped_bits())) {
      has_negative_zero.store(true, std::memory_order_relaxed);
    }
  });
  sort_rows(queue, output, plan.rows, plan.length);
  for_pieces(queue, plan, [&](int64_t begin, int64_t end) {
    move_loops().decode[sizeof(Key) / 8](output + begin, output + begin, end - begin,
                                         plan.infinity(), plan.flipped_bits());
  });
  if (!has_negative_zero) return;
  // The two zeros have one key, so they are put back in the order that they came in.
  for_each_item(queue, plan.rows, plan.length * 8, [&](int64_t row) {
    const int64_t first = row * plan.length;
    std::copy_if(input + first, input + first + plan.length,
                 std::find(output + first, output + first + plan.length, 0),
                 [](Key bits) { return static_cast<Key>(bits << 1) == 0; });
  });
}

template <class Key>
void sort_keys(const Queue& queue, const SortPlan& plan) {
  if (!plan.gives_positions) {
    sort_elements<Key>(queue, plan);
  } else if (sizeof(Key) == 4 && plan.length <= int64_t{1} << 32) {
    sort_pairs<std::uint64_t, Key>(queue, plan);
  } else {
    sort_pairs<Wide, Key>(queue, plan);
  }
}

}  // namespace

void sort(const Queue& queue, const SortPlan& plan) {
  apply_isa_setting();
  plan.key_type() == DType::uint32 ? sort_keys<std::uint32_t>(queue, plan)
                                   : sort_keys<std::uint64_t>(queue, plan);
}

}  // namespace hetra::engine::host
