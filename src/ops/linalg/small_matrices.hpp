#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/small_solve.hpp"
#include "hetra/array.hpp"

namespace hetra::linalg {

/// What a routine is asked for, besides its matrices. `SmallSolvePlan` explains the fields.
struct SmallRequest {
  engine::SmallRoutine routine;
  std::int64_t extra = 0;
  bool with_vectors = false;
  bool any_signs = false;
  /// For `solve` and `cross`. They broadcast to the stack.
  const Array* sides = nullptr;
};

struct SmallSolution {
  /// Stacks in C order, with the type that the matrices are computed in.
  std::vector<Array> results;
  bool succeeded;
};

/// Runs a routine on a stack in one pass, if its matrices are small enough and of a floating-point
/// type. Waits for the queue if the routine can fail.
std::optional<SmallSolution> solve_if_small(const Array& x, const SmallRequest& request);

/// A vector for each column of real numbers that a routine gave.
Array real_values(const Array& columns);

}  // namespace hetra::linalg
