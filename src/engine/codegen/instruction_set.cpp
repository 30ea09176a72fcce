#include "engine/codegen/instruction_set.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <vector>

#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Action;
using expr::Reducer;

// The families of operations, each of which is a few machine instructions.
constexpr std::array kLogic{Op::logical_and, Op::logical_or, Op::logical_not,
                            Op::bitwise_and, Op::bitwise_or, Op::bitwise_invert};
constexpr std::array kArithmetic{Op::add,      Op::subtract,   Op::multiply, Op::divide,
                                 Op::negative, Op::abs,        Op::minimum,  Op::maximum,
                                 Op::square,   Op::sqrt,       Op::equal,    Op::not_equal,
                                 Op::less,     Op::less_equal, Op::greater,  Op::greater_equal};
constexpr std::array kComplexArithmetic{Op::add,      Op::subtract, Op::multiply, Op::divide,
                                        Op::negative, Op::real,     Op::imag,     Op::conj};
constexpr std::array kPlainReducers{Reducer::sum, Reducer::mean, Reducer::min, Reducer::max};

void add_family(InstructionSet& set, const auto& members, DType type) {
  for (const auto member : members) {
    if (expr::contains(expr::info(member).types, type)) set.add(opcode::of(member, type));
  }
}

void add_arithmetic(InstructionSet& set, DType type) {
  if (type == DType::boolean) return add_family(set, kLogic, type);
  if (is_complex(type)) return add_family(set, kComplexArithmetic, type);
  add_family(set, kArithmetic, type);
}

/// An opcode that computes, taken apart.
struct Function {
  bool is_reducer() const { return number >= opcode::kFirstReducer; }
  Reducer reducer() const { return static_cast<Reducer>(number - opcode::kFirstReducer); }

  /// For any other: a node whose inputs are the values 0 and 1.
  expr::Node node() const {
    if (number >= opcode::kFirstOp) {
      const auto op = static_cast<Op>(number - opcode::kFirstOp);
      return {Action::apply, expr::result_of(op, input), op, expr::info(op).arity, {0, 1}};
    }
    if (number >= opcode::kFirstCast) {
      return {Action::cast, static_cast<DType>(number - opcode::kFirstCast), {}, 1, {0}};
    }
    const DType type = input == DType::float32 ? DType::complex64 : DType::complex128;
    return {Action::compose, type, {}, 2, {0, 1}};
  }

  DType result() const { return is_reducer() ? expr::result_of(reducer(), input) : node().type; }
  Opcode code() const { return opcode::of(number, input); }

  std::size_t number;
  DType input;
};

std::vector<Function> functions_in(const InstructionSet& set) {
  std::vector<Function> functions;
  for (std::size_t number = opcode::kCompose; number < opcode::kFunctions; ++number) {
    for (std::size_t type = 0; type < kDTypes.size(); ++type) {
      const Function function{number, static_cast<DType>(type)};
      if (set.has(function.code())) functions.push_back(function);
    }
  }
  return functions;
}

std::set<DType> types_of(std::span<const Function> functions) {
  std::set<DType> types;
  for (const Function& function : functions) {
    types.insert({function.input, real_type(function.input), function.result()});
  }
  return types;
}

Holes computation_holes(Source& source, const Variant& variant, const Function& function) {
  expr::Graph graph;
  graph.constant(Element{}, function.input);
  graph.constant(Element{}, function.input);
  const expr::Value value = graph.add(function.node());
  return {{"opcode", function.code()},
          {"input_type", source.type(function.input)},
          {"result_type", source.type(function.result())},
          {"compute", Emitter(source, graph, variant).compute(value, value + 1)}};
}

