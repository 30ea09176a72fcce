#include "engine/profiled.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "expr/ops.hpp"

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
      if (node.has_stream() && node.action != Action::position &&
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

void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  const runtime::Span span(Activity::kernel, queue.impl(), Name(graph).text());
  plain_engine(queue).map(queue, graph, plan);
}

void reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
            std::span<const Reduction> reductions) {
  Name name(graph);
  for (const Reduction& reduction : reductions) name.add(expr::info(reduction.reducer).name);
  const runtime::Span span(Activity::kernel, queue.impl(), name.text());
  plain_engine(queue).reduce(queue, graph, plan, reductions);
}

template <auto Engine::* kStep, const char* kName, class Plan>
void named(const Queue& queue, const Plan& plan) {
  const runtime::Span span(Activity::kernel, queue.impl(), cat(kName, " (", plan.type, ")"));
  (plain_engine(queue).*kStep)(queue, plan);
}

constexpr char kScan[] = "scan";
constexpr char kSort[] = "sort";
constexpr char kCompact[] = "compact";
constexpr char kMatmul[] = "matmul";

}  // namespace

const Engine kProfiledEngine{map,
                             reduce,
                             named<&Engine::scan, kScan>,
                             named<&Engine::sort, kSort>,
                             named<&Engine::compact, kCompact>,
                             named<&Engine::matmul, kMatmul>};

}  // namespace hetra::engine
