#include "array/promotion.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "expr/ops.hpp"

namespace hetra {
namespace {

constexpr bool is_safe(DType from, DType to) {
  if (from == to || from == DType::boolean) return true;
  if (!can_cast_same_kind(from, to)) return false;
  const std::int64_t from_size = size_of(real_type(from));
  const std::int64_t to_size = size_of(real_type(to));
  if (is_inexact(from)) return to_size >= from_size;
  // By convention float64 takes 64-bit integers, though it rounds them.
  return to_size > from_size || real_type(to) == DType::float64;
}

/// For each type, those to which it casts safely.
constexpr auto kSafeTargets = [] {
  std::array<expr::TypeSet, kDTypes.size()> targets{};
  for (std::size_t from = 0; from < targets.size(); ++from) {
    for (std::size_t to = 0; to < targets.size(); ++to) {
      if (is_safe(static_cast<DType>(from), static_cast<DType>(to))) {
        targets[from] |= expr::only(static_cast<DType>(to));
      }
    }
  }
  return targets;
}();

constexpr expr::TypeSet kEveryType = expr::kAny | expr::only(DType::float16);

DType first_of(expr::TypeSet set) { return static_cast<DType>(std::countr_zero(set)); }

/// For weak scalars, signed and unsigned integers are one kind.
Kind category(DType type) { return is_integer(type) ? Kind::signed_integer : kind_of(type); }

/// The types that can hold every operand; never empty.
expr::TypeSet candidates(std::span<const Operand> operands) {
  expr::TypeSet set = kEveryType;
  DType weak = DType::boolean;
  for (const Operand& operand : operands) {
    if (operand.is_weak()) {
      weak = std::max(weak, operand.dtype());
    } else {
      set &= kSafeTargets[index_of(operand.dtype())];
    }
  }
  const DType strong = first_of(set);
  if (category(weak) <= category(strong)) return set;
  // A complex number with a real array keeps the array's precision.
  return set & (is_inexact(strong) ? expr::kComplex : kSafeTargets[index_of(weak)]);
}

[[noreturn]] void refuse(Op op, std::span<const Operand> operands) {
  std::vector<std::string> names;
  for (const Operand& operand : operands) names.emplace_back(to_string(operand.dtype()));
  fail(Errc::dtype, expr::info(op).name, " is not defined for ", join(names, " and "),
       "; convert the input with astype");
}

}  // namespace

bool can_cast_safely(DType from, DType to, bool has_fp64) {
  // Without float64, float32 is the type that takes every integer.
  return is_safe(from, to) || (!has_fp64 && !is_inexact(from) && real_type(to) == DType::float32);
}

DType promote(std::span<const Operand> operands, bool has_fp64) {
  return narrowed(first_of(candidates(operands)), has_fp64);
}

DType loop_type(Op op, std::span<const Operand> operands, bool has_fp64) {
  const expr::OpInfo& row = expr::info(op);
  if (row.rule == expr::Rule::logical) return DType::boolean;
  const expr::TypeSet possible = candidates(operands);
  const DType common = first_of(possible);
  if (row.rule == expr::Rule::quotient && !is_inexact(common)) {
    return narrowed(DType::float64, has_fp64);
  }

  const bool takes_halves = (row.types & expr::kFloat32) != 0 && row.rule != expr::Rule::widened;
  const expr::TypeSet defined = row.types | (takes_halves ? expr::only(DType::float16) : 0);
  if ((possible & defined) == 0 || (row.rule == expr::Rule::numeric && common == DType::boolean)) {
    refuse(op, operands);
  }
  return narrowed(first_of(possible & defined), has_fp64);
}

}  // namespace hetra
