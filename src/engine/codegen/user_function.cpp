#include "engine/codegen/user_function.hpp"

#include <algorithm>
#include <charconv>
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
    return cat("#line 1 \"", file_of(part), "\"\n", code.translated(part, returned), "\n\n");
  };
  return cat(numbered(Part::preamble), "typedef struct { ", fields, "} ", name, "_results;\n",
             "FUNCTION ", name, "_results ", name, "(", join(parameters, ", "), ") {\n", name,
             "_results _results;\n{\n", variables, numbered(Part::body), ";\nreturn ", returned,
             ";\n}\n}\n#line 1 \"hetra_kernel\"\n");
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

/// The errors of a compiler's log that are in the user's text. NVRTC writes `file(2): error: text`,
/// Clang `file:2:5: error: text`, and PoCL `error: file:2:5: text`.
std::vector<std::string> errors_in(std::string_view log, const UserFunction& function) {
  constexpr std::size_t kMostShown = 5;
  std::vector<std::string> errors;
  for (const std::string_view line : split(log, '\n')) {
    for (const Part part : {Part::body, Part::preamble}) {
      const std::size_t file = line.find(file_of(part));
      const std::size_t end = line.find(": ", file);
      if (end == std::string_view::npos || line.find("error") > end + 16) continue;
      std::size_t number = 1;
      std::from_chars(&line[file + file_of(part).size() + 1], &line[end], number);
      std::string message(line.substr(end + 2));
      erase_all(message, "error: ");
      erase_all(message, prefix_of(function));
      const std::string error = at_line(function, part, number, message);
      if (errors.size() < kMostShown && std::ranges::count(errors, error) == 0) {
        errors.push_back(error);
      }
      break;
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
  try {
    built(queue, variant.key(KernelKind::probe, {id}), [&] { return probe(queue, variant, id); });
  } catch (const Error& error) {
    const UserFunction& function = expr::user_function(id);
    const std::vector<std::string> errors = errors_in(error.what(), function);
    fail(Errc::compilation, "the kernel '", function.name, "' does not build for ", queue.device(),
         ":\n", errors.empty() ? error.what() : join(errors, "\n"));
  }
}

}  // namespace hetra::engine::codegen
