// Sorting on the host: from elements to unsigned words in the same order, and back.
//
// Only the bits in which keys differ are sorted, so integers of a small range are counted, or are
// sorted as narrower words. For positions, each word has its position below those bits, which makes
// the order stable. If they do not all fit, the words that tie are sorted again by the rest.

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "engine/host/key_loops.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/ordering.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/scratch.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::engine::host {
namespace {

using std::int64_t, std::uint32_t, std::uint64_t;

/// So many elements fit the first-level cache.
constexpr int64_t kTile = 1024;
/// Short rows go through all the steps in batches of about this many elements.
constexpr int64_t kBatch = 1 << 13;
/// The rows in a batch for a network are a multiple of this, which every number of lanes divides.
constexpr int64_t kNetworkRows = 16;
/// A longer row is selected from sooner than a network sorts it.
constexpr int64_t kLongestNotSelected = 128;
/// Counting pays for keys of up to so many bits, if there are so many elements for each counter.
constexpr int kMostCountedBits = 16;
constexpr int64_t kLeastPerCounter = 4;
constexpr int64_t kLeastCountedPiece = 1 << 14;

constexpr uint64_t low_bits(int count) { return count < 64 ? (uint64_t{1} << count) - 1 : ~0ULL; }

/// What the batches of a plan share.
struct Preparation {
  explicit Preparation(const SortPlan& plan)
      : tile(plan.length < kTile ? kTile - kTile % plan.length : kTile) {
    const int64_t period = std::min(plan.length, tile);
    std::iota(positions.begin(), positions.begin() + period, 0);
    for (int64_t i = period; i < std::min(tile, plan.rows * plan.length); ++i) {
      positions[i] = positions[i - period];
    }
    const int64_t longest = plan.ranks.empty() ? network_loops()[0].longest : kLongestNotSelected;
    if (plan.rows >= 2 * kNetworkRows && plan.length <= longest) {
      network = sorting_network(plan.length);
    }
  }

  /// A tile is whole rows, or lies within one.
  int64_t tile;
  /// Those of a tile's elements in their rows, less that of the first.
  std::array<uint32_t, kTile> positions;
  std::span<const Comparator> network;
};

/// Sorts one long row, or several short ones.
template <class Key>
class Batch {
 public:
  /// `spare` has room for a narrow word for each element, or is null if the rows are short.
  Batch(Threads threads, const SortPlan& plan, const Preparation& shared, std::byte* spare)
      : threads_(threads),
        plan_(plan),
        shared_(shared),
        input_(reinterpret_cast<const Key*>(plan.input)),
        count_(plan.rows * plan.length),
        spare_(spare) {}

  void run() {
    const bool may_shorten = plan_.infinity() == 0 && plan_.ranks.empty() && plan_.length > 64;
    if (!plan_.gives_positions && !may_shorten) return sort_keys();
    const int bits = survey();
    if (bits <= kMostCountedBits && plan_.length >= kLeastPerCounter << bits) {
      for (int64_t row = 0; row < plan_.rows; ++row) count_row(row * plan_.length, 1 << bits);
      return;
    }
    if (plan_.gives_positions) field_.position_bits = std::bit_width<uint64_t>(plan_.length - 1);
    if (bits + field_.position_bits <= 32 && (plan_.gives_positions || sizeof(Key) == 8)) {
      std::byte* const words = spare_ != nullptr ? spare_ : scratch<Batch>(4 * count_);
      sort_fields(reinterpret_cast<uint32_t*>(words), 0);
    } else if (plan_.gives_positions) {
      sort_fields(reinterpret_cast<uint64_t*>(plan_.output), bits_left_out(bits));
    } else {
      sort_keys();
    }
  }

 private:
  /// Returns whether there was a negative zero.
  bool encode(Key* keys, const Key* elements, int64_t count) const {
    return move_loops().encode[sizeof(Key) / 8](keys, elements, count, plan_.infinity(),
                                                plan_.flipped_bits());
  }
  void decode(Key* keys, int64_t count) const {
    move_loops().decode[sizeof(Key) / 8](keys, keys, count, plan_.infinity(), plan_.flipped_bits());
  }

  /// Calls `work(first, count)` for each tile.
  template <class Work>
  void for_tiles(const Work& work) const {
    const int64_t span = plan_.length < kTile ? count_ : plan_.length;
    for (int64_t start = 0; start < count_; start += span) {
      threads_.for_each(ceil_div(span, shared_.tile), kTile * 16, [&](int64_t tile) {
        const int64_t first = tile * shared_.tile;
        work(start + first, std::min(shared_.tile, span - first));
      });
    }
  }

  /// Calls `work(first, keys)` for some elements, a tile at a time.
  template <class Work>
  void for_keys(int64_t begin, int64_t end, const Work& work) const {
    std::array<Key, kTile> keys;
    for (int64_t first = begin; first < end; first += kTile) {
      const int64_t count = std::min(kTile, end - first);
      encode(keys.data(), input_ + first, count);
      work(first, std::span(keys).first(count));
    }
  }

