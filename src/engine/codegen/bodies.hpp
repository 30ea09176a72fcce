#pragma once

#include <string_view>

#include "expr/type_set.hpp"

namespace hetra::engine::codegen {

/// The text of src/expr/bodies, embedded by the build.
extern const std::string_view kBodiesText;

/// One definition in that text.
struct Body {
  std::string_view name;
  expr::TypeSet types;
  bool is_record;
  /// A function's result type, as written.
  std::string_view result;
  /// From the `(` or `{` after the name to the closing `}`.
  std::string_view rest;
};

const Body& find_body(std::string_view name, DType type);

/// The identifier or number at the start of `text`; empty if there is none.
std::string_view leading_word(std::string_view text);

}  // namespace hetra::engine::codegen
