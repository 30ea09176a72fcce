#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "base/immovable.hpp"
#include "engine/host/jit/loop.hpp"

namespace hetra::engine::host::jit {

/// Generates loops once they would pay for it, and keeps those that were used last.
class Compiler : Immovable {
 public:
  struct Options {
    /// With `none`, nothing is generated.
    Isa isa = Isa::none;
    /// Generates each loop when it is first asked for, however little work it has.
    bool is_eager = false;
    std::size_t most_bytes = std::size_t{16} << 20;
    /// Counts the loops that have only been asked for, too.
    std::size_t most_loops = 4096;
  };

  explicit Compiler(const Options& options) : options_(options) {}

  /// Whether it is worth describing a loop for so many elements.
  bool is_worth_asking(std::int64_t elements, std::int64_t least) const {
    return options_.isa != Isa::none && (elements >= least || options_.is_eager);
  }
  /// Whether a loop can have this node, which is not a load or a store.
  bool can_compute(const expr::Graph& graph, const expr::Node& node) const;
  /// The fewest columns for which a loop does well to go row by row. Only AVX-512 can mask lanes.
  std::int64_t shortest_row(std::int64_t widest_element) const {
    return std::max<std::int64_t>(6, options_.isa == Isa::avx512 ? 0 : 32 / widest_element);
  }
  /// Whether a loop can load or store elements that lie `stride` apart.
  static bool can_access(const expr::Node& node, std::int64_t stride);

  /// The loop, for a caller that has so many elements to compute. Null if it has not yet had enough
  /// work, if another thread is in this function, or if memory may not be made executable.
  std::shared_ptr<const Loop> find(const Description& description, std::int64_t elements);

  /// What its loops take up.
  std::size_t mapped_bytes();

 private:
  using Key = SmallVector<std::uint64_t, 48>;
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };
  struct Entry {
    std::shared_ptr<const Loop> loop;
    /// The nanoseconds that it would have saved so far.
    double forgone = 0;
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<const Loop> generate(const Description& description) const;
  /// Drops the half of the entries that were used longest ago.
  void evict();

  const Options options_;
  std::mutex mutex_;
  std::unordered_map<Key, Entry, Hash> entries_;
  std::size_t bytes_ = 0;
  std::uint64_t uses_ = 0;
  bool is_refused_ = false;
};

/// The best instruction set that the CPU and `HETRA_HOST_ISA` allow.
Isa best_isa();

/// The compiler of the host's engine. Unless a test has put another in its place, it follows
/// `HETRA_HOST_JIT`.
Compiler*& compiler();

}  // namespace hetra::engine::host::jit
