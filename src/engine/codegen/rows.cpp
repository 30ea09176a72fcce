// The kernel for rows that are reduced and then used again, as in a softmax.

#include "engine/codegen/rows.hpp"

#include <bit>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/parameters.hpp"

namespace hetra::engine::codegen {
namespace {

using expr::Action;
using expr::Node;

// `lanes` work-items share a row. One beyond the last row repeats it, so as to meet the barriers.
constexpr std::string_view kKernel = R"(
#define WIDTH ${width}
#define DEPTH ${depth}
#define EACH_PACK UNROLL for (int u = 0; u < DEPTH; ++u)
#define EACH_ELEMENT UNROLL for (int v = 0; v < WIDTH; ++v)
#define COLUMN ((lane + u * lanes) * WIDTH)
LOCAL struct ALIGNED(16) { u64 words[${state_words}]; } board[GROUP_SIZE];
const idx id = (idx)LOCAL_ID, lanes = (idx)1 << lane_shift, lane = id & (lanes - 1);
const idx line = (idx)GROUP_ID * (GROUP_SIZE >> lane_shift) + (id >> lane_shift);
idx rest = min(line, lines - 1);
${offsets}
${locate}
${inputs}
EACH_PACK {
  const idx column = COLUMN < columns ? COLUMN : 0;
  ${loads}
}
${stages}
EACH_PACK {
  const idx column = COLUMN;
  if (column >= columns || line >= lines) break;
  ${outputs}
  EACH_ELEMENT {
    ${computations}
  }
  ${stores}
}
)";

// In each exchange the lower lane's state comes first, so that all lanes get the same bits.
constexpr std::string_view kStage = R"(
${result_type} t${node};
{
  typedef ${state} State;
  State state = ${start}();
  EACH_PACK EACH_ELEMENT {
    ${computations}
    if (COLUMN + v < columns) state = ${merge}(state, ${lift}(t${input}, COLUMN + v));
  }
  for (idx gap = 1; gap < lanes; gap *= 2) {
    State other;
    EXCHANGE(other, state, gap, (LOCAL_POINTER State*)board);
    state = (id & gap) != 0 ? ${merge}(other, state) : ${merge}(state, other);
  }
  t${node} = ${finish}(state, constant${divisor});
}
)";

/// Writes the graph in stages, each of which ends in a fold or in the stores.
class Stages {
 public:
  Stages(Source& source, const Emitter& emit, const expr::Graph& graph)
      : source_(source), emit_(emit), graph_(graph), last_use_(graph.nodes().size(), 0) {
    for (std::size_t i = 0; i < nodes().size(); ++i) {
      for (std::size_t k = 0; k < nodes()[i].arity; ++k) last_use_[nodes()[i].inputs[k]] = i;
    }
  }

  std::string folds() {
    std::string text;
    for (std::size_t i = 0; i < nodes().size(); ++i) {
      const Node& node = nodes()[i];
      if (node.action != Action::fold) continue;
      const expr::ReducerInfo& bodies = expr::info(node.reducer);
      const DType type = graph_.type_of(node.inputs[0]);
      const std::string computations = up_to(i, text);
      text += substitute(kStage, {{"result_type", source_.type(node.type)},
                                  {"node", cat(i)},
                                  {"state", source_.result_type_of(bodies.start, type)},
                                  {"start", source_.body(bodies.start, type)},
                                  {"computations", computations},
                                  {"merge", source_.body(bodies.merge, type)},
                                  {"lift", source_.body(bodies.lift, type)},
                                  {"input", cat(node.inputs[0])},
                                  {"finish", source_.body(bodies.finish, type)},
                                  {"divisor", cat(nodes()[node.inputs[1]].slot)}});
    }
    return text;
  }

  /// One element's statements from the last fold up to node `end`. What later stages need is kept
  /// in arrays, whose declarations go to `outside`.
  std::string up_to(std::size_t end, std::string& outside) {
    std::string text;
    for (std::size_t i = 0; i < first_; ++i) {
      if (last_use_[i] < first_ || nodes()[i].action == Action::fold) continue;
      append(text, "const ", source_.type(nodes()[i].type), " t", i, " = kept", i, "[u][v];\n");
    }
    text += emit_.computations(first_, end);
    for (std::size_t i = first_; i < end; ++i) {
      if (last_use_[i] <= end) continue;
      append(outside, source_.type(nodes()[i].type), " kept", i, "[DEPTH][WIDTH];\n");
      append(text, "kept", i, "[u][v] = t", i, ";\n");
    }
    first_ = end + 1;
    return text;
  }

 private:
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
  const std::int64_t lines = element_count(space.extents()) / columns;
  const int lane_shift = std::bit_width<std::uint64_t>(ceil_div(columns, kRowShare) - 1);

  const auto list = [&](Parameters& parameters) {
    parameters.operands(graph, space, variant);
    parameters.index({"columns"}, columns);
    parameters.index({"lines"}, lines);
    parameters.index({"lane_shift"}, lane_shift);
    for (std::size_t axis = 1; axis < last; ++axis) {
      parameters.divisor({"extent", axis}, space.extents()[axis]);
    }
  };
  const auto write = [&](Source& source) {
    const Emitter emit(source, graph, variant);
    Stages stages(source, emit, graph);
    std::string folds = stages.folds();
    const std::string computations = stages.up_to(graph.nodes().size(), folds);
    return substitute(kKernel, {{"width", cat(variant.width)},
                                {"depth", cat(kRowShare / variant.width)},
                                {"state_words", cat(expr::kMaxStateSize / 8)},
                                {"offsets", emit.declare_offsets("row")},
                                {"locate", emit.advance("row", 0, last)},
                                {"inputs", emit.declare_inputs()},
                                {"loads", emit.loads()},
                                {"stages", folds},
                                {"outputs", emit.declare_outputs()},
                                {"computations", computations},
                                {"stores", emit.stores(&space)}});
  };
  auto key = variant.key(KernelKind::rows, graph, {});
  for (const Node& node : graph.nodes()) {
    if (node.action == Action::store) key.push_back(space.strides(node.slot).back() == 0 ? 1 : 0);
  }
  launch(queue, std::move(key), variant, ceil_div(lines, variant.group_size >> lane_shift), list,
         write);
}

}  // namespace hetra::engine::codegen
