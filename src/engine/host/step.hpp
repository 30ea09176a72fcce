#pragma once

#include <array>
#include <cstdint>

#include "engine/host/loops.hpp"
#include "expr/graph.hpp"

namespace hetra::engine::host {

/// How a tile program computes one node.
struct Step {
  /// Whether it is an operation on uniform values, which needs doing for one element only.
  bool is_scalar() const { return is_uniform && loop != nullptr; }
  bool is_loop() const { return !is_uniform && loop != nullptr; }

  Loop loop = nullptr;
  Chain chain = nullptr;
  std::array<expr::Value, 3> inputs = {};
  std::uint8_t arity = 0;
  /// It is computed within its users' steps, or nothing needs it.
  bool is_absorbed = false;
  /// It has one value for the whole tile, and then whether only a line of that is kept.
  bool is_uniform = false;
  bool is_line = false;
  /// It has one value for the whole space.
  bool is_fixed = false;
  /// A load or store that needs no gather or scatter.
  bool is_contiguous = false;
  /// Its values are in an array whose rows are contiguous, with gaps between them.
  bool is_pitched = false;
  /// It or an input is pitched, so its loop is called for each row.
  bool by_rows = false;
  /// The generated loop `generated_by` computes it, and then whether only that loop needs it.
  bool is_generated = false;
  bool is_in_register = false;
  /// After the tile, its buffer has each row's `kPartialSums` in place of its values.
  bool is_summed = false;
  /// Generated loops take its stream, and not its buffer.
  bool is_direct = false;
  std::uint16_t generated_by = 0;
  std::uint16_t uses = 0;
  std::int64_t buffer = 0;
};

}  // namespace hetra::engine::host
