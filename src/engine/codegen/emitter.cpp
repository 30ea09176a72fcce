#include "engine/codegen/emitter.hpp"

#include "base/shape.hpp"
#include "base/text.hpp"
#include "engine/codegen/parameters.hpp"
#include "expr/ops.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Action;
using expr::Node;

constexpr std::string_view kEachElement = "UNROLL for (int v = 0; v < WIDTH; ++v) ";

std::string input(const Node& node, std::size_t which) { return cat("t", node.inputs[which]); }

}  // namespace

std::string Emitter::declare_offsets(std::string_view name, std::string_view from) const {
  std::string text;
  for (std::size_t slot = 0; slot < variant_.access.size(); ++slot) {
    append(text, "idx ", name, slot, " = ", from.empty() ? "0" : cat(from, slot), ";\n");
  }
  return text;
}

std::string Emitter::step(std::string_view name, std::size_t axis, std::string_view count) const {
  std::string text;
  for (std::size_t slot = 0; slot < variant_.access.size(); ++slot) {
    if (variant_.access[slot] == Access::fixed) continue;
    append(text, name, slot, " += ", count, " * ", Name{"stride", slot, axis}, ";\n");
  }
  return text;
}

std::string Emitter::advance(std::string_view name, std::size_t first, std::size_t last) const {
  if (first == last) return {};
  std::string text;
  for (std::size_t axis = last - 1; axis > first; --axis) {
    append(text, "TAKE(at", axis, ", rest, extent", axis, ");\n",
           step(name, axis, cat("at", axis)));
  }
  return text + step(name, first, "rest");
}

std::string Emitter::offset(std::size_t slot, std::string_view column) const {
  if (variant_.access[slot] == Access::fixed) return "0";
  if (variant_.access[slot] == Access::uniform) return cat("row", slot);
  if (variant_.access[slot] == Access::packed) return cat("(row", slot, " + ", column, ")");
  return cat("(row", slot, " + (", column, ") * ", Name{"stride", slot, variant_.rank - 1}, ")");
}

bool Emitter::is_input(const Node& node) const {
  return (node.action == Action::load || node.action == Action::position) &&
         variant_.access[node.slot] != Access::fixed;
}

std::string Emitter::element(const Node& node, const std::string& offset) {
  if (node.action == Action::position) return cat("start", node.slot, " + ", offset);
  return cat("start", node.slot, "[", offset, node.shift != 0 ? cat(" + ", node.shift) : "", "]");
}

std::string Emitter::declare_inputs() const {
  std::string text;
  for (const Node& node : graph_.nodes()) {
    if (is_input(node)) append(text, pack(node), " in", number(node), "[DEPTH];\n");
  }
  return text;
}

std::string Emitter::load(const Node& node) const {
  if (!is_input(node)) return {};
  if (variant_.access[node.slot] == Access::packed) {
    return cat("in", number(node), "[u] = *(GLOBAL ", pack(node), "*)(start", node.slot, " + ",
               offset(node.slot, "column"), ");\n");
  }
  const std::string at =
      offset(node.slot, variant_.width == 1 ? "column" : "min(column + v, columns - 1)");
  return cat(kEachElement, "in", number(node), "[u].at[v] = ", element(node, at), ";\n");
}

std::string Emitter::loads() const {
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
      return define(is_input(node) ? cat("in", number(node), "[u].at[v]") : element(node, "0"));
    case Action::constant:
      return define(cat("constant", node.slot));
    case Action::cast:
      return conversion(node, name);
    case Action::apply:
      return call(cat("op_", expr::info(node.op).name), graph_.type_of(node.inputs[0]));
    case Action::compose:
      return call("compose", node.type);
    case Action::select:
      return define(cat(input(node, 0), " ? ", input(node, 1), " : ", input(node, 2)));
    case Action::store:
      return cat("out", node.slot, ".at[v] = ", input(node, 0), ";\n");
    case Action::gather:
      return define(cat("start", node.slot, "[", input(node, 0), "]"));
    case Action::scatter:
      return cat("if (column + v < columns && ", input(node, 0), " > -", kMaxReach + 1, ") start",
                 node.slot, "[", input(node, 0), "] = ", input(node, 1), ";\n");
    case Action::fold:
      break;
  }
  return {};
}

std::string Emitter::computations(std::size_t first, std::size_t end) const {
  std::string text;
  for (std::size_t i = first; i < end; ++i) text += computation(graph_.nodes()[i], cat("t", i));
  return text;
}

std::string Emitter::declare_outputs() const {
  std::string text;
  for (const Node& node : graph_.nodes()) {
    if (node.action == Action::store) append(text, pack(node), " out", node.slot, ";\n");
  }
  return text;
}

std::string Emitter::stores(const plan::Space* once_a_row) const {
  std::string text;
  for (const Node& node : graph_.nodes()) {
    if (node.action != Action::store) continue;
    const std::string singly =
        cat(kEachElement, "if (column + v < columns) start", node.slot, "[",
            offset(node.slot, "column + v"), "] = out", node.slot, ".at[v];\n");
    if (once_a_row != nullptr && once_a_row->strides(node.slot).back() == 0) {
      append(text, "if (column == 0) start", node.slot, "[", offset(node.slot, "0"), "] = out",
             node.slot, ".at[0];\n");
    } else if (variant_.access[node.slot] == Access::packed) {
      append(text, "if (column + WIDTH <= columns) {\n*(GLOBAL ", pack(node), "*)(start", node.slot,
             " + ", offset(node.slot, "column"), ") = out", node.slot, ";\n} else {\n", singly,
             "}\n");
    } else {
      text += singly;
    }
  }
  return text;
}

}  // namespace hetra::engine::codegen
