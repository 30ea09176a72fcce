#pragma once

// The loops of products with a vector or a few rows, which read each element of the matrix once.
// Their sums are grouped in the same way on every instruction set.

#include <cstdint>

#include "engine/host/loops.hpp"

namespace hetra::engine::host {

struct ThinProductLoops {
  /// `output[i]` is the dot product of row `i` of each. A row stride of zero in `vectors`
  /// makes it a matrix times a vector.
  using Dots = void (*)(void* output, Patch vectors, Patch matrix, std::int64_t rows,
                        std::int64_t length);
  Dots dots;
  /// With the conjugates of `vectors`.
  Dots conjugate_dots;
  /// `output = weights @ matrix`, of `m` by `k` and `k` by `n`. The rows of the output and of the
  /// matrix are contiguous.
  void (*combine)(Patch output, Patch weights, Patch matrix, std::int64_t m, std::int64_t k,
                  std::int64_t n);
};

/// For the types of a `ProductPlan`.
const PerType<ThinProductLoops>& thin_product_loops();

}  // namespace hetra::engine::host
