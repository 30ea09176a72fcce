#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/codegen/source.hpp"
#include "engine/codegen/variant.hpp"

namespace hetra::engine::codegen {

/// Writes the statements that depend on a graph, as the text of holes in a kernel's file.
///
/// That text has holes of its own for the kernel's variables, which the file passes as arguments,
/// as in `${load(u, offset, column, columns)}`:
///
///     offset            The stem of a variable for each stream: its offset at the start of a row.
///     u, v              Which of a work-item's packs is meant, and which element of it.
///     column, columns   Where in the row that pack starts, and the row's length.
class Emitter {
 public:
  Emitter(Source& source, const expr::Graph& graph, const Variant& variant)
      : source_(source), graph_(graph), variant_(variant) {}

  /// Declares the variables `${offset}` as zero.
  std::string zero_offsets() const;
  /// Declares them as copies of those with the stem `${from}`.
  std::string copy_offsets() const;
  /// Adds to them `${count}` steps along one axis.
  std::string step(std::size_t axis) const { return step(axis, "${count}"); }
  /// Adds the steps to the flat `${index}` over the axes from `first` up to `end`. That variable is
  /// used up.
  std::string advance(std::size_t first, std::size_t end) const;

  /// Declares an array of `${depth}` packs for each input.
  std::string declare_inputs() const;
  /// Reads pack `${u}` of each input.
  std::string load() const;
  /// The same for one node, or nothing if that is no input.
  std::string load(const expr::Node& node) const;
  /// Computes element `${v}` of pack `${u}`.
  std::string compute() const { return compute(0, graph_.nodes().size()); }
  std::string compute(std::size_t first, std::size_t end) const;
  /// Declares the packs in which `compute` collects what is to be stored.
  std::string declare_outputs() const;
  /// Writes those packs. With `once_a_row`, an output with no stride along the row is written by
  /// its first column.
  std::string store(const plan::Space* once_a_row = nullptr) const;

  /// The array into which `load` reads a node.
  static std::string input_name(std::size_t node);
  /// The variable that `compute` declares for a node.
  static std::string value_name(std::size_t node);

 private:
  std::string step(std::size_t axis, std::string_view count) const;
  /// Whether the node is read ahead, into an array.
  bool is_input(const expr::Node& node) const;
  std::size_t number(const expr::Node& node) const { return &node - graph_.nodes().data(); }
  /// The element of a load or a position at this offset.
  static std::string element(const expr::Node& node, const std::string& offset);
  std::string computation(const expr::Node& node, const std::string& name) const;
  std::string conversion(const expr::Node& node, const std::string& name) const;
  std::string search(const expr::Node& node, const std::string& name) const;
  std::string user_call(const expr::Node& node, const std::string& name) const;
  std::string pack(const expr::Node& node) const { return source_.pack(node.type, variant_.width); }
  /// The stream's offset at `column`, an expression.
  std::string offset(std::size_t slot, std::string_view column) const;

  Source& source_;
  const expr::Graph& graph_;
  const Variant& variant_;
};

}  // namespace hetra::engine::codegen