  /// Sets the field to the bits in which keys differ, and returns how many those are.
  int survey() {
    Key first = 0;
    encode(&first, input_, 1);
    std::vector<KeyRange<Key>> ranges(ceil_div(count_, kBatch), {first, first, 0});
    threads_.for_each(std::ssize(ranges), kBatch * 16, [&](int64_t i) {
      for_keys(i * kBatch, std::min(count_, (i + 1) * kBatch), [&](int64_t, std::span<Key> keys) {
        key_loops<Key>().survey(ranges[i], keys.data(), std::ssize(keys));
      });
    });
    KeyRange<Key> all = ranges[0];
    for (const auto& [least, greatest, varying] : ranges) {
      all = {std::min(all.least, least), std::max(all.greatest, greatest), all.varying | varying};
    }
    field_ = {all.least, all.varying != 0 ? std::countr_zero(all.varying) : 0, ~0ULL, 0};
    return std::bit_width<Key>((all.greatest - all.least) >> field_.shift);
  }

  /// Of so many bits of a key, those that a word has no room for.
  int bits_left_out(int bits) const { return std::max(bits + field_.position_bits - 64, 0); }

  /// Each piece of the row has its own counters, which then say where its elements go.
  void count_row(int64_t start, int64_t values) const {
    const int64_t length = plan_.length;
    const int64_t pieces = std::clamp<int64_t>(
        length / std::max(kLeastCountedPiece, kLeastPerCounter * values), 1, threads_.count());
    const int64_t pitch = values + 2 * sizeof(CacheLine) / sizeof(int64_t);
    std::vector<int64_t> counters(pieces * pitch);
    const auto for_counters = [&](const auto& work) {
      threads_.for_each(pieces, length / pieces * 32, [&](int64_t piece) {
        for_keys(start + length * piece / pieces, start + length * (piece + 1) / pieces,
                 [&](int64_t first, std::span<Key> keys) {
                   int64_t* const own = &counters[piece * pitch];
                   const KeyField field = field_;
                   int64_t position = first - start;
                   for (const Key key : keys) {
                     work(own[(key - field.base) >> field.shift], position++);
                   }
                 });
      });
    };
    for_counters([](int64_t& counter, int64_t) { ++counter; });
    int64_t total = 0;
    for (int64_t value = 0; value < values; ++value) {
      for (int64_t piece = 0; piece < pieces; ++piece) {
        total += std::exchange(counters[piece * pitch + value], total);
      }
    }
    if (plan_.gives_positions) {
      int64_t* const output = reinterpret_cast<int64_t*>(plan_.output) + start;
      return for_counters([output](int64_t& next, int64_t position) { output[next++] = position; });
    }
    counters[values] = length;
    std::vector<Key> elements(values);
    for (int64_t value = 0; value < values; ++value) {
      elements[value] = static_cast<Key>((static_cast<Key>(value) << field_.shift) + field_.base);
    }
    decode(elements.data(), values);
    Key* const output = reinterpret_cast<Key*>(plan_.output) + start;
    threads_.for_each(values, length / values * sizeof(Key), [&](int64_t value) {
      std::fill(output + counters[value], output + counters[value + 1], elements[value]);
    });
  }

  void sort_keys() const {
    auto* const output = reinterpret_cast<Key*>(plan_.output);
    std::atomic<bool> has_negative_zero = false;
    for_tiles([&](int64_t first, int64_t count) {
      if (encode(output + first, input_ + first, count)) {
        has_negative_zero.store(true, std::memory_order_relaxed);
      }
    });
    order_rows(threads_, output, plan_.rows, {plan_.length, plan_.ranks, shared_.network});
    for_tiles([&](int64_t first, int64_t count) { decode(output + first, count); });
    if (!has_negative_zero) return;
    // The two zeros have one key, so they are put back in the order that they came in.
    Key* zero = output;
    for (const Key bits : std::span(input_, count_)) {
      if (static_cast<Key>(bits << 1) != 0) continue;
      zero = std::find(zero, output + count_, 0);
      if (zero != output + count_) *zero++ = bits;
    }
  }

  template <class Word>
  static auto pack_loop() {
    return std::get<sizeof(Word) / 8>(key_loops<Key>().pack);
  }

  /// The output has 64 bits: positions, or integers whose keys are shortened.
  template <class Word>
  void sort_fields(Word* words, int left_out) const {
    KeyField field = field_;
    field.shift += left_out;
    for_tiles([&](int64_t first, int64_t count) {
      for_keys(first, first + count, [&](int64_t, std::span<Key> keys) {
        pack_loop<Word>()(words + first, keys.data(), count, field, shared_.positions.data(),
                          first % plan_.length);
      });
    });
    order_rows(
        threads_, words, plan_.rows,
        {plan_.length, plan_.ranks, shared_.network, left_out != 0 ? field_.position_bits : 0});
    auto* const output = reinterpret_cast<uint64_t*>(plan_.output);
    for (int64_t start = 0; left_out != 0 && start < count_; start += plan_.length) {
      break_ties({output + start, output + start + plan_.length}, input_ + start, left_out);
    }
    if (plan_.gives_positions) field = {0, 0, low_bits(field_.position_bits), 0};
    for_tiles([&](int64_t first, int64_t count) {
      key_loops<Word>().unpack(output + first, words + first, count, field);
      if (!plan_.gives_positions) decode(reinterpret_cast<Key*>(output + first), count);
    });
  }

