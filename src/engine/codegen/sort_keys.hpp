#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/codegen/source.hpp"
#include "engine/codegen/substitute.hpp"

namespace hetra::engine::codegen {

/// What a sorting kernel is specialised on.
inline std::uint64_t code_of(const SortPlan& plan) {
  return index_of(plan.type) << 2 | (plan.descending ? 2 : 0) | (plan.gives_positions ? 1 : 0);
}

/// A call of `sort_key` or `sorted_bits`, of src/expr/bodies, for the plan's type and direction.
inline std::string key_call(Source& source, const SortPlan& plan, std::string_view body,
                            std::string_view argument) {
  const std::string type = source.type(plan.key_type());
  return cat(source.body(body, plan.key_type()), "(", argument, ", (", type, ")", plan.infinity(),
             "u, (", type, ")", plan.flipped_bits(), "u)");
}

/// The holes that every sorting kernel has.
inline Holes key_holes(Source& source, const SortPlan& plan) {
  return {{"key_type", source.type(plan.key_type())},
          {"key_of", key_call(source, plan, "sort_key", "${bits}")}};
}

}  // namespace hetra::engine::codegen
