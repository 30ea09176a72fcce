#include "base/tokens.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace hetra {
namespace {

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$';
}

/// The length of the blank, comment or spliced line break that `text` starts with.
std::size_t space_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("\\\n")) return 2;
  return !text.empty() && static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

std::size_t token_length(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] == '"' || text[0] == '\'') {
    for (std::size_t i = 1; i < text.size() && text[i] != '\n'; i += text[i] == '\\' ? 2 : 1) {
      if (text[i] == text[0]) return i + 1;
    }
  }
  return std::max<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin(), 1);
}

}  // namespace

bool Token::is_word() const { return !text.empty() && is_word_character(text[0]); }

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  unsigned directives = 0;
  bool in_directive = false;
  do {
    std::size_t start = 0;
    while (const std::size_t length = space_length(source.substr(start))) {
      in_directive &= source[start] != '\n';
      start += length;
    }
    const std::string_view text = source.substr(start, token_length(source.substr(start)));
    if (text == "#" && !in_directive) {
      in_directive = true;
      ++directives;
    }
    tokens.push_back({source.substr(0, start), text, in_directive ? directives : 0});
    source.remove_prefix(start + text.size());
  } while (!tokens.back().text.empty());
  return tokens;
}

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) != 0;
}

}  // namespace hetra
