// Chooses between the interpreter and a kernel of a plan's own. A map gives the same bits either
// way, so that choice may follow what has run before. A reduction's must not.

#include "engine/batch.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/hash.hpp"
#include "engine/codegen/interpreter.hpp"
#include "engine/host_engine.hpp"
#include "engine/observed.hpp"
#include "runtime/profiling/span.hpp"

namespace hetra::engine {
namespace {

using codegen::Step;

// From measurements on an H100, where a work-group takes 0.1 µs for an instruction, and a launch
// takes 4 µs.

/// With more elements for each work-item, a step takes longer than a launch would.
constexpr std::int64_t kMostRounds = 6;
/// Likewise for a map over a cluster, whose few compute units have little bandwidth.
constexpr std::int64_t kMostSpreadMapRounds = 4;
/// A reduction that one work-group does alone is slow in a kernel of its own too.
constexpr std::int64_t kMostLoneReduceRounds = 12;
/// A compute unit takes work-groups through so many instructions while the next launch is made.
constexpr std::int64_t kHiddenInstructions = 8;
/// A map that repeats is compiled once it has so much heat. A run that is so hidden loses under a
/// microsecond, and adds one. Any other adds more for each instruction of a compute unit.
constexpr std::int64_t kHot = 1 << 14;
constexpr std::int64_t kHeatPerInstruction = 32;
/// With more instructions over all its elements, a map is compiled on its first run.
constexpr std::int64_t kMostColdWork = 1 << 25;
/// So many maps compile in the time that an interpreter does.
constexpr std::int64_t kMapsPerBuild = 4;

class Heats {
 public:
  /// Notes a run of the graph, and returns its heat before that.
  std::int64_t add(const expr::Graph& graph, std::int64_t heat) {
    constexpr std::size_t kMostGraphs = 1 << 14;
    if (heats_.size() > kMostGraphs) heats_.clear();
    std::int64_t& total =
        heats_[stable_hash(graph.nodes() | std::views::transform(&expr::Node::key))];
    return std::exchange(total, total + heat);
  }

 private:
  /// By hash.
  std::unordered_map<std::uint64_t, std::int64_t> heats_;
};

/// The kernel of such a graph compiles sooner than an interpreter, and serves many statements.
bool is_one_operation(const expr::Graph& graph) {
  return std::ranges::count(graph.nodes(), expr::Action::apply, &expr::Node::action) <= 1;
}

}  // namespace

class Batch::OnDevice {
 public:
  explicit OnDevice(Device device) : machine_(device), units_(device.info().max_compute_units) {}

  void map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
    const Step step(machine_, graph, plan);
    const bool is_observed = Transcription::active != nullptr || runtime::is_profiling();
    if (is_observed || !step.is_possible() || !admit(graph)) {
      flush(queue);
      return engine_for(queue).map(queue, graph, plan);
    }
    if (step.rounds() > (step.is_spread() ? kMostSpreadMapRounds : kMostRounds)) {
      flush(queue);
      return run_large(queue, graph, plan, step);
    }
    const bool is_first = empty();
    if (!held_.has_room_for(step)) flush(queue);
    is_lone_map_ = is_first;
    if (is_lone_map_) {
      first_graph_ = graph;
      first_plan_ = plan;
    }
    held_.add(step);
  }

