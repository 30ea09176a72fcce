// Rewrites the words of OpenCL C that macros cannot: `local` means one of three things, and
// `global` is part of how CUDA itself spells `__global__`.

#include "driver/cuda/opencl_c.hpp"

#include <algorithm>
#include <type_traits>

#include "base/text.hpp"
#include "base/tokens.hpp"

namespace hetra::driver::cuda {
namespace {

/// Free for a name in C, but not in C++.
constexpr std::string_view kCppKeywords =
    "and catch class concept delete explicit export friend mutable namespace new not operator or "
    "protected public requires template this throw try typename using virtual xor";

/// CUDA's are three quarters of OpenCL's size, so arrays of them would be misread.
constexpr std::string_view kThreeLaneTypes =
    "char3 uchar3 short3 ushort3 int3 uint3 long3 ulong3 float3 double3";

/// OpenCL's compilers continue a line whose last backslash has blanks after it. NVRTC does not.
std::string without_trailing_blanks(std::string_view source) {
  std::string text;
  for (const char c : source) {
    if (c == '\n') text.erase(text.find_last_not_of(" \t") + 1);
    text += c;
  }
  return text;
}

class Translator {
 public:
  explicit Translator(std::string_view source) : tokens_(tokenize(source)) {
    for (const Token& token : tokens_) output_.emplace_back(token.text);
    // Declarations come last, since they add to what stands for a word.
    for (std::size_t i = 0; i < tokens_.size(); ++i) translate_word(i);
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (is(i, "kernel")) translate_parameters(i);
      if (is_one_of(text(i), "reqd_work_group_size work_group_size_hint vec_type_hint")) {
        translate_attribute(i);
      }
    }
  }

  std::string result() const {
    std::string text;
    for (std::size_t i = 0; i < tokens_.size(); ++i) append(text, tokens_[i].space, output_[i]);
    return text;
  }

 private:
  std::string_view text(std::size_t i) const { return tokens_[i].text; }
  std::size_t last() const { return tokens_.size() - 1; }

  /// OpenCL's keywords may have two underscores before them.
  bool is(std::size_t i, std::string_view keyword) const {
    return text(i) == keyword || (text(i).starts_with("__") && text(i).substr(2) == keyword);
  }

  /// The first token after `from` that is one of these characters; `last()` if a directive that
  /// `from` is in ends first.
  std::size_t next(std::size_t from, std::string_view characters) const {
    for (std::size_t i = from + 1; i < last(); ++i) {
      if (tokens_[i].directive != tokens_[from].directive) {
        if (tokens_[from].directive != 0) break;
      } else if (text(i).size() == 1 && characters.find(text(i)) != std::string_view::npos) {
        return i;
      }
    }
    return last();
  }

  std::size_t closing(std::size_t open) const {
    std::size_t i = open;
    for (int depth = 1; depth != 0 && i != last(); depth += text(i) == "(" ? 1 : -1) {
      i = next(i, "()");
    }
    return i;
  }

  /// Whether the qualifier at `i` is of what a pointer points to, not of a variable.
  bool qualifies_target(std::size_t i) const { return text(next(i, "*;,=[){")) == "*"; }

  bool has_const_beside(std::size_t i) const {
    while (i != 0 && tokens_[i - 1].is_word() && tokens_[i - 1].directive == tokens_[i].directive) {
      --i;
    }
    for (; tokens_[i].is_word(); ++i) {
      if (text(i) == "const") return true;
    }
    return false;
  }

  void translate_word(std::size_t i) {
    if (!tokens_[i].is_word()) return;
    if (is(i, "kernel")) {
      output_[i] = "__global__";
    } else if (is(i, "global") || is(i, "private")) {
      output_[i].clear();
    } else if (is(i, "constant")) {
      output_[i] = has_const_beside(i) ? "" : "const";
    } else if (is(i, "local")) {
      const bool stands_alone = next(i, "*;,=[){") == last();
      output_[i] = stands_alone          ? "on_cuda_a_macro_for_local_must_hold_the_declaration"
                   : qualifies_target(i) ? ""
                                         : "__shared__";
    } else if (text(i) == "char") {
      translate_char(i);
    } else if (text(i) == "restrict") {
      output_[i] = "__restrict__";
    } else if (is_one_of(text(i), kCppKeywords)) {
      output_[i] += kRenamedSuffix;
    } else if (is_one_of(text(i), kThreeLaneTypes)) {
      output_[i] += "_is_not_available_on_cuda";
    }
  }

