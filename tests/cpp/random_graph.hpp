#pragma once

// Random graphs over memory that lies against pages which may not be touched.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <random>
#include <span>
#include <vector>

#include "base/immovable.hpp"
#include "expr/graph.hpp"
#include "plan/space.hpp"

namespace hetra::testing {

/// Ordinary numbers, and those at the edges of the type.
std::vector<Element> special_values(DType type);

/// Elements between two guard pages. They touch the one before them, or the one behind.
class GuardedBuffer : Immovable {
 public:
  GuardedBuffer(DType type, std::int64_t count, bool touches_end);
  ~GuardedBuffer();

  const DType type;
  std::span<std::byte> bytes;

 private:
  std::span<std::byte> mapping_;
};

/// A graph, and how its streams lie in memory, for spaces of any extents.
class RandomGraph {
 public:
  struct Options {
    int operations;
    /// With none, `results` are left for reducing.
    int stores;
    /// Whether it may have operations that no generated loop computes.
    bool has_tile_steps;
  };
  RandomGraph(std::uint64_t seed, const Options& options);

  /// The same values for the same extents. Each stream has a buffer that just holds it.
  plan::Space lay_out(const Dims& extents, bool touches_end,
                      std::deque<GuardedBuffer>& buffers) const;

  expr::Graph graph;
  std::vector<expr::Value> results;

 private:
  struct Layout {
    DType type;
    bool has_memory = true;
    std::int64_t stride = 1;
    /// The elements between rows, or -1 if all rows are the same.
    std::int64_t gap = 0;
    /// The greatest shift of its loads.
    std::uint16_t reach = 0;
    /// The earlier stream that it is, for a store in place.
    std::size_t same_as = SIZE_MAX;
  };

  std::size_t below(std::size_t bound) { return random_() % bound; }
  template <class Range>
  auto one_of(const Range& range) {
    return range[below(std::size(range))];
  }
  expr::Value add_source();
  expr::Value add_operation(bool has_tile_steps);
  expr::Value operand();
  void add_store(expr::Value value, bool is_last);

  std::uint64_t seed_;
  std::mt19937_64 random_;
  std::vector<DType> types_;
  std::vector<Layout> layouts_;
  std::vector<expr::Value> sources_;
  std::vector<expr::Value> values_;
  bool is_dense_;
};

}  // namespace hetra::testing
