#pragma once

#include "engine/host/loops.hpp"

namespace hetra::engine::host {

/// Each is null where there is no such loop.
struct ChoiceLoops {
  /// `minimum(maximum(a, b), c)`.
  PerType<Loop> clamp;
  /// `where(isnan(a), b, c)` and `where(isfinite(a), b, c)`, all of one type.
  PerType<Loop> if_nan;
  PerType<Loop> if_finite;
  /// By op on bools. These take any byte but zero as true.
  std::array<Loop, expr::kOps.size()> on_bytes;
  /// Casts from such bools, by the type of the result.
  PerType<Loop> from_bytes;
};
const ChoiceLoops& choice_loops();

}  // namespace hetra::engine::host
