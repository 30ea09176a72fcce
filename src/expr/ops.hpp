#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "expr/type_set.hpp"
#include "hetra/detail/op.hpp"

namespace hetra::expr {

/// How an operation's types follow from its inputs'.
enum class Rule : std::uint8_t {
  same,        ///< The result has the type that the operation runs in.
  numeric,     ///< As `same`, but inputs that are all bool are refused.
  quotient,    ///< As `same`, but inputs that are all integers run in the default real type.
  widened,     ///< As `same`, but it runs in float32 where float16 would do.
  part,        ///< A complex input gives a real result.
  predicate,   ///< The result is bool.
  logical,     ///< The inputs are converted to bool.
  comparison,  ///< The result is bool, and exact for any two integers.
};

struct OpInfo {
  std::string_view name;
  std::uint8_t arity;
  TypeSet types;
  Rule rule;
};

inline constexpr std::array kOps{
#define HETRA_OP(name, arity, types, rule, description) OpInfo{#name, arity, types, Rule::rule},
#include "hetra/ops.def"
#undef HETRA_OP
};

constexpr const OpInfo& info(Op op) { return kOps[static_cast<std::size_t>(op)]; }

/// The type of the result when `op` runs in `type`.
constexpr DType result_of(Op op, DType type) {
  const Rule rule = info(op).rule;
  if (rule == Rule::predicate || rule == Rule::comparison) return DType::boolean;
  return rule == Rule::part ? real_type(type) : type;
}

}  // namespace hetra::expr
