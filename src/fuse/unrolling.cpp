#include "fuse/unrolling.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string_view>

#include "expr/ops.hpp"

namespace hetra::fuse {
namespace {

using expr::Reducer;
using expr::Value;

// A graph has no nodes for a reducer's state, so the bodies that a row of expr/reducers.def names
// are matched, at compile time, with operations that do the same. `start` plays no part: there is
// always an element, and merging one with the state of no elements must leave it as it is. The one
// exception is a sum, which turns -0.0 into 0.0.

/// What a reducer keeps of the elements that it has seen.
enum class State : std::uint8_t {
  value,    ///< One value of their type.
  product,  ///< Their product. A loop scales a floating-point one to keep it in range.
  ranked,   ///< The best of them, and its position.
  moments,  ///< Their mean, and the squared deviations from it.
};

/// What a `lift` and a `merge` body do together.
struct Merge {
  State state;
  /// Merges the next element into the earlier ones. Moments have none.
  Op op = {};
  /// For a ranked state, whether the next element is better than the earlier ones.
  Op beats = {};
  /// Whether NaN counts as zero.
  bool zeroes_nan = false;
};

/// What a `finish` body does.
enum class Finish : std::uint8_t {
  unchanged,
  divide,       ///< Divides by the reduction's divisor.
  divide_sqrt,  ///< Takes the square root of that quotient.
};

struct Recipe {
  Merge merge;
  Finish finish;
};

constexpr std::optional<Merge> merge_of(const expr::ReducerInfo& row) {
  const auto is = [&](std::string_view lift, std::string_view merge) {
    return row.lift == lift && row.merge == merge;
  };
  if (is("lift_product", "merge_product")) return Merge{State::product, Op::multiply};
  if (is("lift_ranked", "merge_argmin")) return Merge{State::ranked, Op::minimum, Op::beats_least};
  if (is("lift_ranked", "merge_argmax")) {
    return Merge{State::ranked, Op::maximum, Op::beats_greatest};
  }
  if (is("lift_moments", "merge_moments")) return Merge{State::moments};

  // The body `op_X` is that of `Op::X`.
  constexpr std::string_view kPrefix = "op_";
  const bool zeroes_nan = row.lift == "lift_number";
  if ((row.lift != "lift_value" && !zeroes_nan) || !row.merge.starts_with(kPrefix)) {
    return std::nullopt;
  }
  const auto* op =
      std::ranges::find(expr::kOps, row.merge.substr(kPrefix.size()), &expr::OpInfo::name);
  if (op == expr::kOps.end() || op->arity != 2 || (row.types & ~op->types) != 0) {
    return std::nullopt;
  }
  return Merge{State::value, static_cast<Op>(op - expr::kOps.begin()), {}, zeroes_nan};
}

constexpr std::optional<Finish> finish_of(const expr::ReducerInfo& row, State state) {
  const auto is = [&](State of, std::string_view finish) {
    return state == of && row.finish == finish;
  };
  if (is(State::value, "finish_value")) return Finish::unchanged;
  if (is(State::value, "finish_mean")) return Finish::divide;
  if (is(State::product, "finish_product")) return Finish::unchanged;
  if (is(State::ranked, "finish_ranked")) return Finish::unchanged;
  if (is(State::moments, "finish_var")) return Finish::divide;
  if (is(State::moments, "finish_stddev")) return Finish::divide_sqrt;
  return std::nullopt;
}

constexpr std::optional<Recipe> find_recipe(const expr::ReducerInfo& row) {
  const std::optional<Merge> merge = merge_of(row);
  if (!merge) return std::nullopt;
  const std::optional<Finish> finish = finish_of(row, merge->state);
  if (!finish) return std::nullopt;
  return Recipe{*merge, *finish};
}

#define HETRA_REDUCER(name, ...)                                    \
  static_assert(find_recipe(expr::info(Reducer::name)).has_value(), \
                "fusion cannot unroll the reducer '" #name          \
                "': add its lift and merge bodies to merge_of, or its finish body to finish_of");
#include "expr/reducers.def"
#undef HETRA_REDUCER

constexpr auto kRecipes = [] {
  std::array<Recipe, expr::kReducers.size()> recipes{};
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    if (const auto recipe = find_recipe(expr::kReducers[i])) recipes[i] = *recipe;
  }
  return recipes;
}();

const Recipe& recipe_of(Reducer reducer) { return kRecipes[static_cast<std::size_t>(reducer)]; }

bool may_be_negative_zero(const expr::Node& node) {
  if (node.action != expr::Action::apply || is_complex(node.type)) return is_inexact(node.type);
  const bool is_square =
      node.op == Op::square || (node.op == Op::multiply && node.inputs[0] == node.inputs[1]);
  return is_inexact(node.type) && !is_square && node.op != Op::abs;
}

}  // namespace

bool can_unroll(Reducer reducer, DType type, std::int64_t length) {
  // Written out as plain multiplications, a product could overflow on the way.
  return length == 1 || recipe_of(reducer).merge.state != State::product || !is_inexact(type);
}

void UnrolledReduction::add(Value element) {
  const Merge& merge = recipe_of(reducer_).merge;
  const DType type = graph_.type_of(element);
  const std::size_t number = elements_.size();
  if (merge.zeroes_nan) {
    element = graph_.select(graph_.apply(Op::isnan, type, {element}), type,
                            graph_.constant(0, type), element);
  }
  elements_.push_back(element);
  switch (merge.state) {
    case State::moments:
      // The deviations have to wait for the mean.
      return;
    case State::ranked: {
      static_assert(kShortAxis - 1 <= std::numeric_limits<std::uint8_t>::max());
      const Value here = graph_.constant(number, DType::uint8);
      position_ = number == 0 ? here
                              : graph_.select(graph_.apply(merge.beats, type, {element, merged_}),
                                              DType::uint8, here, position_);
      break;
    }
    case State::value:
    case State::product:
      break;
  }
  if (number != 0) {
    merged_ = graph_.apply(merge.op, type, {merged_, element});
  } else if (merge.op == Op::add && may_be_negative_zero(graph_.nodes()[element])) {
    merged_ = graph_.apply(Op::add, element, 0);
  } else {
    merged_ = element;
  }
}

Value UnrolledReduction::divided(Value value) {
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
Value UnrolledReduction::squared_deviations() {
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

Value UnrolledReduction::finish() {
  const Recipe& recipe = recipe_of(reducer_);
  Value value = merged_;
  switch (recipe.merge.state) {
    case State::ranked:
      value = graph_.cast(position_, DType::int64);
      break;
    case State::moments:
      value = squared_deviations();
      break;
    case State::value:
    case State::product:
      break;
  }
  switch (recipe.finish) {
    case Finish::divide:
      value = divided(value);
      break;
    case Finish::divide_sqrt:
      value = divided(value);
      value = graph_.apply(Op::sqrt, graph_.type_of(value), {value});
      break;
    case Finish::unchanged:
      break;
  }
  return value;
}

}  // namespace hetra::fuse