  void reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
              std::span<const Reduction> reductions) {
    const Step step(machine_, graph, plan, reductions);
    if (Transcription::active != nullptr || !step.is_possible() ||
        step.rounds() > (step.is_spread() ? kMostRounds : kMostLoneReduceRounds)) {
      flush(queue);
      return engine_for(queue).reduce(queue, graph, plan, reductions);
    }
    if (runtime::is_profiling()) {
      flush(queue);
      const runtime::Span span(Activity::kernel, queue.impl(),
                               profile_name(graph, plan, reductions));
      return interpreter_.run(queue, alone(step, 1));
    }
    if (!held_.has_room_for(step)) flush(queue);
    is_lone_map_ = false;
    held_.add(step);
  }

  void flush(const Queue& queue) {
    if (empty()) return;
    if (is_lone_map_ && (is_hot(first_graph_, 0) || !is_worth_building(first_graph_, held_))) {
      unobserved_engine(queue).map(queue, first_graph_, first_plan_);
    } else {
      interpreter_.run(queue, held_);
    }
    held_.clear();
  }

  bool empty() const { return held_.size() == 0; }

 private:
  /// A map for many work-groups is interpreted until it has shown that compiling it will pay.
  void run_large(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan,
                 const Step& step) {
    const std::int64_t clusters = step.rounds();
    const std::int64_t instructions = clusters * machine_.cluster_size * step.cost();
    if (instructions * machine_.group_size > kMostColdWork ||
        is_hot(graph, instructions / units_) || !is_worth_building(graph, alone(step, clusters))) {
      return unobserved_engine(queue).map(queue, graph, plan);
    }
    interpreter_.run(queue, single_, clusters);
  }

  /// Counts a run of a map that has a launch to itself, and says whether to compile it.
  bool is_hot(const expr::Graph& graph, std::int64_t instructions_per_unit) {
    const std::int64_t heat = instructions_per_unit <= kHiddenInstructions
                                  ? 1
                                  : kHeatPerInstruction * instructions_per_unit;
    return heats_.add(graph, is_one_operation(graph) ? kHot : heat) >= kHot;
  }

  /// For a list that is just this graph.
  bool is_worth_building(const expr::Graph& graph, const codegen::Bytecode& list) const {
    return !is_one_operation(graph) || interpreter_.is_ready_for(list);
  }

  /// Whether the graph's operations are worth their place in the interpreter. One beyond plain
  /// arithmetic earns it in a map that is hot, or by several uses in new maps.
  bool admit(const expr::Graph& graph) {
    SmallVector<codegen::Opcode, 8> missing;
    for (const expr::Node& node : graph.nodes()) {
      if (node.action != expr::Action::apply) continue;
      const codegen::Opcode code = codegen::opcode::of(node.op, graph.type_of(node.inputs[0]));
      if (!admitted_.has(code)) missing.push_back(code);
    }
    if (missing.empty()) return true;
    const std::int64_t heat = heats_.add(graph, 1);
    bool is_earned = heat >= kHot;
    for (const codegen::Opcode code : missing) {
      is_earned |= heat == 0 && ++refusals_[code] > kMapsPerBuild;
    }
    if (!is_earned) return false;
    for (const codegen::Opcode code : missing) admitted_.add(code);
    return true;
  }

  const codegen::Bytecode& alone(const Step& step, std::int64_t clusters) {
    single_.clear();
    single_.add(step, clusters);
    return single_;
  }

  const codegen::Machine machine_;
  const std::int64_t units_;
  codegen::Interpreter interpreter_{machine_};
  codegen::Bytecode held_{machine_};
  /// For a step that is launched at once.
  codegen::Bytecode single_{machine_};
  Heats heats_;
  codegen::InstructionSet admitted_ = codegen::InstructionSet::arithmetic();
  std::unordered_map<codegen::Opcode, std::int64_t> refusals_;
  /// Whether the run so far is one map. That is then also kept as it came.
  bool is_lone_map_ = false;
  expr::Graph first_graph_;
  plan::MapPlan first_plan_{plan::Space(Dims{1}), false};
};

Batch::Batch() = default;
Batch::~Batch() = default;

Batch::OnDevice* Batch::on_device(const Queue& queue) {
  if (on_device_ == nullptr && !uses_host_engine(queue.device())) {
    on_device_ = std::make_unique<OnDevice>(queue.device());
  }
  return on_device_.get();
}

void Batch::map(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan) {
  if (OnDevice* batch = on_device(queue)) return batch->map(queue, graph, plan);
  engine_for(queue).map(queue, graph, plan);
}

void Batch::reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
                   std::span<const Reduction> reductions) {
  if (OnDevice* batch = on_device(queue)) return batch->reduce(queue, graph, plan, reductions);
  engine_for(queue).reduce(queue, graph, plan, reductions);
}

void Batch::flush(const Queue& queue) {
  if (on_device_ != nullptr) on_device_->flush(queue);
}

bool Batch::empty() const { return on_device_ == nullptr || on_device_->empty(); }

}  // namespace hetra::engine
