// Quicksort and quickselect. All threads share each of a long row's first partitions, and then take
// a part each. Parts are sorted by Highway's vqsort, which is given whole unsigned integers only:
// old versions mishandle floats, and pairs of keys and values.

#include "engine/host/ordering.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "engine/host/key_loops.hpp"

namespace hetra::engine::host {
namespace {

using std::int64_t;

/// A shorter piece is not worth a thread.
constexpr int64_t kLeastPiece = 1 << 14;
constexpr int64_t kMostPieces = 64;
/// With no more words than this for each rank, sorting is quicker than selecting.
constexpr int64_t kFewPerRank = 16;
constexpr int64_t kLargestSample = 1024;

template <class Word>
void sort_run(Word* run, int64_t count) {
  // A call of vqsort costs about a microsecond, however few the words.
  if (count <= kFewKeys) return key_loops<Word>().sort_few(run, count);
  thread_local const hwy::Sorter sorter;
  sorter(run, count, hwy::SortAscending());
}

/// As `KeyLoops::partition`. Pieces are partitioned side by side, and then the words that are on
/// the wrong side of the whole change places.
template <class Word>
int64_t partition(Threads threads, Word* words, int64_t count, Word pivot) {
  const auto loop = key_loops<Word>().partition;
  const int64_t pieces = std::min(count / kLeastPiece, kMostPieces);
  if (pieces < 4) return loop(words, count, pivot);
  const auto start = [&](int64_t piece) { return count * piece / pieces; };
  const int64_t cost = count / pieces * 2 * sizeof(Word);
  std::array<int64_t, kMostPieces> less{};
  threads.for_each(pieces, cost, [&](int64_t i) {
    less[i] = loop(words + start(i), start(i + 1) - start(i), pivot);
  });
  const int64_t middle = std::reduce(less.begin(), less.end());

  struct Swap {
    int64_t greater, lesser, count;
  };
  std::vector<Swap> swaps;
  int64_t later = pieces;
  int64_t spare = 0;
  for (int64_t i = 0; i < pieces; ++i) {
    const int64_t end = std::min(start(i + 1), middle);
    for (int64_t at = start(i) + less[i]; at < end; at += swaps.back().count) {
      while (spare == 0) spare = less[--later];
      const int64_t taken = std::min(spare, end - at);
      spare -= taken;
      swaps.push_back({at, start(later) + spare, taken});
    }
  }
  threads.for_each(std::ssize(swaps), cost / 2, [&](int64_t i) {
    const auto [greater, lesser, length] = swaps[i];
    std::swap_ranges(words + greater, words + greater + length, words + lesser);
  });
  return middle;
}

/// A word that is likely to be sorted near `rank`. With a `margin`, in standard errors, it is on
/// the side of the middle, so that the part with the rank is the short one.
template <class Word>
Word choose_pivot(const Word* words, int64_t count, int64_t rank, double margin) {
  const auto ideal = static_cast<int64_t>(std::sqrt(count)) / 2;
  const int64_t size =
      std::clamp<int64_t>(ideal, 3, ideal < 4 * kFewKeys ? kFewKeys / 2 : kLargestSample);
  std::array<Word, kLargestSample> sample;
  const int64_t stride = count / size;
  for (int64_t i = 0; i < size; ++i) {
    // Multiples of the golden ratio keep the sample out of step with any period of the data.
    const std::uint64_t fraction = static_cast<std::uint32_t>((i + 1) * 0x9E3779B9) >> 16;
    sample[i] = words[i * stride + static_cast<int64_t>(fraction * stride >> 16)];
  }
  sort_run(sample.data(), size);
  const double share = static_cast<double>(rank) / static_cast<double>(count);
  const double expected = share * static_cast<double>(size);
  const double error = margin * (std::sqrt(expected * (1 - share)) + 0.5);
  const auto place = static_cast<int64_t>(share < 0.5 ? expected + error : expected - error);
  return sample[std::clamp<int64_t>(place, 0, size - 1)];
}

template <class Word>
class Row {
 public:
  Row(Word* words, const Ordering& ordering) : words_(words), ordering_(ordering) {}

  /// Leaves a part of up to `longest` words to `finish(begin, end)`. `tries` bounds the partitions
  /// that poor pivots can waste.
  template <class Finish>
  void divide(Threads threads, int64_t begin, int64_t end, int64_t longest, int tries,
              const Finish& finish) const {
    const int64_t count = end - begin;
    const auto first = std::ranges::lower_bound(ordering_.ranks, begin);
    const int64_t ranks = std::ranges::lower_bound(ordering_.ranks, end) - first;
    if (count < 2 || (ranks == 0 && !ordering_.ranks.empty())) return;
    if (count <= std::max(longest, kFewPerRank * ranks) || tries == 0) return finish(begin, end);

    const int64_t rank = ranks != 0 ? first[ranks / 2] - begin : count / 2;
    const Word loose = ranks != 0 ? (Word{1} << ordering_.loose_bits) - 1 : 0;
    const Word pivot = choose_pivot(words_ + begin, count, rank, ranks != 0 ? 1.5 : 0) & ~loose;
    int64_t middle = begin + partition(threads, words_ + begin, count, pivot);
    if (middle != begin) {
      divide(threads, begin, middle, longest, tries - 1, finish);
    } else {
      // The pivot is the least word, so all that equal it can be set aside.
      if ((pivot | loose) == std::numeric_limits<Word>::max()) return;
      middle += partition<Word>(threads, words_ + begin, count, (pivot | loose) + 1);
    }
    divide(threads, middle, end, longest, tries - 1, finish);
  }

  void order(Threads threads) const {
    const int64_t length = ordering_.length;
    const int tries = 2 * std::bit_width<std::uint64_t>(length);
    const auto sort = [&](int64_t begin, int64_t end) { sort_run(words_ + begin, end - begin); };
    if (!ordering_.ranks.empty()) return divide(threads, 0, length, 0, tries, sort);
    if (threads.count() == 1) return sort(0, length);

    std::vector<std::array<int64_t, 2>> parts;
    const int64_t longest = std::max(length / threads.count() * 2 / 3, kLeastPiece / 4);
    divide(threads, 0, length, longest, tries,
           [&](int64_t begin, int64_t end) { parts.push_back({begin, end}); });
    std::ranges::sort(parts, {}, [](const auto& part) { return part[0] - part[1]; });
    threads.for_each(std::ssize(parts), longest * kSortCost,
                     [&](int64_t i) { sort(parts[i][0], parts[i][1]); });
  }

 private:
  Word* words_;
  const Ordering& ordering_;
};

}  // namespace

template <class Word>
void order_rows(Threads threads, Word* words, int64_t rows, const Ordering& ordering) {
  const NetworkLoop& loop = network_loops()[sizeof(Word) / 8];
  const int64_t length = ordering.length;
  int64_t row = 0;
  if (!ordering.network.empty() && length <= loop.longest) {
    for (; row + loop.rows <= rows; row += loop.rows) {
      loop.sort(words + row * length, length, ordering.network);
    }
  }
  for (; row < rows; ++row) Row(words + row * length, ordering).order(threads);
}

template void order_rows(Threads, std::uint32_t*, int64_t, const Ordering&);
template void order_rows(Threads, std::uint64_t*, int64_t, const Ordering&);

}  // namespace hetra::engine::host
