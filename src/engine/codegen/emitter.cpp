#include "engine/codegen/emitter.hpp"

#include <algorithm>
#include <vector>

#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/user_function.hpp"
#include "expr/ops.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Action;
using expr::Node;

std::string input(const Node& node, std::size_t which) {
  return Emitter::value_name(node.inputs[which]);
}

/// The head of a loop in which `e` counts a pack's elements.
std::string each_element(std::int64_t width) {
  return cat("UNROLL for (int e = 0; e < ", width, "; ++e) ");
}

}  // namespace

std::string Emitter::input_name(std::size_t node) { return cat("in", node); }
std::string Emitter::value_name(std::size_t node) { return cat("t", node); }

std::string Emitter::zero_offsets() const {
  std::string text;
  for (std::size_t slot = 0; slot < variant_.access.size(); ++slot) {
    append(text, "idx ${offset}", slot, " = 0;\n");
  }
  return text;
}

std::string Emitter::copy_offsets() const {
  std::string text;
  for (std::size_t slot = 0; slot < variant_.access.size(); ++slot) {
    append(text, "idx ${offset}", slot, " = ${from}", slot, ";\n");
  }
  return text;
}

std::string Emitter::step(std::size_t axis, std::string_view count) const {
  std::string text;
  for (std::size_t slot = 0; slot < variant_.access.size(); ++slot) {
    if (variant_.access[slot] == Access::fixed) continue;
    append(text, "${offset}", slot, " += ", count, " * ", stride_name(slot, axis), ";\n");
  }
  return text;
}

std::string Emitter::advance(std::size_t first, std::size_t end) const {
  if (first == end) return {};
  std::string text;
  for (std::size_t axis = end - 1; axis > first; --axis) {
    append(text, "UNRAVEL(at", axis, ", ${index}, ", extent_name(axis), ");\n",
           step(axis, cat("at", axis)));
  }
  return text + step(first, "${index}");
}

std::string Emitter::offset(std::size_t slot, std::string_view column) const {
  if (variant_.access[slot] == Access::fixed) return "0";
  if (variant_.access[slot] == Access::uniform) return cat("${offset}", slot);
  if (variant_.access[slot] == Access::packed) return cat("(${offset}", slot, " + ", column, ")");
  return cat("(${offset}", slot, " + (", column, ") * ", stride_name(slot, variant_.rank - 1), ")");
}

bool Emitter::is_input(const Node& node) const {
  return (node.action == Action::load || node.action == Action::position) &&
         variant_.access[node.slot] != Access::fixed;
}

std::string Emitter::element(const Node& node, const std::string& offset) {
  if (node.action == Action::position) return cat(start_name(node.slot), " + ", offset);
  return cat(start_name(node.slot), "[", offset, node.shift != 0 ? cat(" + ", node.shift) : "",
             "]");
}

std::string Emitter::declare_inputs() const {
  std::string text;
  for (const Node& node : graph_.nodes()) {
    if (is_input(node)) append(text, pack(node), " ", input_name(number(node)), "[${depth}];\n");
  }
  return text;
}

std::string Emitter::load(const Node& node) const {
  if (!is_input(node)) return {};
  if (variant_.access[node.slot] == Access::packed) {
    return cat(input_name(number(node)), "[${u}] = *(GLOBAL ", pack(node), "*)(",
               start_name(node.slot), " + ", offset(node.slot, "${column}"), ");\n");
  }
  const std::string at =
      offset(node.slot, variant_.width == 1 ? "${column}" : "min(${column} + e, ${columns} - 1)");
  return cat(each_element(variant_.width), input_name(number(node)),
             "[${u}].at[e] = ", element(node, at), ";\n");
}

std::string Emitter::load() const {
  std::string text;
  for (const Node& node : graph_.nodes()) text += load(node);
  return text;
}

std::string Emitter::conversion(const Node& node, const std::string& name) const {
  const DType from = graph_.type_of(node.inputs[0]);
  const std::string type = source_.type(node.type);
  const std::string value = input(node, 0);
  if (from == DType::float16) {
    return cat(type, " ", name, "; WIDEN_HALF(", value, ", ", name, ");\n");
  }
  if (node.type == DType::float16) {
    return cat(type, " ", name, "; ", from == DType::float64 ? "NARROW_DOUBLE(" : "NARROW_FLOAT(",
               value, ", ", name, ");\n");
  }
  return cat("const ", type, " ", name, " = ",
             node.type == DType::boolean ? cat(value, " != 0") : cat("(", type, ")", value), ";\n");
}

