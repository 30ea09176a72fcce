#include "engine/codegen/user_code.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace hetra::engine::codegen {
namespace {

using Role = expr::UserFunction::Role;

constexpr std::string_view kOpening = "([{";
constexpr std::string_view kClosing = ")]}";

/// CUDA's qualifiers, which no function here needs. `inline` alone defines nothing in OpenCL C.
constexpr std::string_view kDropped =
    "__constant__ __device__ __forceinline__ __host__ __inline__ inline";
/// Free for a name in C, but not in OpenCL C.
constexpr std::string_view kOpenClKeywords = "constant generic global half kernel local pipe";
/// These may stand where a declaration has its name.
constexpr std::string_view kNeverDeclared = "__align__ __attribute__ enum struct union";

/// The functions that one macro of user_code.cl calls, and the one that calls their `sinf` forms.
struct MathsFamily {
  std::string_view names;
  std::string_view macro;
  std::string_view macro_for_float;
};
constexpr auto kMathsFamilies = std::to_array<MathsFamily>({
    {"abs", "COMMON_1", {}},
    {"max min", "COMMON_2", {}},
    {"acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs "
     "floor isfinite isinf isnan lgamma log log10 log1p log2 rint round rsqrt signbit sin sinh "
     "sinpi sqrt tan tanh tgamma trunc",
     "REAL_1", "FLOAT_1"},
    {"atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder", "REAL_2", "FLOAT_2"},
    {"fma", {}, "FLOAT_3"},
});

/// What stands for `name(`, if that calls a maths function.
std::optional<std::string> maths_call(std::string_view name) {
  const std::string_view stem = name.substr(0, name.size() - 1);
  for (const auto& [names, macro, macro_for_float] : kMathsFamilies) {
    if (!macro.empty() && is_one_of(name, names)) return cat(macro, "(", name, ", ");
    if (!macro_for_float.empty() && name.ends_with('f') && is_one_of(stem, names)) {
      return cat(macro_for_float, "(", stem, ", ");
    }
  }
  return std::nullopt;
}

/// For NumPy's names, such as `float32`, and those of stdint.h.
std::optional<DType> type_in_body(std::string_view name) {
  if (name.ends_with("_t")) name.remove_suffix(2);
  const std::optional<DType> type = expr::type_named(name);
  return type == DType::float16 ? DType::float32 : type;
}

bool starts_with_digit(std::string_view word) {
  return !word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0;
}

/// `long` has 64 bits in both dialects, and `long long` 128 in OpenCL C.
std::string without_long_long(std::string_view number) {
  std::string text(number);
  if (const std::size_t at = lower_case(number).find("ll"); at != std::string::npos) {
    text.erase(at, 1);
  }
  return text;
}

const std::string& text_of(const expr::UserFunction& function, Part part) {
  return part == Part::body ? function.body : function.preamble;
}

}  // namespace

std::string at_line(const expr::UserFunction& function, Part part, std::size_t line,
                    std::string_view message) {
  // An error in what follows the text is at its end.
  std::string_view rest = text_of(function, part);
  rest = rest.substr(0, rest.find_last_not_of(" \t\n") + 1);
  std::size_t reached = 1;
  for (; reached < line && rest.find('\n') != std::string_view::npos; ++reached) {
    rest.remove_prefix(rest.find('\n') + 1);
  }
  return cat("line ", reached, " of its ", part == Part::body ? "body" : "preamble", ": ", message,
             "\n    ", trim(rest.substr(0, rest.find('\n'))));
}

UserCode::UserCode(Source& source, const expr::UserFunction& function, std::string prefix)
    : source_(source), function_(function), prefix_(std::move(prefix)) {
  for (const Part part : {Part::preamble, Part::body}) {
    read(part);
    note_declarations();
  }
}

std::string UserCode::translated(Part part, std::string_view returned) {
  read(part);
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].is_word() && output_[i] == text(i)) translate_word(i, returned);
  }
  if (part == Part::preamble) mark_constant_data();
  std::string result;
  for (std::size_t i = 0; i < tokens_.size(); ++i) append(result, tokens_[i].space, output_[i]);
  return result;
}

std::string UserCode::spelled(std::string_view name) const {
  const bool is_taken = declared_.contains(name) || is_one_of(name, kOpenClKeywords);
  return is_taken ? cat(prefix_, name) : std::string(name);
}

std::string UserCode::length_of(std::string_view table) { return cat("_length_of_", table); }

void UserCode::read(Part part) {
  part_ = part;
  tokens_ = tokenize(text_of(function_, part));
  output_.clear();
  for (const Token& token : tokens_) output_.emplace_back(token.text);
  match_brackets();
}

