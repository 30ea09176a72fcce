#include "expr/graph.hpp"

#include <algorithm>

#include "expr/ops.hpp"
#include "expr/user_function.hpp"

namespace hetra::expr {

std::uint64_t Node::key() const {
  static_assert(kActionNames.size() <= 1 << 4 && kDTypes.size() <= 1 << 4);
  static_assert(kOps.size() <= 1 << 8 && kReducers.size() <= 1 << 8);
  static_assert(sizeof(Value) == 2 && sizeof slot == 2 && sizeof shift == 2);
  // No node uses both fields of a pair.
  const std::uint64_t last = arity > 2 ? inputs[2] : slot;
  const std::uint64_t first = arity > 0 ? inputs[0] : shift;
  const std::uint64_t function = action == Action::fold   ? static_cast<std::uint64_t>(reducer)
                                 : action == Action::call ? output
                                                          : static_cast<std::uint64_t>(op);
  return static_cast<std::uint64_t>(action) | index_of(type) << 4 | function << 8 | first << 16 |
         std::uint64_t{inputs[1]} << 32 | last << 48;
}

Value Graph::load(DType type, std::size_t slot) {
  return cast(
      add({.action = Action::load, .type = as_stored(type), .slot = static_cast<Value>(slot)}),
      type);
}

Value Graph::position(std::size_t slot) {
  return add({.action = Action::position, .type = DType::int64, .slot = static_cast<Value>(slot)});
}

Value Graph::constant(const Scalar& value, DType type) { return constant(value.to(type), type); }

Value Graph::constant(const Element& value, DType type) {
  const auto slot = static_cast<Value>(constants_.size());
  constants_.push_back(value);
  return add({.action = Action::constant, .type = type, .slot = slot});
}

Value Graph::add_cast(Value value, DType type) {
  return add({.action = Action::cast, .type = type, .arity = 1, .inputs = {value}});
}

Value Graph::convert(Value value, DType type) {
  const DType from = type_of(value);
  if (from == DType::float16) return cast(add_cast(value, DType::float32), type);
  if (is_complex(from) || is_complex(type)) return cast_complex(value, type);
  if (type == DType::float16 && !is_inexact(from)) value = add_cast(value, DType::float32);
  return is_inexact(from) && is_integer(type) ? cast_to_integer(value, type)
                                              : add_cast(value, type);
}

// Hardware disagrees on a float outside the target's range. Passing through a signed type makes
// the common case, such as -1.0 to uint8, wrap on every device.
Value Graph::cast_to_integer(Value value, DType type) {
  const Value as_signed =
      cast(add_cast(value, type <= DType::int32 ? DType::int32 : DType::int64), type);
  if (type != DType::uint64) return as_signed;
  const DType from = type_of(value);
  const Value is_negative = apply(Op::less, from, {value, constant(0, from)});
  return select(is_negative, type, as_signed, add_cast(value, type));
}

Value Graph::cast_complex(Value value, DType type) {
  const DType from = type_of(value);
  if (type == DType::boolean) return apply(Op::not_equal, from, {value, constant(0, from)});
  const DType part = real_type(type);
  const Value real = cast(is_complex(from) ? apply(Op::real, from, {value}) : value, part);
  if (!is_complex(type)) return real;
  const Value imag =
      is_complex(from) ? cast(apply(Op::imag, from, {value}), part) : constant(0, part);
  return add({.action = Action::compose, .type = type, .arity = 2, .inputs = {real, imag}});
}

Value Graph::apply(Op op, DType type, std::span<const Value> inputs) {
  const DType computed = computed_as(type);
  if (op == Op::nextafter && type == DType::float16) op = Op::nextafter_half;
  Node node{.action = Action::apply, .type = result_of(op, computed), .op = op};
  for (const Value input : inputs) node.inputs[node.arity++] = cast(cast(input, type), computed);
  return cast(add(node), result_of(op, type));
}

Value Graph::select(Value condition, DType type, Value if_true, Value if_false) {
  return add(
      {.action = Action::select,
       .type = type,
       .arity = 3,
       .inputs = {cast(condition, DType::boolean), cast(if_true, type), cast(if_false, type)}});
}

void Graph::store(Value value, std::size_t slot) {
  add({.action = Action::store,
       .type = type_of(value),
       .arity = 1,
       .inputs = {value},
       .slot = static_cast<Value>(slot)});
}

Value Graph::gather(DType type, std::size_t slot, Value offset) {
  return cast(add({.action = Action::gather,
                   .type = as_stored(type),
                   .arity = 1,
                   .inputs = {offset},
                   .slot = static_cast<Value>(slot)}),
              type);
}

void Graph::scatter(Value value, std::size_t slot, Value offset) {
  add({.action = Action::scatter,
       .type = type_of(value),
       .arity = 2,
       .inputs = {offset, value},
       .slot = static_cast<Value>(slot)});
}

Value Graph::search(Op op, Value value, std::size_t slot, std::int64_t length) {
  return add({.action = Action::search,
              .type = DType::int64,
              .op = op,
              .arity = 2,
              .inputs = {value, constant(length, DType::int64)},
              .slot = static_cast<Value>(slot)});
}

Value Graph::fold(Reducer reducer, Value value, const Element& divisor) {
  const DType type = type_of(value);
  return add({.action = Action::fold,
              .type = result_of(reducer, type),
              .arity = 2,
              .inputs = {value, constant(divisor, real_type(type))},
              .reducer = reducer});
}

Value Graph::call(FunctionId function, std::span<const Argument> arguments) {
  const auto& parameters = user_function(function).parameters;
  Value last = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [value, table] = arguments[i];
    last = add({.action = table ? Action::table : Action::argument,
                .type = parameters[i].type,
                .arity = static_cast<std::uint8_t>(i == 0 ? 1 : 2),
                .inputs = {value, last},
                .slot = static_cast<Value>(table.value_or(0))});
  }
  Node node{.action = Action::call, .type = {}, .arity = 1, .inputs = {last}, .slot = function};
  for (const auto& parameter : parameters) {
    if (parameter.role != UserFunction::Role::output) continue;
    node.type = parameter.type;
    add(node);
    ++node.output;
  }
  return last + 1;
}

bool Graph::has_calls() const {
  return std::ranges::count(nodes_, Action::call, &Node::action) != 0;
}

bool Graph::has_loops() const {
  return std::ranges::any_of(nodes_, [](const Node& node) {
    return node.action == Action::call && user_function(node.slot).has_loop;
  });
}

std::int64_t Graph::cost() const {
  std::int64_t cost = 0;
  for (const Node& node : nodes_) {
    if (node.action == Action::gather || node.action == Action::scatter) cost += 4;
    if (node.action == Action::search) cost += 32;
    if (node.action == Action::select || node.action == Action::fold) cost += 1;
    // What a user's function costs is unknown, so it is stored rather than computed twice.
    if (node.action == Action::call) cost += 100;
    if (node.action != Action::apply) continue;
    const bool needs_floats = (info(node.op).types & ~kInexact) == 0;
    const bool is_slow = needs_floats || node.op == Op::pow || node.op == Op::floor_divide ||
                         node.op == Op::remainder || node.op == Op::fmod || node.op == Op::gcd ||
                         node.op == Op::threefry;
    cost += node.op == Op::divide || node.op == Op::sqrt ? 2 : is_slow ? 9 : 1;
  }
  return cost;
}

}  // namespace hetra::expr
