#pragma once

// The loops that move elements by a mask, in which any byte but zero is true.

#include <cstddef>
#include <cstdint>

#include "engine/host/loops.hpp"

namespace hetra::engine::host {

struct MaskLoops {
  /// `vector` has an element for each true byte from `begin` up to `end`, and `full` one for each
  /// byte of the whole mask.
  using Move = void (*)(void* vector, void* full, const std::byte* mask, std::int64_t begin,
                        std::int64_t end);

  std::int64_t (*count_true)(const std::byte* mask, std::int64_t count);
  /// From `full` to `vector`.
  PerSize<Move> pick;
  /// As if each element of `full` were its own int64 position.
  Move pick_positions;
  /// From `vector` to `full`.
  PerSize<Move> expand;
};
const MaskLoops& mask_loops();

}  // namespace hetra::engine::host
