#include "fuse/unrolling.hpp"

namespace hetra::fuse {
namespace {

using expr::Reducer;
using expr::Value;

Op merging_op(Reducer reducer) {
  switch (reducer) {
    case Reducer::prod:
      return Op::multiply;
    case Reducer::min:
    case Reducer::argmin:
      return Op::minimum;
    case Reducer::max:
    case Reducer::argmax:
      return Op::maximum;
    case Reducer::logsumexp:
      return Op::logaddexp;
    case Reducer::hypot:
      return Op::hypot;
    default:
      return Op::add;
  }
}

}  // namespace

void Unrolled::add(Value element) {
  const DType type = graph_.type_of(element);
  const std::size_t number = elements_.size();
  elements_.push_back(element);
  if (reducer_ == Reducer::var || reducer_ == Reducer::stddev) return;
  if (expr::gives_position(reducer_)) {
    const Value here = graph_.constant(number, DType::uint8);
    const Op beats = reducer_ == Reducer::argmin ? Op::beats_least : Op::beats_greatest;
    position_ = number == 0 ? here
                            : graph_.select(graph_.apply(beats, type, {element, total_}),
                                            DType::uint8, here, position_);
  }
  total_ = number == 0 ? element : graph_.apply(merging_op(reducer_), type, {total_, element});
}

Value Unrolled::divided(Value value) {
  const DType type = graph_.type_of(value);
  const Value divisor = graph_.constant(divisor_, real_type(type));
  if (!is_complex(type)) return graph_.apply(Op::divide, type, {value, divisor});
  const auto part = [&](Op op) {
    return graph_.apply(Op::divide, real_type(type), {graph_.apply(op, type, {value}), divisor});
  };
  return graph_.add({.action = expr::Action::compose,
                     .type = type,
                     .arity = 2,
                     .inputs = {part(Op::real), part(Op::imag)}});
}

// The mean is taken of differences from the first element, so that a large one cannot overflow.
Value Unrolled::squared_deviations() {
  const DType type = graph_.type_of(elements_[0]);
  const auto sum_of = [&](const auto& term) {
    Value sum = term(elements_[0]);
    for (const Value element : std::span(elements_).subspan(1)) {
      sum = graph_.apply(Op::add, type, {sum, term(element)});
    }
    return sum;
  };
  const Value excess =
      sum_of([&](Value x) { return graph_.apply(Op::subtract, type, {x, elements_[0]}); });
  const Value mean = graph_.apply(
      Op::add, type, {elements_[0], graph_.apply(Op::divide, excess, elements_.size())});
  return sum_of([&](Value x) {
    const Value deviation = graph_.apply(Op::subtract, type, {x, mean});
    return graph_.apply(Op::multiply, type, {deviation, deviation});
  });
}

Value Unrolled::finish() {
  if (expr::gives_position(reducer_)) return graph_.cast(position_, DType::int64);
  if (reducer_ == Reducer::mean) return divided(total_);
  if (reducer_ != Reducer::var && reducer_ != Reducer::stddev) return total_;
  const Value variance = divided(squared_deviations());
  return reducer_ == Reducer::var ? variance
                                  : graph_.apply(Op::sqrt, graph_.type_of(variance), {variance});
}

}  // namespace hetra::fuse