  using Words = std::span<uint64_t>;

  auto is_tie() const {
    return [bits = field_.position_bits](uint64_t a, uint64_t b) { return (a ^ b) >> bits == 0; };
  }

  /// The words that tie with the one at `place`, and lie from `floor` on.
  Words ties_at(Words words, int64_t place, int64_t floor) const {
    int64_t begin = place;
    int64_t end = place + 1;
    while (begin > floor && is_tie()(words[begin - 1], words[place])) --begin;
    while (end < std::ssize(words) && is_tie()(words[end], words[place])) ++end;
    return words.subspan(begin, end - begin);
  }

  void break_ties(Words row, const Key* elements, int left_out) const {
    if (!plan_.ranks.empty()) {
      int64_t done = 0;
      for (const int64_t rank : plan_.ranks) {
        if (rank < done) continue;
        const Words ties = ties_at(row, rank, done);
        done = ties.end() - row.begin();
        if (ties.size() > 1) sort_ties(ties, elements, left_out);
      }
      return;
    }
    if (threads_.count() == 1) return sort_all_ties(row, elements, left_out);
    // Pieces end where no ties do.
    std::vector<Words> pieces;
    for (int64_t begin = 0; begin < plan_.length; begin += std::ssize(pieces.back())) {
      const int64_t last = std::min(begin + kBatch, plan_.length) - 1;
      pieces.emplace_back(row.begin() + begin, ties_at(row, last, last).end());
    }
    threads_.for_each(std::ssize(pieces), kBatch * 16,
                      [&](int64_t i) { sort_all_ties(pieces[i], elements, left_out); });
  }

  void sort_all_ties(Words words, const Key* elements, int left_out) const {
    for (auto next = words.begin();
         (next = std::adjacent_find(next, words.end(), is_tie())) != words.end();) {
      const Words ties = ties_at({next, words.end()}, 0, 0);
      next += std::ssize(ties);
      sort_ties(ties, elements, left_out);
    }
  }

  /// Gives words the last `bits` of their keys' fields, and sorts them.
  void sort_ties(Words words, const Key* elements, int bits) const {
    const int left_out = bits_left_out(bits);
    const uint64_t position_mask = low_bits(field_.position_bits);
    const uint64_t mask = low_bits(bits - left_out);
    std::array<Key, kTile> keys;
    for (int64_t first = 0; first < std::ssize(words); first += kTile) {
      const int64_t count = std::min(kTile, std::ssize(words) - first);
      for (int64_t i = 0; i < count; ++i) keys[i] = elements[words[first + i] & position_mask];
      encode(keys.data(), keys.data(), count);
      for (int64_t i = 0; i < count; ++i) {
        const uint64_t rest = (keys[i] - field_.base) >> (field_.shift + left_out) & mask;
        words[first + i] = rest << field_.position_bits | (words[first + i] & position_mask);
      }
    }
    if (!std::ranges::is_sorted(words)) order_rows({}, words.data(), 1, {std::ssize(words)});
    if (left_out != 0) sort_all_ties(words, elements, left_out);
  }

  const Threads threads_;
  const SortPlan& plan_;
  const Preparation& shared_;
  const Key* const input_;
  const int64_t count_;
  std::byte* const spare_;
  KeyField field_{};
};

template <class Key>
void sort_batches(const Queue& queue, const SortPlan& plan) {
  const Preparation shared(plan);
  int64_t rows = std::max<int64_t>(kBatch / plan.length, 1);
  if (!shared.network.empty()) rows = round_up(rows, kNetworkRows);
  std::optional<Memory> spare;
  if (plan.length > kBatch && (plan.gives_positions || plan.infinity() == 0)) {
    spare.emplace(queue, UsmKind::device, 4 * plan.rows * plan.length);
  }
  std::byte* const room = spare ? spare->impl().data : nullptr;

  const Threads all{&queue};
  const bool shares_rows = rows == 1 && plan.length >= 2 * kBatch && plan.rows < 2 * all.count();
  const int64_t cost = rows * plan.length * kSortCost;
  (shares_rows ? Threads() : all).for_each(ceil_div(plan.rows, rows), cost, [&](int64_t batch) {
    const int64_t first = batch * rows * plan.length;
    SortPlan part = plan;
    part.input += first * sizeof(Key);
    part.output += first * (plan.gives_positions ? sizeof(int64_t) : sizeof(Key));
    part.rows = std::min(rows, plan.rows - batch * rows);
    Batch<Key>(shares_rows ? all : Threads(), part, shared, spare ? room + 4 * first : nullptr)
        .run();
  });
}

}  // namespace

void sort(const Queue& queue, const SortPlan& plan) {
  apply_isa_setting();
  plan.key_type() == DType::uint32 ? sort_batches<uint32_t>(queue, plan)
                                   : sort_batches<uint64_t>(queue, plan);
}

}  // namespace hetra::engine::host
