#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "hetra/array.hpp"

namespace hetra {

/// Random numbers on a queue, from the Threefry counter-based generator. A seed and a sequence of
/// calls give the same integers and uniform numbers on every device, and the same normal ones to
/// within rounding. Any thread may use it.
///
/// A `dtype` that is left out is the device's widest real type.
class HETRA_API Generator {
 public:
  Generator(std::uint64_t seed, Queue queue) : key_(seed), queue_(std::move(queue)) {}

  /// From 0 up to but not including 1.
  Array random(const Dims& shape, std::optional<DType> dtype = {});
  /// `low + (high - low) * random()`, which rounding may take to `high`.
  Array uniform(const Operand& low, const Operand& high, const std::optional<Dims>& shape = {},
                std::optional<DType> dtype = {});
  Array normal(const Operand& mean, const Operand& deviation, const std::optional<Dims>& shape = {},
               std::optional<DType> dtype = {});
  /// From `low` to `high`, both included.
  Array integers(const Scalar& low, const Scalar& high, const Dims& shape,
                 DType dtype = DType::int64);
  /// The numbers below `count`, shuffled.
  Array permutation(std::int64_t count);

  const Queue& queue() const { return queue_; }

 private:
  friend class Draw;

  const std::uint64_t key_;
  const Queue queue_;
  std::atomic<std::uint64_t> counter_ = 0;
};

}  // namespace hetra
