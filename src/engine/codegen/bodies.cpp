#include "engine/codegen/bodies.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/text.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::string_view kFunctionMark = "\nFOR(";
constexpr std::string_view kRecordMark = "\nRECORD ";

expr::TypeSet parse_types(std::string_view text) {
  expr::TypeSet types = 0;
  for (const std::string_view name : split(text, '|')) {
    for (const auto& set : expr::kTypeSets) types |= set.name == name ? set.value : 0;
  }
  return types;
}

/// The start of `text`, up to the brace that closes its first one.
std::string_view through_braces(std::string_view text) {
  std::size_t end = text.find('{') + 1;
  for (int depth = 1; depth > 0; ++end) depth += text[end] == '{' ? 1 : text[end] == '}' ? -1 : 0;
  return text.substr(0, end);
}

Body parse_function(std::string_view text) {
  const std::size_t types_end = text.find(')');
  const std::size_t name_end = text.find('(');
  const std::size_t name_start = text.find_last_of(" \n", name_end) + 1;
  return {.name = text.substr(name_start, name_end - name_start),
          .types = parse_types(text.substr(0, types_end)),
          .is_record = false,
          .result = trim(text.substr(types_end + 1, name_start - types_end - 1)),
          .rest = through_braces(text.substr(name_end))};
}

Body parse_record(std::string_view text) {
  return {.name = leading_word(text),
          .types = expr::kAny,
          .is_record = true,
          .result = {},
          .rest = through_braces(text.substr(text.find('{')))};
}

/// The C++ compiler has accepted this same text, so it is well formed.
std::vector<Body> parse_bodies() {
  std::vector<Body> bodies;
  for (std::size_t at = 0; at != std::string_view::npos; at = kBodiesText.find('\n', at + 1)) {
    const std::string_view text = kBodiesText.substr(at);
    if (text.starts_with(kFunctionMark)) {
      bodies.push_back(parse_function(text.substr(kFunctionMark.size())));
    } else if (text.starts_with(kRecordMark)) {
      bodies.push_back(parse_record(text.substr(kRecordMark.size())));
    }
  }
  return bodies;
}

}  // namespace

const Body& find_body(std::string_view name, DType type) {
  static const std::vector<Body> bodies = parse_bodies();
  const auto body = std::ranges::find_if(bodies, [&](const Body& candidate) {
    return candidate.name == name && expr::contains(candidate.types, type);
  });
  if (body == bodies.end()) fail(Errc::dtype, "hetra has no body of ", name, " for ", type);
  return *body;
}

std::string_view leading_word(std::string_view text) {
  const auto* end = std::ranges::find_if_not(
      text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  return {text.begin(), end};
}

}  // namespace hetra::engine::codegen
