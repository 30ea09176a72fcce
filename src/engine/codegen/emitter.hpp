#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/codegen/source.hpp"
#include "engine/codegen/variant.hpp"

namespace hetra::engine::codegen {

/// Writes the statements that maps and reductions share.
///
/// They rely on these names in the kernel: `u` and `v` count a work-item's packs, `DEPTH` of them,
/// and each pack's `WIDTH` elements. A pack starts at `column` of a row of `columns`. `row<slot>`
/// is a stream's offset at the start of that row.
class Emitter {
 public:
  Emitter(Source& source, const expr::Graph& graph, const Variant& variant)
      : source_(source), graph_(graph), variant_(variant) {}

  /// Declares `<name><slot>` for each stream, as `<from><slot>` or else as zero.
  std::string declare_offsets(std::string_view name, std::string_view from = {}) const;
  /// Takes the number in the variable `rest` apart over the axes from `first` up to `last`, and
  /// adds the steps along them to `<name><slot>`. Needs the divisor `extent<axis>` for all but the
  /// first.
  std::string advance(std::string_view name, std::size_t first, std::size_t last) const;
  /// Adds `count` steps along one axis.
  std::string step(std::string_view name, std::size_t axis, std::string_view count) const;

  /// Declares the arrays into which `loads` reads.
  std::string declare_inputs() const;
  /// Reads pack `u` of each input.
  std::string loads() const;
  /// The same for one node, or nothing if that is no input.
  std::string load(const expr::Node& node) const;
  /// Computes element `v` of pack `u`. Node `i` becomes `t<i>`.
  std::string computations() const { return computations(0, graph_.nodes().size()); }
  std::string computations(std::size_t first, std::size_t end) const;
  /// Declares the packs in which `computations` collects what is to be stored.
  std::string declare_outputs() const;
  /// With `once_a_row`, an output with no stride along the row is written by its first column.
  std::string stores(const plan::Space* once_a_row = nullptr) const;

 private:
  /// Whether the node is read ahead, into an array.
  bool is_input(const expr::Node& node) const;
  std::size_t number(const expr::Node& node) const { return &node - graph_.nodes().data(); }
  /// The element of a load or a position at this offset.
  static std::string element(const expr::Node& node, const std::string& offset);
  std::string computation(const expr::Node& node, const std::string& name) const;
  std::string conversion(const expr::Node& node, const std::string& name) const;
  std::string pack(const expr::Node& node) const { return source_.pack(node.type, variant_.width); }
  /// The stream's offset at `column`, an expression.
  std::string offset(std::size_t slot, std::string_view column) const;

  Source& source_;
  const expr::Graph& graph_;
  const Variant& variant_;
};

}  // namespace hetra::engine::codegen
