#include "ops/elementwise/kernel_signature.hpp"

#include <algorithm>
#include <cctype>

#include "array/promotion.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"
#include "expr/user_function.hpp"

namespace hetra {
namespace {

/// With their strides, these fit the 1,024 bytes that any device gives a kernel's arguments.
constexpr std::size_t kMostParameters = 48;

constexpr std::string_view kKeywords =
    "auto bool break case char const continue default do double else enum extern float for goto "
    "if inline int long raw register restrict return short signed sizeof static struct switch "
    "typedef union unsigned void volatile while";

bool starts_with_letter(std::string_view word) {
  return std::isalpha(static_cast<unsigned char>(word[0])) != 0;
}

}  // namespace

KernelSignature::KernelSignature(std::string_view kernel, std::string_view input_list,
                                 std::string_view output_list)
    : kernel(kernel) {
  for (const std::string_view declaration : split(input_list, ',')) add(declaration);
  inputs = parameters.size();
  for (const std::string_view declaration : split(output_list, ',')) add(declaration);
  if (parameters.size() == inputs) {
    fail(Errc::value, "the kernel '", kernel, "' has no output; declare one, as in 'float32 y'");
  }
  if (parameters.size() > kMostParameters) {
    fail(Errc::value, "the kernel '", kernel, "' has ", parameters.size(), " parameters, and ",
         kMostParameters, " is the most; put some in one raw array");
  }
  for (const Parameter& parameter : parameters) {
    if (has(parameter.type_name)) {
      fail(Errc::value, "the kernel '", kernel, "' uses ", parameter.type_name,
           " both as a type and as a name; rename one");
    }
    if (parameter.is_raw && &parameter >= &parameters[inputs]) {
      fail(Errc::value, "the output ", parameter.name, " of the kernel '", kernel,
           "' cannot be raw; to write anywhere, compute the indices and assign through them, or ",
           "submit a whole kernel to a queue");
    }
  }
}

void KernelSignature::add(std::string_view declaration) {
  const auto refuse = [&](const auto&... reason) {
    fail(Errc::value, "cannot read the parameter '", declaration, "' of the kernel '", kernel,
         "': ", reason...);
  };
  std::vector<Token> words = tokenize(declaration);
  words.pop_back();
  const bool is_raw = words.size() == 3 && words[0].text == "raw";
  if (is_raw) words.erase(words.begin());
  if (words.size() != 2 || !std::ranges::all_of(words, &Token::is_word)) {
    refuse("write a type and a name, as in 'float32 x', with commas between parameters");
  }
  const std::string_view type_name = words[0].text;
  const std::string_view name = words[1].text;
  const bool is_placeholder = type_name.size() == 1 && starts_with_letter(type_name);
  if (!is_placeholder && !expr::type_named(type_name)) {
    std::string names;
    for (const DTypeInfo& type : kDTypes) append(names, type.name, ", ");
    refuse("a type is one of ", names, "or a letter such as T that the arguments decide");
  }
  if (!starts_with_letter(name) || is_one_of(name, kKeywords) || expr::type_named(name)) {
    refuse("a name starts with a letter, and is no keyword or type");
  }
  if (has(name)) refuse("another has that name");
  parameters.emplace_back(std::string(name), std::string(type_name), expr::type_named(type_name),
                          is_raw);
}

bool KernelSignature::has(std::string_view name) const {
  return std::ranges::count(parameters, name, &Parameter::name) != 0;
}

KernelSignature::Types KernelSignature::resolve(std::span<const Operand> arguments,
                                                bool has_fp64) const {
  if (arguments.size() != inputs && arguments.size() != parameters.size()) {
    fail(Errc::type, "the kernel '", kernel, "' takes ", inputs, " arguments, or ",
         parameters.size(), " with its outputs, not ", arguments.size());
  }
  Types types;
  for (const Parameter& parameter : parameters) {
    types.push_back(type_of(parameter, arguments, has_fp64));
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) check(i, arguments[i], types[i]);
  return types;
}

DType KernelSignature::type_of(const Parameter& parameter, std::span<const Operand> arguments,
                               bool has_fp64) const {
  if (parameter.type) return *parameter.type;
  std::vector<Operand> deciding;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (parameters[i].type_name != parameter.type_name) continue;
    if (i >= inputs) return arguments[i].dtype();
    deciding.push_back(arguments[i]);
  }
  if (deciding.empty()) {
    fail(Errc::type, "no input of the kernel '", kernel, "' has the type ", parameter.type_name,
         " of its output ", parameter.name, "; name a type there, or pass the outputs");
  }
  // Numbers alone have the default type of their kind.
  if (std::ranges::all_of(deciding, &Operand::is_weak)) {
    return narrowed(std::ranges::max(deciding, {}, &Operand::dtype).dtype(), has_fp64);
  }
  return promote(deciding, has_fp64);
}

void KernelSignature::check(std::size_t index, const Operand& argument, DType type) const {
  const Parameter& parameter = parameters[index];
  const auto refuse = [&](const auto&... reason) {
    fail(Errc::dtype, parameter.name, " of the kernel '", kernel, "' ", reason...);
  };
  const bool is_output = index >= inputs;
  if (argument.array() == nullptr && (is_output || parameter.is_raw)) {
    refuse("is ", is_output ? "an output" : "raw", ", so it takes an array, not a number");
  }
  if (is_output && argument.dtype() != type) {
    refuse("is an output of ", type, ", not ", argument.dtype(), "; pass an array of that type");
  }
  const bool is_plain_integer = argument.is_weak() && is_integer(argument.dtype());
  if (!can_cast_same_kind(argument.dtype(), type) && !(is_plain_integer && is_integer(type))) {
    refuse("is ", type, ", which cannot hold ", argument.dtype(), "; convert it first");
  }
}

}  // namespace hetra
