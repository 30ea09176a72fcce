#include "hetra/elementwise.hpp"

#include <algorithm>

#include "array/computation.hpp"
#include "array/promotion.hpp"
#include "base/text.hpp"
#include "expr/ops.hpp"
#include "hetra/reductions.hpp"

namespace hetra {
namespace {

using expr::Value;
using Operands = std::span<const Operand>;

Dims common_shape(Operands operands) {
  Dims shape;
  for (const Operand& operand : operands) {
    if (operand.array() != nullptr) broadcast_with(shape, operand.array()->shape());
  }
  check_shape(shape, 1);
  return shape;
}

Dims result_axes(const Computation& computation, Operands operands, std::size_t rank, Order order) {
  if (order == Order::keep) return computation.memory_order();
  const auto is_fortran = [](const Operand& operand) {
    return operand.array() == nullptr || operand.array()->is_f_contiguous();
  };
  const bool fortran =
      order == Order::f || (order == Order::any && std::ranges::all_of(operands, is_fortran));
  return plain_axes(rank, fortran);
}

/// Runs `build(computation, has_fp64)`, which gives the value of the result, over the operands.
template <class Build>
Array compute(Operands operands, const ElementwiseOptions& options, const Build& build) {
  const Placement placement = place(operands);
  const Dims shape = common_shape(operands);
  Computation computation(placement.queue, shape);
  const Value value = build(computation, has_fp64(placement.queue));
  const DType type = computation.graph().type_of(value);
  if (options.out != nullptr) check_out(*options.out, placement.queue, shape, type);
  Array result =
      options.out != nullptr
          ? *options.out
          : computation.allocate(placement.kind, type, shape,
                                 result_axes(computation, operands, shape.size(), options.order));
  computation.write(result, value);
  return result;
}

/// Compares two integers that no one type holds: a signed one with a uint64, or an array with a
/// scalar beyond its range.
Value compare_exactly(Computation& computation, Op op, Operands operands) {
  expr::Graph& graph = computation.graph();
  // The answer when operand `lesser` is the lesser.
  const auto verdict = [&](std::size_t lesser) {
    const bool holds =
        op == Op::not_equal || (lesser == 0 ? op == Op::less || op == Op::less_equal
                                            : op == Op::greater || op == Op::greater_equal);
    return graph.constant(holds, DType::boolean);
  };
  if (operands[0].is_weak() || operands[1].is_weak()) {
    const std::size_t scalar = operands[0].is_weak() ? 0 : 1;
    return verdict(operands[scalar].scalar().real() < 0 ? scalar : 1 - scalar);
  }
  const std::size_t is_signed = operands[0].dtype() == DType::uint64 ? 1 : 0;
  const std::array values{computation.read(operands[0], operands[0].dtype()),
                          computation.read(operands[1], operands[1].dtype())};
  const DType type = operands[is_signed].dtype();
  const Value is_negative =
      graph.apply(Op::less, type, {values[is_signed], graph.constant(0, type)});
  const Value if_negative = verdict(is_signed);
  return graph.select(is_negative, DType::boolean, if_negative,
                      graph.apply(op, DType::uint64, values));
}

bool needs_exact_comparison(Operands operands, DType type) {
  if (is_inexact(operands[0].dtype()) || is_inexact(operands[1].dtype())) return false;
  return is_inexact(type) || std::ranges::any_of(operands, [&](const Operand& operand) {
           return operand.is_weak() && !operand.scalar().fits(type);
         });
}

bool is_square(Op op, Operands operands) {
  return op == Op::pow && operands[1].array() == nullptr && operands[1].scalar().real() == 2 &&
         operands[1].scalar().imag() == 0;
}

Value build_op(Computation& computation, Op op, Operands operands, DType type) {
  if (expr::info(op).rule == expr::Rule::comparison && needs_exact_comparison(operands, type)) {
    return compare_exactly(computation, op, operands);
  }
  const Value first = computation.read(operands[0], type);
  if (operands.size() == 1) return computation.graph().apply(op, type, {first});
  if (is_square(op, operands)) return computation.graph().apply(Op::multiply, type, {first, first});
  return computation.graph().apply(op, type, {first, computation.read(operands[1], type)});
}

void check_arity(Op op, Operands operands) {
  if (operands.size() != expr::info(op).arity) {
    fail(Errc::type, expr::info(op).name, " takes ", expr::info(op).arity, " operands, not ",
         operands.size());
  }
}

/// Nothing for a number beyond the array's type on the side where it bounds nothing.
std::optional<Operand> effective_bound(const Array& x, const std::optional<Operand>& bound,
                                       bool is_lower) {
  if (!bound) return std::nullopt;
  const bool fits = bound->is_weak() ? common_type(x.queue(), {x, *bound}) == x.dtype()
                                     : can_cast_same_kind(bound->dtype(), x.dtype());
  if (!fits) {
    fail(Errc::dtype, "clip cannot hold ", x.dtype(), " within a bound of ", bound->dtype(),
         "; convert one with astype");
  }
  const bool is_idle = bound->array() == nullptr && !bound->scalar().fits(x.dtype()) &&
                       (bound->scalar().real() < 0) == is_lower;
  return is_idle ? std::nullopt : bound;
}

Value is_close(expr::Graph& graph, DType type, Value a, Value b, double atol, double rtol,
               bool equal_nan) {
  const auto unary = [&](Op op, Value x) { return graph.apply(op, type, {x}); };
  const auto either = [&](Op op, Value x, Value y) {
    return graph.apply(op, DType::boolean, {x, y});
  };
  const Value larger = graph.apply(Op::maximum, type, {unary(Op::abs, a), unary(Op::abs, b)});
  const Value allowed = graph.apply(Op::maximum, graph.apply(Op::multiply, larger, rtol), atol);
  const Value gap = unary(Op::abs, graph.apply(Op::subtract, type, {a, b}));
  const Value near = either(Op::logical_and, unary(Op::isfinite, larger),
                            graph.apply(Op::less_equal, type, {gap, allowed}));
  const Value close = either(Op::logical_or, near, graph.apply(Op::equal, type, {a, b}));
  if (!equal_nan) return close;
  return either(Op::logical_or, close,
                either(Op::logical_and, unary(Op::isnan, a), unary(Op::isnan, b)));
}

}  // namespace

Array clip(const Array& x, const std::optional<Operand>& min, const std::optional<Operand>& max,
           const ElementwiseOptions& options) {
  std::vector<Operand> operands{x};
  std::vector<Op> ops;
  for (const Op op : {Op::maximum, Op::minimum}) {
    if (const auto bound = effective_bound(x, op == Op::maximum ? min : max, op == Op::maximum)) {
      operands.push_back(*bound);
      ops.push_back(op);
    }
  }
  return compute(operands, options, [&](Computation& computation, bool fp64) {
    const DType common = promote(operands, fp64);
    const DType type = is_inexact(common) == is_inexact(x.dtype()) ? common : x.dtype();
    Value value = computation.read(x);
    for (std::size_t i = 0; i < ops.size(); ++i) {
      value =
          computation.graph().apply(ops[i], type, {value, computation.read(operands[i + 1], type)});
    }
    return computation.graph().cast(value, x.dtype());
  });
}

Array allclose(const Array& a, const Array& b, double atol, double rtol, bool equal_nan) {
  if (atol < 0 || rtol < 0) fail(Errc::value, "atol and rtol must not be negative");
  const std::array operands{Operand(a), Operand(b)};
  return all(compute(operands, {}, [&](Computation& computation, bool fp64) {
    expr::Graph& graph = computation.graph();
    const DType common = promote(operands, fp64);
    const DType type =
        is_inexact(common) ? expr::computed_as(common) : default_real_type(a.queue());
    const std::array values{computation.read(a, type), computation.read(b, type)};
    const auto part_is_close = [&](Op part) {
      return is_close(graph, real_type(type), graph.apply(part, type, {values[0]}),
                      graph.apply(part, type, {values[1]}), atol, rtol, equal_nan);
    };
    const Value real = part_is_close(Op::real);
    return is_complex(type)
               ? graph.apply(Op::logical_and, DType::boolean, {real, part_is_close(Op::imag)})
               : real;
  }));
}

Array apply(Op op, Operands operands, const ElementwiseOptions& options) {
  check_arity(op, operands);
  return compute(operands, options, [&](Computation& computation, bool fp64) {
    return build_op(computation, op, operands, loop_type(op, operands, fp64));
  });
}

void apply_in_place(Op op, const Array& target, const Operand& other) {
  const std::array operands{Operand(target), other};
  check_arity(op, operands);
  check_writable(target);
  const Queue& queue = place(operands).queue;
  // Signed with uint64 promotes to floating point, but can be done in place as dpctl does.
  const bool wraps = kind_of(target.dtype()) == Kind::signed_integer &&
                     other.dtype() == DType::uint64 &&
                     expr::contains(expr::info(op).types, target.dtype());
  const DType type = wraps ? target.dtype() : loop_type(op, operands, has_fp64(queue));
  if (!can_cast_same_kind(expr::result_of(op, type), target.dtype())) {
    fail(Errc::dtype, expr::info(op).name, " of ", target.dtype(), " and ", other.dtype(),
         " gives ", type, ", which cannot be stored in place; write x = x op y");
  }
  Computation computation(queue, target.shape());
  computation.write(target, build_op(computation, op, operands, type));
}

Array where(const Array& condition, const Operand& if_true, const Operand& if_false,
            const ElementwiseOptions& options) {
  for (const auto& [operand, name] : {std::pair(&if_true, "x1"), std::pair(&if_false, "x2")}) {
    if (operand->array() == nullptr) continue;
    check_same_queue(condition.queue(), "condition", operand->array()->queue(), name);
  }
  const std::array operands{Operand(condition), if_true, if_false};
  return compute(operands, options, [&](Computation& computation, bool fp64) {
    const DType type = promote(std::span(operands).subspan(1), fp64);
    const std::array values{computation.read(condition), computation.read(if_true, type),
                            computation.read(if_false, type)};
    return computation.graph().select(values[0], type, values[1], values[2]);
  });
}

}  // namespace hetra
