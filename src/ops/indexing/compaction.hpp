#pragma once

#include <cstdint>

#include "hetra/array.hpp"

namespace hetra {

/// The true elements of a condition, counted, to move elements by. Counting waits for the queue.
class Compaction {
 public:
  explicit Compaction(const Array& condition);

  std::int64_t count() const { return count_; }

  /// A vector of those elements of `x`, which has the condition's shape, in C order.
  Array pick(const Array& x, UsmKind kind) const;
  /// Their positions in C order.
  Array positions(UsmKind kind) const;
  /// The reverse of `pick`, for an `x` in C order and a vector of `count` values.
  void expand(const Array& x, const Array& values) const;

 private:
  void run(const Array* vector, const Array* full, bool expands) const;

  Array mask_;
  /// For each tile of the mask, the true elements up to its end.
  Array ends_;
  std::int64_t count_ = 0;
};

}  // namespace hetra
