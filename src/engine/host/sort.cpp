// Sorting on the host, with Highway's vqsort. It is given whole unsigned integers only: old
// versions mishandle floats, and pairs of keys and values.

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

#include "engine/engine.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/tasks.hpp"
#include "hetra/memory.hpp"
#include "runtime/block.hpp"

namespace hetra::engine::host {
namespace {

using std::int64_t;
using Wide = hwy::uint128_t;

/// About how many bytes a copy moves while one element is sorted.
constexpr int64_t kSortCost = 64;
/// A shorter piece is not worth a thread.
constexpr int64_t kLeastPiece = 1 << 15;
constexpr int64_t kShortRow = 8;

template <class T>
bool is_less(T a, T b) {
  if constexpr (std::is_same_v<T, Wide>) {
    return (a.hi < b.hi) | ((a.hi == b.hi) & (a.lo < b.lo));
  } else {
    return a < b;
  }
}

template <class T>
void sort_run(T* run, int64_t count) {
  if (count <= kShortRow) return std::sort(run, run + count, is_less<T>);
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
  for_each_item(queue, rows, length * kSortCost,
                [&](int64_t row) { sort_run(keys + row * length, length); });
}

/// Sorts each key with its position below it, which makes the order stable.
template <class Pair, class Key>
void sort_pairs(const Queue& queue, const SortPlan& plan) {
  const auto* keys = reinterpret_cast<const Key*>(plan.keys);
  const int64_t count = plan.rows * plan.length;
  std::optional<Memory> memory;
  auto* pairs = reinterpret_cast<Pair*>(plan.positions);
  if constexpr (sizeof(Pair) > sizeof(int64_t)) {
    pairs = reinterpret_cast<Pair*>(
        memory.emplace(queue, UsmKind::device, count * sizeof(Pair)).impl().data);
  }
  for_ranges(queue, count, sizeof(Pair), [&](int64_t begin, int64_t end) {
    std::uint64_t position = begin % plan.length;
    for (int64_t i = begin; i < end; ++i) {
      if constexpr (std::is_same_v<Pair, Wide>) {
        pairs[i] = {position, keys[i]};
      } else {
        pairs[i] = std::uint64_t{keys[i]} << 32 | position;
      }
      if (std::cmp_equal(++position, plan.length)) position = 0;
    }
  });
  sort_rows(queue, pairs, plan.rows, plan.length);
  for_ranges(queue, count, sizeof(Pair), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      if constexpr (std::is_same_v<Pair, Wide>) {
        plan.positions[i] = pairs[i].lo;
      } else {
        plan.positions[i] = static_cast<std::uint32_t>(pairs[i]);
      }
    }
  });
}

template <class Key>
void sort_keys(const Queue& queue, const SortPlan& plan) {
  if (plan.positions == nullptr) {
    sort_rows(queue, reinterpret_cast<Key*>(plan.keys), plan.rows, plan.length);
  } else if (sizeof(Key) == 4 && plan.length <= int64_t{1} << 32) {
    sort_pairs<std::uint64_t, Key>(queue, plan);
  } else {
    sort_pairs<Wide, Key>(queue, plan);
  }
}

}  // namespace

void sort(const Queue& queue, const SortPlan& plan) {
  apply_isa_setting();
  plan.type == DType::uint32 ? sort_keys<std::uint32_t>(queue, plan)
                             : sort_keys<std::uint64_t>(queue, plan);
}

}  // namespace hetra::engine::host