  /// The prelude may define `char` as `signed char`, so no other sign may stand beside it.
  void translate_char(std::size_t i) {
    for (const std::size_t beside : {i == 0 ? i : i - 1, i + 1}) {
      if (!is_one_of(text(beside), "signed unsigned")) continue;
      if (tokens_[beside].directive != tokens_[i].directive) continue;
      if (text(beside) == "unsigned") output_[i] = "uchar";
      output_[beside].clear();
    }
  }

  /// A kernel's local pointer arrives as an offset, and the body starts by resolving it.
  void translate_parameters(std::size_t kernel) {
    std::size_t open = last();
    std::size_t end = next(kernel, "({;");
    for (; text(end) == "("; end = next(std::min(closing(end), last()), "({;")) {
      if (text(end - 1) != "__attribute__") open = end;
    }
    if (open == last()) return;
    const std::size_t close = closing(open);
    for (std::size_t begin = open + 1; begin < close;) {
      std::size_t stop = next(begin - 1, ",()");
      while (stop < close && text(stop) == "(") stop = next(closing(stop), ",()");
      stop = std::min(stop, close);
      translate_parameter(begin, stop, end);
      begin = stop + 1;
    }
  }

  void translate_parameter(std::size_t begin, std::size_t end, std::size_t body) {
    std::size_t local = begin;
    while (local != end && !is(local, "local")) ++local;
    if (local == end) return;
    const std::size_t bracket = std::min(next(begin, "["), end);
    const std::size_t name = bracket - 1;
    if (!tokens_[name].is_word() || name == local) return;

    const std::string variable = output_[name];
    output_[local].clear();
    output_[begin].insert(0, kLocalParameterType);
    output_[name] = cat(bracket != end ? "*" : "", "> offset_of_", variable);
    for (std::size_t i = bracket; i < end; ++i) output_[i].clear();
    if (text(body) == "{") {
      append(output_[body], " auto ", variable, " = offset_of_", variable, ".resolve();");
    }
  }

  /// A required work-group size becomes a comment in the PTX; the hints go.
  void translate_attribute(std::size_t name) {
    if (text(name + 1) != "(") return;
    const std::size_t close = closing(name + 1);
    std::string arguments;
    for (std::size_t i = name + 1; i <= close; ++i) {
      append(arguments, tokens_[i].space.empty() ? "" : " ", std::exchange(output_[i], ""));
    }
    output_[name].clear();
    const std::size_t body = next(close, "{;");
    if (text(name) == kRequiredGroupMark && text(body) == "{") {
      append(output_[body], " REQUIRE_WORK_GROUP_SIZE", arguments, ";");
    }
  }

  const std::vector<Token> tokens_;
  /// What stands for each token.
  std::vector<std::string> output_;
};

}  // namespace

std::string translate_opencl_c(std::string_view source) {
  const std::string text = without_trailing_blanks(source);
  return cat(kOpenClPrelude, "namespace opencl {\n#line 1 \"kernel.cl\"\n",
             Translator(text).result(), "\n\n}\n");
}

std::vector<std::string> options_for_cuda(const std::vector<std::string>& options) {
  std::vector<std::string> translated{"--device-as-default-execution-space"};
  if constexpr (std::is_unsigned_v<char>) translated.emplace_back("-DHETRA_CHAR_IS_UNSIGNED");
  for (const std::string& option : options) {
    if (option == "-cl-fast-relaxed-math") {
      translated.emplace_back("--use_fast_math");
    } else if (option == "-cl-single-precision-constant") {
      fail(Errc::compilation, option, " is not available on CUDA; write the constants with an f");
    } else if (!option.starts_with("-cl-") && option != "-Werror") {
      // The other options of OpenCL's own allow a compiler things, and demand nothing.
      translated.push_back(option);
    }
  }
  return translated;
}

}  // namespace hetra::driver::cuda
