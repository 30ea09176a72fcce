#pragma once

#include <string>

#include "base/text.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {

/// What a sorting kernel is specialised on.
inline std::uint64_t code_of(const SortPlan& plan) {
  return index_of(plan.type) << 2 | (plan.descending ? 2 : 0) | (plan.gives_positions ? 1 : 0);
}

/// Defines `Key`, `KEY(bits)` with its inverse `BITS(key)`, `IS_REAL` and `WITH_POSITIONS`.
inline std::string define_keys(Source& source, const SortPlan& plan) {
  const DType key = plan.key_type();
  const std::string code =
      cat("(x, (Key)", plan.infinity(), "u, (Key)", plan.flipped_bits(), "u)\n");
  return cat("\ntypedef ", source.type(key), " Key;\n#define KEY(x) ", source.body("sort_key", key),
             code, "#define BITS(x) ", source.body("sorted_bits", key), code, "#define IS_REAL ",
             is_inexact(plan.type) ? 1 : 0, "\n#define WITH_POSITIONS ",
             plan.gives_positions ? 1 : 0, "\n");
}

}  // namespace hetra::engine::codegen
