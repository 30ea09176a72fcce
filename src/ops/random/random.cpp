#include "hetra/random.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "array/computation.hpp"
#include "base/shape.hpp"
#include "base/text.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/indexing.hpp"
#include "hetra/sorting.hpp"

namespace hetra {

using expr::Value;

/// One call's pass over a shape. Each word of each element has a counter of its own.
class Draw {
 public:
  Draw(Generator& generator, const Dims& shape)
      : computation(generator.queue_, shape),
        graph(computation.graph()),
        generator_(generator),
        shape_(shape),
        size_(check_shape(shape, 1)) {}

  /// 64 random bits for each element.
  Value word() {
    const std::uint64_t first = generator_.counter_.fetch_add(size_);
    const Value position = graph.cast(computation.count(0, c_strides(shape_)), DType::uint64);
    return graph.apply(Op::threefry, graph.apply(Op::add, position, first), generator_.key_);
  }

  /// A multiple of the type's precision below one, which needs no rounding.
  Value fraction(DType type) {
    const int digits = type == DType::float64 ? 53 : type == DType::float32 ? 24 : 11;
    const Value whole = graph.apply(Op::bitwise_right_shift, word(), 64 - digits);
    const Value narrow = graph.cast(whole, type == DType::float64 ? DType::int64 : DType::int32);
    return graph.apply(Op::multiply, graph.cast(narrow, type), std::ldexp(1.0, -digits));
  }

  /// `offset + factor * value`, as a new array.
  Array collect(const Operand& offset, Value factor, Value value, DType type) {
    const DType working = graph.type_of(value);
    const Value product = graph.apply(Op::multiply, working, {factor, value});
    const Value sum = graph.apply(Op::add, working, {computation.read(offset, working), product});
    return computation.collect(graph.cast(sum, type), UsmKind::device);
  }

  Computation computation;
  expr::Graph& graph;

 private:
  Generator& generator_;
  Dims shape_;
  std::int64_t size_;
};

namespace {

DType real_or_default(const Queue& queue, std::optional<DType> dtype) {
  const DType type = dtype.value_or(default_real_type(queue));
  if (kind_of(type) != Kind::real) {
    fail(Errc::dtype, "these random numbers have a real floating-point type, not ", type);
  }
  check_supported(queue, type);
  return type;
}

/// `shape`, or else that of the two parameters.
Dims shape_for(const Queue& queue, const std::optional<Dims>& shape, const Operand& first,
               const Operand& second) {
  Dims common;
  for (const Operand* parameter : {&first, &second}) {
    if (is_complex(parameter->dtype())) {
      fail(Errc::dtype, "a distribution's parameters must be real");
    }
    if (parameter->array() == nullptr) continue;
    check_same_queue(queue, "the generator", parameter->array()->queue(), "parameter");
    broadcast_with(common, parameter->array()->shape());
  }
  return shape.value_or(common);
}

}  // namespace

Array Generator::random(const Dims& shape, std::optional<DType> dtype) {
  const DType type = real_or_default(queue_, dtype);
  Draw draw(*this, shape);
  return draw.computation.collect(draw.fraction(type), UsmKind::device);
}

Array Generator::uniform(const Operand& low, const Operand& high, const std::optional<Dims>& shape,
                         std::optional<DType> dtype) {
  const DType type = real_or_default(queue_, dtype);
  Draw draw(*this, shape_for(queue_, shape, low, high));
  const Value width = draw.graph.apply(
      Op::subtract, type, {draw.computation.read(high, type), draw.computation.read(low, type)});
  return draw.collect(low, width, draw.fraction(type), type);
}

// The Box-Muller transform.
Array Generator::normal(const Operand& mean, const Operand& deviation,
                        const std::optional<Dims>& shape, std::optional<DType> dtype) {
  const DType type = real_or_default(queue_, dtype);
  const DType working = expr::computed_as(type);
  if (deviation.array() == nullptr && deviation.scalar().real() < 0) {
    fail(Errc::value, "the scale must not be negative");
  }
  Draw draw(*this, shape_for(queue_, shape, mean, deviation));
  expr::Graph& graph = draw.graph;
  const auto unary = [&](Op op, Value x) { return graph.apply(op, working, {x}); };
  const Value above_zero = graph.apply(Op::add, unary(Op::negative, draw.fraction(working)), 1);
  const Value radius = unary(Op::sqrt, graph.apply(Op::multiply, unary(Op::log, above_zero), -2));
  const Value cosine =
      unary(Op::cos, graph.apply(Op::multiply, draw.fraction(working), 2 * std::numbers::pi));
  const Value standard = graph.apply(Op::multiply, working, {radius, cosine});
  return draw.collect(mean, draw.computation.read(deviation, working), standard, type);
}

// The range times a fraction of 128 bits, so no value is favoured by more than 2 ** -64 of its
// share.
Array Generator::integers(const Scalar& low, const Scalar& high, const Dims& shape, DType dtype) {
  if (is_inexact(dtype) || is_inexact(low.dtype()) || is_inexact(high.dtype())) {
    fail(Errc::dtype, "integers needs integer bounds and an integer type");
  }
  const auto fits = [&](const Scalar& bound) {
    return dtype == DType::boolean ? bound.real() >= 0 && bound.real() <= 1 : bound.fits(dtype);
  };
  if (low.real() > high.real() || !fits(low) || !fits(high)) {
    fail(Errc::value, "there are no numbers of ", dtype, " from ", low, " to ", high);
  }
  const auto span = static_cast<std::uint64_t>(high.real() - low.real());
  const std::uint64_t first = low.real() < 0 ? static_cast<std::int64_t>(low.real())
                                             : static_cast<std::uint64_t>(low.real());

  Draw draw(*this, shape);
  expr::Graph& graph = draw.graph;
  Value value = draw.word();
  if (span + 1 != 0) {
    const Value fraction = graph.apply(Op::multiply, value, span + 1);
    const Value more = graph.apply(Op::multiply_high, draw.word(), span + 1);
    const Value carry = graph.apply(Op::less, DType::uint64,
                                    {graph.apply(Op::add, DType::uint64, {fraction, more}), more});
    value = graph.apply(Op::add, DType::uint64,
                        {graph.apply(Op::multiply_high, value, span + 1), carry});
  }
  return draw.computation.collect(graph.cast(graph.apply(Op::add, value, first), dtype),
                                  UsmKind::device);
}

// Threefry is a bijection, so no two keys are equal.
Array Generator::permutation(std::int64_t count) {
  Draw draw(*this, {count});
  return argsort(draw.computation.collect(draw.word(), UsmKind::device));
}

Array Generator::permutation(const Array& x, std::int64_t axis) {
  return take(x, permutation(x.shape()[normalize_axis(axis, x.ndim())]), axis);
}

Generator random::default_rng(std::optional<std::uint64_t> seed, const Queue& queue) {
  if (seed) return {*seed, queue};
  std::random_device entropy;
  return {std::uniform_int_distribution<std::uint64_t>()(entropy), queue};
}

}  // namespace hetra