std::string Emitter::search(const Node& node, const std::string& name) const {
  const std::string before = source_.body("op_sorts_before", graph_.type_of(node.inputs[0]));
  const std::string probe = cat(start_name(node.slot), "[", name, " + step - 1]");
  const std::string passes = node.op == Op::less
                                 ? cat(before, "(", probe, ", ", input(node, 0), ")")
                                 : cat("!", before, "(", input(node, 0), ", ", probe, ")");
  return cat("i64 ", name, " = 0;\nfor (i64 left = ", input(node, 1),
             "; left > 0; left >>= 1) {\n  const i64 step = (left + 1) >> 1;\n  if (", passes, ") ",
             name, " += step;\n}\n");
}

std::string Emitter::user_call(const Node& node, const std::string& name) const {
  const std::string results = cat("results_of", node.inputs[0]);
  std::string output = cat("const ", source_.type(node.type), " ", name, " = ", results, ".output",
                           node.output, ";\n");
  if (node.output != 0) return output;
  std::vector<std::string> arguments;
  for (const Node* at = &graph_.nodes()[node.inputs[0]];; at = &graph_.nodes()[at->inputs[1]]) {
    arguments.push_back(input(*at, 0));
    if (at->action == Action::table) arguments.push_back(to_string(start_name(at->slot)));
    if (at->arity == 1) break;
  }
  std::ranges::reverse(arguments);
  const std::string function = define_function(source_, node.slot);
  return cat("const ", function, "_results ", results, " = ", function, "(", join(arguments, ", "),
             ");\n", output);
}

std::string Emitter::computation(const Node& node, const std::string& name) const {
  const auto define = [&](const std::string& value) {
    return cat("const ", source_.type(node.type), " ", name, " = ", value, ";\n");
  };
  const auto call = [&](std::string_view body, DType type) {
    return define(cat(source_.body(body, type), "(", input(node, 0),
                      node.arity == 2 ? ", " + input(node, 1) : "", ")"));
  };
  switch (node.action) {
    case Action::load:
    case Action::position:
      return define(is_input(node) ? cat(input_name(number(node)), "[${u}].at[${v}]")
                                   : element(node, "0"));
    case Action::constant:
      return define(to_string(constant_name(node.slot)));
    case Action::cast:
      return conversion(node, name);
    case Action::apply:
      return call(cat("op_", expr::info(node.op).name), graph_.type_of(node.inputs[0]));
    case Action::compose:
      return call("compose", node.type);
    case Action::select:
      return define(cat(input(node, 0), " ? ", input(node, 1), " : ", input(node, 2)));
    case Action::store:
      return cat("out", node.slot, ".at[${v}] = ", input(node, 0), ";\n");
    case Action::gather:
      return define(cat(start_name(node.slot), "[", input(node, 0), "]"));
    case Action::scatter:
      return cat("if (${column} + ${v} < ${columns} && ", input(node, 0), " > -", kMaxReach + 1,
                 ") ", start_name(node.slot), "[", input(node, 0), "] = ", input(node, 1), ";\n");
    case Action::search:
      return search(node, name);
    case Action::call:
      return user_call(node, name);
    case Action::table:
    case Action::argument:
    case Action::fold:
      break;
  }
  return {};
}

std::string Emitter::compute(std::size_t first, std::size_t end) const {
  std::string text;
  for (std::size_t i = first; i < end; ++i) text += computation(graph_.nodes()[i], value_name(i));
  return text;
}

std::string Emitter::declare_outputs() const {
  std::string text;
  for (const Node& node : graph_.nodes()) {
    if (node.action == Action::store) append(text, pack(node), " out", node.slot, ";\n");
  }
  return text;
}

std::string Emitter::store(const plan::Space* once_a_row) const {
  std::string text;
  for (const Node& node : graph_.nodes()) {
    if (node.action != Action::store) continue;
    const std::string one_by_one =
        cat(each_element(variant_.width), "if (${column} + e < ${columns}) ", start_name(node.slot),
            "[", offset(node.slot, "${column} + e"), "] = out", node.slot, ".at[e];\n");
    if (once_a_row != nullptr && once_a_row->strides(node.slot).back() == 0) {
      append(text, "if (${column} == 0) ", start_name(node.slot), "[", offset(node.slot, "0"),
             "] = out", node.slot, ".at[0];\n");
    } else if (variant_.access[node.slot] == Access::packed) {
      append(text, "if (${column} + ", variant_.width, " <= ${columns}) {\n  *(GLOBAL ", pack(node),
             "*)(", start_name(node.slot), " + ", offset(node.slot, "${column}"), ") = out",
             node.slot, ";\n} else {\n  ", one_by_one, "}\n");
    } else {
      text += one_by_one;
    }
  }
  return text;
}

}  // namespace hetra::engine::codegen
