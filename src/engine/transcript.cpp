#include "engine/transcript.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "expr/ops.hpp"
#include "hetra/fuse.hpp"

namespace hetra {
namespace engine {
namespace {

using expr::Action;

std::string name_of(const expr::Node& node) {
  constexpr std::array kActions{"load",    "position", "constant", "cast",    "",    "select",
                                "compose", "store",    "gather",   "scatter", "fold"};
  if (node.action == Action::apply) return std::string(expr::info(node.op).name);
  std::string name = kActions[static_cast<std::size_t>(node.action)];
  if (node.action == Action::fold) return cat(name, "_", expr::info(node.reducer).name);
  if (!node.has_stream()) return name;
  return cat(name, "[", node.slot, node.shift != 0 ? cat(" + ", node.shift) : "", "]");
}

/// What the host does for each tile. A device's kernel adds its own source when it is launched.
std::string listing(const Queue& queue, const expr::Graph& graph) {
  std::string text;
  for (std::size_t i = 0; i < graph.nodes().size() && is_host(queue); ++i) {
    const expr::Node& node = graph.nodes()[i];
    std::vector<std::string> inputs(node.arity);
    for (std::size_t k = 0; k < node.arity; ++k) inputs[k] = cat("t", node.inputs[k]);
    append(text, "  t", i, ": ", node.type, " = ", name_of(node), "(", join(inputs, ", "), ")\n");
  }
  return text;
}

void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  const auto stores = std::ranges::count(graph.nodes(), Action::store, &expr::Node::action);
  Log::active->add(cat(plan.by_rows ? "rows" : "map", " over ", plan.space.extents(), ", ",
                       std::max<std::int64_t>(stores, 1), " out"),
                   listing(queue, graph));
  plain_engine(queue).map(queue, graph, plan);
}

void reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
            std::span<const Reduction> reductions) {
  std::string source = listing(queue, graph);
  for (const Reduction& reduction : reductions.first(source.empty() ? 0 : reductions.size())) {
    append(source, "  ", expr::info(reduction.reducer).name, "(t", reduction.value, ")\n");
  }
  Log::active->add(cat("reduce ", plan.results, " times ", plan.length, " elements, ",
                       reductions.size(), " out"),
                   source);
  plain_engine(queue).reduce(queue, graph, plan, reductions);
}

template <auto Engine::* kStep, const char* kName, class Plan>
void named(const Queue& queue, const Plan& plan) {
  Log::active->add(kName);
  (plain_engine(queue).*kStep)(queue, plan);
}

constexpr char kScan[] = "scan";
constexpr char kSort[] = "sort";
constexpr char kCompact[] = "compact";
constexpr char kMatmul[] = "matmul";

}  // namespace

void Log::add(std::string_view heading, std::string_view source) {
  append(text, count != 0 ? "\n" : "", "Kernel ", count + 1, ": ", heading, "\n", source);
  ++count;
}

const Engine kLoggingEngine{map,
                            reduce,
                            named<&Engine::scan, kScan>,
                            named<&Engine::sort, kSort>,
                            named<&Engine::compact, kCompact>,
                            named<&Engine::matmul, kMatmul>};

}  // namespace engine

struct Transcript::State {
  engine::Log log;
  engine::Log* const outer = std::exchange(engine::Log::active, &log);
};

Transcript::Transcript() : state_(std::make_unique<State>()) {}
Transcript::~Transcript() { engine::Log::active = state_->outer; }
std::string Transcript::text() const { return state_->log.text; }

}  // namespace hetra
