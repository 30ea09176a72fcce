// Launches kernels/rows.cl, for rows that are reduced and then used again, as in a softmax.

#include "engine/codegen/rows.hpp"

#include <bit>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/launch.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Action;
using expr::Node;

/// Writes the graph in stages, each of which ends in a fold or in the stores.
class Stages {
 public:
  Stages(Source& source, const Emitter& emit, const expr::Graph& graph)
      : source_(source), emit_(emit), graph_(graph), last_use_(graph.nodes().size(), 0) {
    for (std::size_t i = 0; i < nodes().size(); ++i) {
      for (std::size_t k = 0; k < nodes()[i].arity; ++k) last_use_[nodes()[i].inputs[k]] = i;
    }
  }

  /// The holes of each stage that ends in a fold.
  std::vector<Holes> folds() {
    std::vector<Holes> stages;
    for (std::size_t i = 0; i < nodes().size(); ++i) {
      const Node& node = nodes()[i];
      if (node.action != Action::fold) continue;
      const expr::ReducerInfo& bodies = expr::info(node.reducer);
      const DType type = graph_.type_of(node.inputs[0]);
      const Stage stage = next_stage(i);
      stages.push_back({{"declare_kept", stage.declare_kept},
                        {"compute_stage", stage.compute},
                        {"result_type", source_.type(node.type)},
                        {"result", Emitter::value_name(i)},
                        {"input", Emitter::value_name(node.inputs[0])},
                        {"divisor", to_string(constant_name(nodes()[node.inputs[1]].slot))},
                        {"state", source_.result_type_of(bodies.start, type)},
                        {"start", source_.body(bodies.start, type)},
                        {"merge", source_.body(bodies.merge, type)},
                        {"lift", source_.body(bodies.lift, type)},
                        {"finish", source_.body(bodies.finish, type)}});
    }
    return stages;
  }

  /// One element's statements after the last fold. Call `folds` first.
  std::string last_stage() { return next_stage(nodes().size()).compute; }

 private:
  struct Stage {
    /// Declares arrays, `${depth}` by `${width}`, for the values that later stages need.
    std::string declare_kept;
    /// The statements for element `${v}` of pack `${u}`.
    std::string compute;
  };

  /// From the end of the stage before up to node `end`.
  Stage next_stage(std::size_t end) {
    Stage stage;
    for (std::size_t i = 0; i < first_; ++i) {
      if (last_use_[i] < first_ || nodes()[i].action == Action::fold) continue;
      append(stage.compute, "const ", source_.type(nodes()[i].type), " ", Emitter::value_name(i),
             " = kept", i, "[${u}][${v}];\n");
    }
    stage.compute += emit_.compute(first_, end);
    for (std::size_t i = first_; i < end; ++i) {
      if (last_use_[i] <= end) continue;
      append(stage.declare_kept, source_.type(nodes()[i].type), " kept", i,
             "[${depth}][${width}];\n");
      append(stage.compute, "kept", i, "[${u}][${v}] = ", Emitter::value_name(i), ";\n");
    }
    first_ = end + 1;
    return stage;
  }

  std::span<const Node> nodes() const { return graph_.nodes(); }

  Source& source_;
  const Emitter& emit_;
  const expr::Graph& graph_;
  std::vector<std::size_t> last_use_;
  std::size_t first_ = 0;
};

}  // namespace

void map_rows(const Queue& queue, const expr::Graph& graph, const plan::Space& space) {
  const std::size_t last = space.rank() - 1;
  const Variant variant(queue.device(), graph, space, lead_of(space), kRowShare);
  const std::int64_t columns = space.extents()[last];
  const std::int64_t rows = element_count(space.extents()) / columns;
  const int lane_shift = std::bit_width<std::uint64_t>(ceil_div(columns, kRowShare) - 1);

  const auto list = [&](Parameters& parameters) {
    parameters.operands(graph, space, variant);
    parameters.index({"columns"}, columns);
    parameters.index({"rows"}, rows);
    parameters.index({"lane_shift"}, lane_shift);
    parameters.extents(space, 0, last);
  };
  const auto fill = [&](Source& source) -> Holes {
    const Emitter emit(source, graph, variant);
    Stages stages(source, emit, graph);
    return {{"width", variant.width},
            {"depth", kRowShare / variant.width},
            {"state_words", expr::kMaxStateSize / 8},
            {"zero_offsets", emit.zero_offsets()},
            {"advance", emit.advance(0, last)},
            {"declare_inputs", emit.declare_inputs()},
            {"load", emit.load()},
            {"folds", stages.folds()},
            {"declare_outputs", emit.declare_outputs()},
            {"compute_last_stage", stages.last_stage()},
            {"store", emit.store(&space)}};
  };
  auto key = variant.key(KernelKind::rows, graph, {});
  for (const Node& node : graph.nodes()) {
    if (node.action == Action::store) key.push_back(space.strides(node.slot).back() == 0 ? 1 : 0);
  }
  launch(queue, "rows.cl", std::move(key), variant,
         ceil_div(rows, variant.group_size >> lane_shift), list, fill);
}

}  // namespace hetra::engine::codegen