void UserCode::match_brackets() {
  ends_.resize(tokens_.size());
  std::iota(ends_.begin(), ends_.end(), 0);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (text(i).size() != 1) continue;
    if (kOpening.find(text(i)) != std::string_view::npos) open.push_back(i);
    const std::size_t kind = kClosing.find(text(i));
    if (kind == std::string_view::npos) continue;
    if (open.empty()) refuse(i, cat("this ", text(i), " closes nothing"));
    if (text(open.back())[0] != kOpening[kind]) break;
    ends_[open.back()] = i;
    open.pop_back();
  }
  if (!open.empty()) refuse(open.back(), cat("this ", text(open.back()), " is never closed"));
}

void UserCode::note_declarations() {
  for (std::size_t i = 2; i < tokens_.size(); ++i) {
    if (text(i - 2) == "#" && text(i - 1) == "define") declared_.insert(text(i));
  }
  if (part_ == Part::body) return;

  bool is_in_value = false;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_[i].directive != 0) continue;
    if (is_one_of(text(i), "= , ; }")) is_in_value = text(i) == "=";
    if (!is_in_value && is_name(i) && is_one_of(text(i + 1), "( [ { } = , ;") &&
        !is_one_of(text(i), kNeverDeclared)) {
      declared_.insert(text(i));
    }
    // Of all brackets, only those of an enumeration declare names that are seen outside them.
    const bool opens_enum = text(i) == "{" && (text(i - 1) == "enum" || text(i - 2) == "enum");
    if (!opens_enum) i = ends_[i];
  }
}

// OpenCL C wants an address space for a variable outside a function.
void UserCode::mark_constant_data() {
  std::optional<std::size_t> start;
  bool is_marked = false;
  for (std::size_t i = 0; i < tokens_.size(); i = ends_[i] + 1) {
    if (tokens_[i].directive != 0) continue;
    if (!start) start = i;
    if (text(i) == "=" && !std::exchange(is_marked, true)) {
      output_[*start].insert(0, "CONSTANT_DATA ");
    }
    if (text(i) == ";" || (text(i) == "{" && text(i - 1) == ")")) {
      start.reset();
      is_marked = false;
    }
  }
}

void UserCode::translate_word(std::size_t i, std::string_view returned) {
  const std::string_view word = text(i);
  if (starts_with_digit(word)) output_[i] = without_long_long(word);
  if (!is_name(i)) return;
  output_[i] = spelled(word);
  if (is_member(i)) return;
  if (const auto* own = part_ == Part::body ? parameter(word) : nullptr) {
    if (own->role == Role::table) translate_table(i);
    return;
  }
  if (output_[i] != word || (word == "_ind" && replace_size(i, expr::kSizeBuiltin))) return;

  const auto placeholder = function_.placeholders.find(std::string(word));
  if (placeholder != function_.placeholders.end()) {
    output_[i] = type(placeholder->second);
  } else if (const auto named = type_in_body(word)) {
    output_[i] = type(*named);
  } else if (is_one_of(word, kDropped) || (word == "long" && text(i + 1) == "long")) {
    output_[i].clear();
  } else if (word == "return" && part_ == Part::body) {
    if (text(i + 1) != ";") refuse(i, "the body returns no value; assign to an output instead");
    append(output_[i], " ", returned);
  } else if (const auto call = text(i + 1) == "(" ? maths_call(word) : std::nullopt) {
    output_[i] = *call;
    output_[i + 1].clear();
  }
}

void UserCode::translate_table(std::size_t i) {
  const std::string length = length_of(text(i));
  if (replace_size(i, length)) return;
  if (text(i + 1) != "[") {
    refuse(i, cat(text(i), " is raw, so write ", text(i), "[index] or ", text(i), ".size()"));
  }
  output_[i + 1] = cat("[held_within(", length, ", ");
  output_[ends_[i + 1]] = ")]";
}

bool UserCode::replace_size(std::size_t i, const std::string& with) {
  if (text(i + 1) != "." || text(i + 2) != "size" || text(i + 3) != "(" || text(i + 4) != ")") {
    return false;
  }
  output_[i] = with;
  for (std::size_t k = 1; k <= 4; ++k) output_[i + k].clear();
  return true;
}

bool UserCode::is_name(std::size_t i) const {
  return tokens_[i].is_word() && !starts_with_digit(text(i)) &&
         !(text(i - 1) == "." && starts_with_digit(text(i - 2)));
}

bool UserCode::is_member(std::size_t i) const {
  return text(i - 1) == "." || (text(i - 1) == ">" && text(i - 2) == "-" && text(i - 3) != "-");
}

const expr::UserFunction::Parameter* UserCode::parameter(std::string_view name) const {
  const auto found =
      std::ranges::find(function_.parameters, name, &expr::UserFunction::Parameter::name);
  return found != function_.parameters.end() ? &*found : nullptr;
}

void UserCode::refuse(std::size_t i, std::string_view message) const {
  std::size_t line = 1;
  for (std::size_t k = 0; k <= i; ++k) line += std::ranges::count(tokens_[k].space, '\n');
  fail(Errc::compilation, at_line(function_, part_, line, message));
}

}  // namespace hetra::engine::codegen
