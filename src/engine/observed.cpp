#include "engine/observed.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/host_engine.hpp"
#include "engine/small_solve.hpp"
#include "engine/wrapped.hpp"
#include "expr/ops.hpp"
#include "expr/user_function.hpp"
#include "runtime/profiling/span.hpp"

namespace hetra::engine {
namespace {

using expr::Action;

/// Such as "multiply, add (float32)": the different steps of some work, and its widest type.
class Name {
 public:
  explicit Name(const expr::Graph& graph) {
    for (const expr::Node& node : graph.nodes()) {
      if (node.action == Action::apply) add(expr::info(node.op).name);
      if (node.action == Action::fold) add(expr::info(node.reducer).name);
      if (node.action == Action::select) add("where");
      if (node.action == Action::gather) add("gather");
      if (node.action == Action::scatter) add("scatter");
      if (node.action == Action::search) add("search");
      if (node.action == Action::call) add(expr::user_function(node.slot).name);
      if (node.has_stream() && node.action != Action::position && node.action != Action::search &&
          size_of(node.type) >= size_of(type_)) {
        type_ = node.type;
      }
    }
  }

  void add(std::string_view step) {
    if (std::ranges::count(steps_, step) == 0) steps_.emplace_back(step);
  }

  std::string text() const {
    constexpr std::ptrdiff_t kMostSteps = 6;
    std::vector<std::string> shown = steps_;
    if (shown.empty()) shown.emplace_back("assign");
    if (std::ssize(shown) > kMostSteps) {
      shown.erase(shown.begin() + kMostSteps - 1, shown.end() - 2);
      shown[kMostSteps - 1] = "...";
    }
    return cat(join(shown, ", "), " (", type_, ")");
  }

 private:
  std::vector<std::string> steps_;
  DType type_ = DType::boolean;
};

std::string name_of(const expr::Node& node) {
  if (node.action == Action::apply) return std::string(expr::info(node.op).name);
  std::string name = expr::kActionNames[static_cast<std::size_t>(node.action)];
  if (node.action == Action::fold) return cat(name, "_", expr::info(node.reducer).name);
  if (!node.has_stream()) return name;
  return cat(name, "[", node.slot, node.shift != 0 ? cat(" + ", node.shift) : "", "]");
}

/// What the host does for each tile. A device's kernel adds its own source when it is launched.
std::string listing(const Queue& queue, const expr::Graph& graph) {
  if (!uses_host_engine(queue.device()) || graph.has_calls()) return {};
  std::string text;
  for (std::size_t i = 0; i < graph.nodes().size(); ++i) {
    const expr::Node& node = graph.nodes()[i];
    std::vector<std::string> inputs(node.arity);
    for (std::size_t k = 0; k < node.arity; ++k) inputs[k] = cat("t", node.inputs[k]);
    append(text, "  t", i, ": ", node.type, " = ", name_of(node), "(", join(inputs, ", "), ")\n");
  }
  return text;
}

// For each primitive, `name` is what a profile calls a plan, and `description` what a transcript
// says of it.

std::string name(const expr::Graph& graph, const plan::MapPlan& plan) { return Name(graph).text(); }

std::string description(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  const auto stores = std::ranges::count(graph.nodes(), Action::store, &expr::Node::action);
  return cat(plan.by_rows ? "rows" : "map", " over ", plan.space.extents(), ", ",
             std::max<std::int64_t>(stores, 1), " out\n", listing(queue, graph));
}

std::string name(const expr::Graph& graph, const plan::ReducePlan& plan,
                 std::span<const Reduction> reductions) {
  Name steps(graph);
  for (const Reduction& reduction : reductions) steps.add(expr::info(reduction.reducer).name);
  return steps.text();
}

std::string description(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
                        std::span<const Reduction> reductions) {
  std::string steps = listing(queue, graph);
  for (const Reduction& reduction : reductions.first(steps.empty() ? 0 : reductions.size())) {
    append(steps, "  ", expr::info(reduction.reducer).name, "(t", reduction.value, ")\n");
  }
  return cat("reduce ", plan.results, " times ", plan.length, " elements, ", reductions.size(),
             " out\n", steps);
}

std::string name(const expr::Graph& graph, const plan::MapPlan& plan, const Binning& binning) {
  return cat("scatter ", expr::info(binning.op).name, " (", graph.type_of(binning.value), ")");
}

std::string description(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan,
                        const Binning& binning) {
  std::string steps = listing(queue, graph);
  if (!steps.empty()) {
    append(steps, "  ", expr::info(binning.op).name, "(bins[t", binning.bin, "], t", binning.value,
           ")\n");
  }
  return cat("scatter-reduce over ", plan.space.extents(), " into ", binning.bin_count, " bins\n",
             steps);
}

constexpr const char* title(const ScanPlan&) { return "scan"; }
constexpr const char* title(const SortPlan&) { return "sort"; }
constexpr const char* title(const CompactPlan&) { return "compact"; }
constexpr const char* title(const TakePlan& plan) { return plan.puts ? "scatter" : "gather"; }
constexpr const char* title(const ProductPlan&) { return "matmul"; }
constexpr const char* title(const SmallSolvePlan&) { return "small matrices"; }
constexpr const char* title(const TransformPlan&) { return "fft"; }
constexpr const char* title(const SolvePlan&) { return "decomposition"; }

std::string name(const auto& plan) { return cat(title(plan), " (", plan.type, ")"); }
std::string name(const TransformPlan& plan) { return title(plan); }
std::string name(const SolvePlan& plan) { return title(plan); }

std::string description(const Queue& queue, const auto& plan) { return cat(title(plan), "\n"); }

struct Observed {
  template <auto Engine::* kPrimitive, class... Plan>
  static void run(const Queue& queue, Plan... plan) {
    if (Transcription::active != nullptr) {
      Transcription::active->add_kernel(name(plan...), description(queue, plan...));
    }
    const runtime::Span span(Activity::kernel, queue.impl(),
                             runtime::is_profiling() ? name(plan...) : "");
    (unobserved_engine(queue).*kPrimitive)(queue, plan...);
  }
};

}  // namespace

std::string profile_name(const expr::Graph& graph, const plan::ReducePlan& plan,
                         std::span<const Reduction> reductions) {
  return name(graph, plan, reductions);
}

constinit const Engine kObservedEngine = wrapped<Observed>();

}  // namespace hetra::engine
