#pragma once

#include <string_view>
#include <vector>

namespace hetra {

/// A word, a quoted literal or one other character of C or PTX.
struct Token {
  /// The blanks and comments before it.
  std::string_view space;
  std::string_view text;
  /// Counts the preprocessor's lines from one; zero outside them.
  unsigned directive = 0;

  bool is_word() const;
};

/// The last token has no text. Together they are all of `source`.
std::vector<Token> tokenize(std::string_view source);

/// `words` has a space between each two.
bool is_one_of(std::string_view word, std::string_view words);

}  // namespace hetra
