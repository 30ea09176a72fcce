#include "engine/codegen/user_function.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/user_code.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::UserFunction;
using Role = UserFunction::Role;

/// What the compiler is told that the file of each part is called.
constexpr std::string_view file_of(Part part) {
  return part == Part::body ? "hetra_body" : "hetra_preamble";
}

std::string line_directive(std::string_view file) { return cat("#line 1 \"", file, "\"\n"); }

/// Follows from the function alone, so that another process finds the kernel in the disk cache.
std::string prefix_of(const UserFunction& function) {
  std::string text = cat(function.name, '\n', function.preamble, '\n', function.body);
  for (const auto& [name, type, role] : function.parameters) {
    append(text, '\n', name, ' ', type, ' ', static_cast<int>(role));
  }
  for (const auto& [name, type] : function.placeholders) append(text, '\n', name, ' ', type);
  return cat("user", stable_hash(text), "_");
}

std::string table_type(Source& source, DType type) {
  return cat("GLOBAL const ", source.type(expr::as_stored(type)), "*");
}

std::string definition(Source& source, const UserFunction& function, const std::string& name) {
  UserCode code(source, function, prefix_of(function));
  std::vector<std::string> parameters;
  std::string fields;
  // These share the body's block, so that declaring one of them again is an error.
  std::string variables;
  std::string returned;
  std::size_t outputs = 0;
  for (const auto& [own_name, type, role] : function.parameters) {
    const std::string variable = code.spelled(own_name);
    const std::string given = role == Role::builtin ? variable : cat("_given", parameters.size());
    const std::string its_type = role == Role::table ? table_type(source, type) : code.type(type);
    parameters.push_back(cat(its_type, " ", given));
    if (role != Role::builtin) append(variables, its_type, " ", variable, " = ", given, ";\n");
    if (role == Role::table) parameters.push_back("i64 " + UserCode::length_of(own_name));
    if (role != Role::output) continue;
    append(fields, source.type(type), " output", outputs, "; ");
    append(variables, its_type, "* const _output", outputs, " = &", variable, ";\n");
    append(returned, "_results.output", outputs, " = *_output", outputs, ", ");
    ++outputs;
  }
  returned = cat("(", returned, "_results)");
  const auto numbered = [&](Part part) {
    return cat(line_directive(file_of(part)), code.translated(part, returned), "\n\n");
  };
  return cat(numbered(Part::preamble), "typedef struct { ", fields, "} ", name, "_results;\n",
             "FUNCTION ", name, "_results ", name, "(", join(parameters, ", "), ") {\n", name,
             "_results _results;\n{\n", variables, numbered(Part::body), ";\nreturn ", returned,
             ";\n}\n}\n", line_directive(runtime::kKernelName));
}

/// A kernel that only calls the function. It is built, and never launched.
std::string probe(const Queue& queue, const Variant& variant, expr::FunctionId id) {
  Source source(queue.device().kernel_device().impl().dialect, variant, false);
  const std::string name = define_function(source, id);
  std::vector<std::string> arguments;
  for (const auto& [own_name, type, role] : expr::user_function(id).parameters) {
    const std::string address = cat("(", table_type(source, type), ")data");
    arguments.push_back(role == Role::table ? address + ", 1"
                                            : cat("(", address, ")[", arguments.size(), "]"));
  }
  return source.finish(cat("KERNEL(1) ", runtime::kKernelName, "(GLOBAL ", name,
                           "_results* data) {\n  *data = ", name, "(", join(arguments, ", "),
                           ");\n}\n"));
}

void erase_all(std::string& text, std::string_view unwanted) {
  for (std::size_t at = 0; (at = text.find(unwanted, at)) != std::string::npos;) {
    text.erase(at, unwanted.size());
  }
}

/// A line of the user's text.
struct Place {
  Part part;
  std::size_t line;
};

/// The number that follows `file` and one more character in `text`, as in `file:2` or `file(2)`.
std::optional<std::size_t> line_after(std::string_view file, std::string_view text) {
  const std::size_t at = text.find(file);
  if (at == std::string_view::npos || at + file.size() == text.size()) return std::nullopt;
  std::size_t line = 0;
  std::from_chars(text.begin() + at + file.size() + 1, text.end(), line);
  return line;
}

/// What a line of a compiler's log points at in `source`.
std::optional<Place> place_of(std::string_view entry, std::string_view source) {
  // NVIDIA's OpenCL driver ignores `#line`, and counts the lines of the whole source.
  const std::optional<std::size_t> in_source = line_after("<kernel>", entry);
  const auto start_of = [&](std::string_view file) {
    const std::string_view before = source.substr(0, source.find(line_directive(file)));
    return static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
  };
  for (const Part part : {Part::body, Part::preamble}) {
    if (const auto line = line_after(file_of(part), entry)) return Place{part, *line};
    if (in_source && *in_source > start_of(file_of(part))) {
      return Place{part, *in_source - start_of(file_of(part))};
    }
  }
  return std::nullopt;
}

/// The errors of a compiler's log that are in the user's text. NVRTC writes `file(2): error: text`,
/// Clang `file:2:5: error: text`, and PoCL `error: file:2:5: text`.
std::vector<std::string> errors_in(std::string_view log, std::string_view source,
                                   const UserFunction& function) {
  constexpr std::size_t kMostShown = 5;
  constexpr std::string_view kLabel = "error: ";
  std::vector<std::string> errors;
  for (const std::string_view entry : split(log, '\n')) {
    const std::optional<Place> place = place_of(entry, source);
    if (!place || entry.find(kLabel) == std::string_view::npos) continue;
    std::string message(entry);
    erase_all(message, kLabel);
    erase_all(message, prefix_of(function));
    message.erase(0, message.find(": ") + 1);
    const std::string error = at_line(function, place->part, place->line, trim(message));
    if (errors.size() < kMostShown && std::ranges::count(errors, error) == 0) {
      errors.push_back(error);
    }
  }
  return errors;
}

}  // namespace

std::string define_function(Source& source, expr::FunctionId id) {
  const UserFunction& function = expr::user_function(id);
  std::string name = prefix_of(function);
  source.define("user_code.cl", [] { return substitute(kernel_file("user_code.cl"), {}); });
  source.define(name, [&] {
    return cat(function.contracts ? driver::kAllowContraction : "",
               definition(source, function, name));
  });
  return name;
}

void check_function(const Queue& queue, expr::FunctionId id) {
  if (queue.device().kernel_device().info().has_aspect_host) {
    runtime::explain_host_lacks(Language::opencl);
  }
  const Variant variant(queue.device(), 0);
  std::string source;
  try {
    built(queue, variant.key(KernelKind::probe, {id}),
          [&] { return source = probe(queue, variant, id); });
  } catch (const Error& error) {
    const UserFunction& function = expr::user_function(id);
    const std::vector<std::string> errors = errors_in(error.what(), source, function);
    fail(Errc::compilation, "the kernel '", function.name, "' does not build for ", queue.device(),
         ":\n", errors.empty() ? error.what() : join(errors, "\n"));
  }
}

}  // namespace hetra::engine::codegen
