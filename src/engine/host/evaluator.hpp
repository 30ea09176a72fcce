#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/host/partial_sum_loops.hpp"
#include "engine/host/program.hpp"

namespace hetra::engine::host {

/// Runs a program on one thread, tile by tile and step by step. Streams that are contiguous are
/// used where they lie; all else passes through buffers that stay in cache.
class Evaluator : Immovable {
 public:
  explicit Evaluator(const Program& program);
  ~Evaluator();

  void run(std::int64_t tile_number);
  const Tile& tile() const { return tile_; }
  /// Those of a node that the program keeps, in C order of the tile.
  const void* values(expr::Value node) const { return places_[node].values; }
  /// How many of those stand for `count` elements that make up whole rows of the tile.
  std::int64_t values_for(expr::Value node, std::int64_t count) const {
    return program_.steps[node].is_summed ? count / tile_.extents.back() * kPartialSums : count;
  }

 private:
  struct Place {
    /// Where the node's values for the current tile are.
    std::byte* values = nullptr;
    /// For a gathered load, what the buffer holds, so that a broadcast is gathered only once.
    const std::byte* gathered_from = nullptr;
    std::int64_t gathered_count = 0;
    std::int64_t gathered_columns = 0;
    /// For a uniform node, the value of `runs_` when its buffer last changed.
    std::int64_t spread_at = -1;
  };

  /// Adds the loop's operands to `operands_`. Only where the direct ones start changes after that.
  void bind(const GeneratedStep& generated);
  void run_generated(const GeneratedStep& generated, std::span<jit::Operand> operands);
  /// Asks for one tile loop's share of the lines that the next tile most likely loads.
  void prefetch_next_tile(std::size_t share) const;
  std::byte* address(const expr::Node& node) const;
  /// Fills the buffer of a uniform node with this element, unless it holds that already.
  void spread(std::size_t number, const void* element);
  /// For a step on uniform values. It does nothing if they are those of the last tile.
  void compute_once(std::size_t number);
  /// The bytes from one row of a node's values to the next.
  std::int64_t pitch(std::size_t number) const;
  void compute_by_rows(std::size_t number, std::byte* target) const;
  void load(std::size_t number, std::byte* target);
  void store(std::size_t number, std::byte* values) const;
  void fold(std::size_t number, std::byte* target);
  void count_off(const expr::Node& node, std::byte* target) const;
  /// Copies between a buffer, whose rows lie `row_stride` apart, and the tile of a stream.
  void exchange(const expr::Node& node, std::byte* buffer, std::int64_t row_stride,
                bool into_buffer) const;

  const Program& program_;
  const std::span<const expr::Node> nodes_;
  const plan::Space& space_;
  const MoveLoops& moves_ = move_loops();
  std::byte* const buffers_;
  SmallVector<Place, 8> places_;
  /// Those of all the generated loops, in their order.
  SmallVector<jit::Operand, 32> operands_;
  /// The strides of a buffer that holds the current tile.
  Dims buffer_strides_;
  /// Likewise for partial sums. A tile that is reduced can be cut short only along its first axis.
  Dims sum_strides_;
  Tile tile_;
  std::int64_t runs_ = 0;
};

}  // namespace hetra::engine::host
