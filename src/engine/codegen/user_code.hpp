#pragma once

// Turns the C of a user's element-wise kernel into text that both dialects compile, and that can
// stand in one source with other such kernels. kernels/user_code.cl defines what that text uses.

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/tokens.hpp"
#include "engine/codegen/source.hpp"
#include "expr/user_function.hpp"

namespace hetra::engine::codegen {

/// The two texts that a user writes.
enum class Part : std::uint8_t { preamble, body };

/// "line 2 of its body: <message>", and beneath that the line itself.
std::string at_line(const expr::UserFunction& function, Part part, std::size_t line,
                    std::string_view message);

/// Rewrites words, and keeps each on its line, so that a compiler's errors point at the user's.
class UserCode {
 public:
  /// `prefix` is put before each name that could clash with another function's.
  UserCode(Source& source, const expr::UserFunction& function, std::string prefix);

  /// Throws if brackets do not match, or a table is used other than by indexing it. In the body,
  /// `returned` is what a `return` gives.
  std::string translated(Part part, std::string_view returned = {});
  /// What a name of the user's becomes.
  std::string spelled(std::string_view name) const;
  /// The type that a value of this type has in the user's code.
  std::string type(DType type) const {
    return type == DType::boolean ? "bool" : source_.type(type);
  }
  /// The name of the parameter that holds a table's length.
  static std::string length_of(std::string_view table);

 private:
  void read(Part part);
  void match_brackets();
  void note_declarations();
  void mark_constant_data();
  void translate_word(std::size_t i, std::string_view returned);
  void translate_table(std::size_t i);
  /// Replaces `name.size()` if that is what starts at `i`.
  bool replace_size(std::size_t i, const std::string& with);

  std::string_view text(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
  /// False also for the `f` of `1.f`.
  bool is_name(std::size_t i) const;
  bool is_member(std::size_t i) const;
  const expr::UserFunction::Parameter* parameter(std::string_view name) const;
  [[noreturn]] void refuse(std::size_t i, std::string_view message) const;

  Source& source_;
  const expr::UserFunction& function_;
  const std::string prefix_;
  /// The user's macros, and what the preamble declares.
  std::set<std::string_view> declared_;

  // Of the part that is being read. Each has an entry for each token.

  Part part_ = Part::preamble;
  std::vector<Token> tokens_;
  std::vector<std::string> output_;
  /// For an opening bracket its closing one, and for any other token itself.
  std::vector<std::size_t> ends_;
};

}  // namespace hetra::engine::codegen
