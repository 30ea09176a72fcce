#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>

#include "hetra/array.hpp"
#include "hetra/optional_dims.hpp"

namespace hetra {

/// Random numbers on a queue, from the Threefry counter-based generator. A seed and a sequence of
/// calls give the same integers and uniform numbers on every device, and the same normal ones to
/// within rounding. Any thread may use it.
///
/// A `dtype` that is left out is the device's widest real type.
class HETRA_API Generator {
 public:
  /// A generator whose arrays are on `queue`.
  Generator(std::uint64_t seed, Queue queue) : key_(seed), queue_(std::move(queue)) {}

  /// Uniform numbers from 0 up to but not including 1.
  Array random(const Dims& shape, std::optional<DType> dtype = {});
  /// `low + (high - low) * random()`, which rounding may take to `high`.
  Array uniform(const Operand& low, const Operand& high, const std::optional<Dims>& shape = {},
                std::optional<DType> dtype = {});
  /// `uniform` with the shape in braces: `uniform(-1, 1, {100})`.
  Array uniform(const Operand& low, const Operand& high,
                std::initializer_list<detail::Integer> shape, std::optional<DType> dtype = {}) {
    return uniform(low, high, OptionalDims(shape), dtype);
  }
  /// Normal numbers, by default in the shape of the two parameters. Throws `Errc::value` if
  /// `deviation` is a negative number.
  Array normal(const Operand& mean, const Operand& deviation, const std::optional<Dims>& shape = {},
               std::optional<DType> dtype = {});
  /// `normal` with the shape in braces: `normal(0, 1, {100, 3})`.
  Array normal(const Operand& mean, const Operand& deviation,
               std::initializer_list<detail::Integer> shape, std::optional<DType> dtype = {}) {
    return normal(mean, deviation, OptionalDims(shape), dtype);
  }
  /// Integers from `low` to `high`. Both are included, unlike in Python. Throws `Errc::value` if
  /// there are none, or `dtype` cannot hold them.
  Array integers(const Scalar& low, const Scalar& high, const Dims& shape,
                 DType dtype = DType::int64);
  /// The numbers below `count`, shuffled.
  Array permutation(std::int64_t count);
  /// A copy of `x`, shuffled along an axis.
  Array permutation(const Array& x, std::int64_t axis = 0);

  /// Where the numbers are made.
  const Queue& queue() const { return queue_; }

 private:
  friend class Draw;

  const std::uint64_t key_;
  const Queue queue_;
  std::atomic<std::uint64_t> counter_ = 0;
};

/// The names that `hetra.tensor.random` has in Python.
namespace random {

using hetra::Generator;

/// A generator for a seed, or for a fresh one from the system.
HETRA_API Generator default_rng(std::optional<std::uint64_t> seed = {},
                                const Queue& queue = Queue::cached());
/// A generator on the cached queue of `device`.
inline Generator default_rng(std::optional<std::uint64_t> seed, Device device) {
  return default_rng(seed, Queue::cached(device));
}

}  // namespace random
}  // namespace hetra