/// The holes `states` and `reducers`.
void add_reducer_holes(Source& source, std::span<const Function> functions, Holes& holes) {
  std::vector<std::string> kinds;
  std::vector<Holes> states;
  std::vector<Holes> reducers;
  for (const Function& function : functions) {
    if (!function.is_reducer()) continue;
    const expr::ReducerInfo& bodies = expr::info(function.reducer());
    const DType type = function.input;
    const std::string kind = cat(bodies.start, bodies.lift, bodies.merge, type);
    const std::size_t number = std::ranges::find(kinds, kind) - kinds.begin();
    if (number == kinds.size()) {
      kinds.push_back(kind);
      states.push_back({{"labels", ""},
                        {"number", number},
                        {"type", source.type(type)},
                        {"state", source.result_type_of(bodies.start, type)},
                        {"start", source.body(bodies.start, type)},
                        {"lift", source.body(bodies.lift, type)},
                        {"merge", source.body(bodies.merge, type)}});
    }
    append(states[number][0].text, "case ", function.code(), ": ");
    reducers.push_back({{"opcode", function.code()},
                        {"number", number},
                        {"result_type", source.type(function.result())},
                        {"real_type", source.type(real_type(type))},
                        {"finish", source.body(bodies.finish, type)}});
  }
  holes.emplace_back("states", std::move(states));
  holes.emplace_back("reducers", std::move(reducers));
}

}  // namespace

void InstructionSet::add(const InstructionSet& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
}

bool InstructionSet::includes(const InstructionSet& other) const {
  std::uint64_t missing = 0;
  for (std::size_t i = 0; i < words_.size(); ++i) missing |= other.words_[i] & ~words_[i];
  return missing == 0;
}

std::size_t InstructionSet::size() const {
  std::size_t count = 0;
  for (const std::uint64_t word : words_) count += std::popcount(word);
  return count;
}

InstructionSet InstructionSet::arithmetic() {
  InstructionSet set;
  for (std::size_t type = 0; type < kDTypes.size(); ++type) {
    add_arithmetic(set, static_cast<DType>(type));
  }
  return set;
}

InstructionSet InstructionSet::with_families() const {
  // Bools are loaded as bytes, which does not put that type in use.
  const Opcode to_bool = opcode::of_cast(DType::uint8, DType::boolean);
  std::set<DType> types{DType::boolean};
  for (const Function& function : functions_in(*this)) {
    if (function.code() != to_bool) types.insert({function.input, function.result()});
  }
  types.erase(DType::float16);

  InstructionSet grown = *this;
  grown.add(to_bool);
  for (const DType type : types) {
    add_arithmetic(grown, type);
    if (is_complex(type)) {
      grown.add(opcode::of(opcode::kCompose, real_type(type)));
      continue;
    }
    add_family(grown, kPlainReducers, type);
    for (const DType to : types) {
      if (to != type && !is_complex(to)) grown.add(opcode::of_cast(type, to));
    }
  }
  return grown;
}

Holes InstructionSet::holes(Source& source, const Variant& variant) const {
  const std::vector<Function> functions = functions_in(*this);
  std::vector<Holes> types;
  for (const DType type : types_of(functions)) {
    if (type != DType::boolean && type != DType::int64) {
      types.push_back({{"type", source.type(type)}});
    }
  }
  static_assert(opcode::of(Op::subtract, {}) == opcode::of(Op::add, {}) + 1 &&
                opcode::of(Op::multiply, {}) == opcode::of(Op::add, {}) + 2);
  std::vector<Holes> reals;
  InstructionSet shortcuts;
  for (const DType type : {DType::float64, DType::float32}) {
    if (!has(opcode::of(Op::add, type))) continue;
    add_family(shortcuts, std::array{Op::add, Op::subtract, Op::multiply}, type);
    reals.push_back({{"type", source.type(type)},
                     {"add_code", opcode::of(Op::add, type)},
                     {"add", source.body("op_add", type)},
                     {"subtract", source.body("op_subtract", type)},
                     {"multiply", source.body("op_multiply", type)}});
  }
  std::vector<Holes> computations;
  for (const Function& function : functions) {
    if (function.is_reducer() || shortcuts.has(function.code())) continue;
    computations.push_back(computation_holes(source, variant, function));
  }
  Holes holes{{"value_words", has(opcode::kWideValues) ? 2 : 1},
              {"types", std::move(types)},
              {"reals", std::move(reals)},
              {"computations", std::move(computations)},
              {"store", opcode::kStore},
              {"position", opcode::kPosition},
              {"gather", opcode::kGather},
              {"scatter", opcode::kScatter},
              {"select", opcode::kSelect},
              {"max_reach", kMaxReach}};
  add_reducer_holes(source, functions, holes);
  return holes;
}

}  // namespace hetra::engine::codegen
