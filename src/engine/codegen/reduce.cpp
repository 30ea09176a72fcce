// Launches kernels/reduce.cl, and a second time to merge the states of a reduction that was split.

#include <bit>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/codegen/reduce_geometry.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

constexpr std::int64_t kDepth = 4;
/// The most states that a work-item holds in registers during a round.
constexpr std::int64_t kMostParts = 16;

/// The one or two launches that carry out a plan.
class ReduceLaunches {
 public:
  ReduceLaunches(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
                 std::span<const Reduction> reductions)
      : queue_(queue),
        graph_(graph),
        plan_(plan),
        reductions_(reductions),
        parts_(graph.nodes().size() > kLongGraph
                   ? 1
                   : kMostParts / static_cast<std::int64_t>(std::bit_ceil(reductions.size()))),
        variant_(queue.device(), graph, plan.space, lead_of(plan.space),
                 plan.reduces_last ? parts_ : ceil_div(parts_, kDepth)),
        depth_(std::min(needs_more_loads() ? 2 * kDepth : kDepth, parts_ / variant_.width)),
        last_(plan.space.rank() - 1),
        columns_(plan.space.extents().back()),
        packs_per_row_(ceil_div(columns_, variant_.width)) {}

  void run() const {
    const auto in_packs = [&](std::int64_t count) { return count / columns_ * packs_per_row_; };
    const ReduceGeometry first(
        queue_.device(), {.outputs = plan_.reduces_last ? plan_.results : in_packs(plan_.results),
                          .steps = plan_.reduces_last ? in_packs(plan_.length) : plan_.length,
                          .depth = depth_,
                          .group_size = variant_.group_size,
                          .along_memory = plan_.reduces_last,
                          .may_split = true});
    if (first.splits == 1) return reduce_elements(first, reductions_[0].results);

    // The queue is in order, so this can go back to the pool as soon as both are launched.
    const Memory partials(queue_, UsmKind::device,
                          plan_.results * first.splits * reductions_.size() * expr::kMaxStateSize);
    reduce_elements(first, partials.impl().data);
    reduce_states({queue_.device(),
                   {.outputs = plan_.results,
                    .steps = first.splits,
                    .depth = kDepth,
                    .group_size = variant_.group_size,
                    .along_memory = true,
                    .may_split = false}},
                  partials.impl().data);
  }

 private:
  /// Down long columns that cannot be packed, a work-item needs more loads in flight.
  bool needs_more_loads() const {
    return variant_.width == 1 && !plan_.reduces_last && plan_.length > 32;
  }

  /// Whether the inner group of axes has more than the last one.
  bool has_inner_rows() const { return last_ > plan_.outer_rank; }

  void reduce_elements(const ReduceGeometry& geometry, const std::byte* partials) const {
    const auto list = [&](Parameters& parameters) {
      list_common(parameters, geometry, partials);
      parameters.operands(graph_, plan_.space, variant_);
      parameters.index({"columns"}, columns_);
      if (has_inner_rows()) parameters.divisor({"packs_per_row"}, packs_per_row_);
      parameters.extents(plan_.space, 0, plan_.outer_rank);
      parameters.extents(plan_.space, plan_.outer_rank, last_);
    };
    auto key = variant_.key(
        KernelKind::reduce_elements, graph_,
        {plan_.outer_rank, plan_.reduces_last, needs_more_loads(), reductions_.size()});
    for (const Reduction& reduction : reductions_) {
      key.push_back(std::uint64_t{reduction.value} << 16 | code_of(reduction));
    }
    launch(queue_, "reduce.cl", std::move(key), variant_, geometry.groups, list,
           [&](Source& source) { return element_holes(source); });
  }

  void reduce_states(const ReduceGeometry& geometry, const std::byte* partials) const {
    auto key = variant_.key(KernelKind::reduce_states, {});
    for (const Reduction& reduction : reductions_) key.push_back(code_of(reduction));
    launch(
        queue_, "reduce.cl", std::move(key), variant_, geometry.groups,
        [&](Parameters& parameters) { list_common(parameters, geometry, partials); },
        [&](Source& source) { return state_holes(source); });
  }

  void list_common(Parameters& parameters, const ReduceGeometry& geometry,
                   const std::byte* partials) const {
    const auto log2 = [](std::int64_t n) {
      return std::countr_zero(static_cast<std::uint64_t>(n));
    };
    const std::int64_t outputs_per_group = variant_.group_size / geometry.lanes;
    for (std::size_t i = 0; i < reductions_.size(); ++i) {
      const auto& [value, reducer, divisor, results] = reductions_[i];
      parameters.pointer({"results", i}, results);
      parameters.value({"divisor", i}, real_type(graph_.type_of(value)), divisor);
    }
    parameters.pointer({"partials"}, partials);
    parameters.index({"outputs"}, geometry.work.outputs);
    parameters.index({"steps"}, geometry.work.steps);
    parameters.index({"span"}, geometry.span);
    parameters.divisor({"splits"}, geometry.splits);
    parameters.index({"lanes"}, geometry.lanes);
    parameters.index({"outputs_per_group"}, outputs_per_group);
    // Whichever of lanes and outputs runs along memory takes the low bits of the local id.
    parameters.index({"lane_shift"}, geometry.work.along_memory ? 0 : log2(outputs_per_group));
    parameters.index({"output_shift"}, geometry.work.along_memory ? log2(geometry.lanes) : 0);
  }

  Holes element_holes(Source& source) const {
    const Emitter emit(source, graph_, variant_);
    return {{"of_states", false},
            {"reduces_last", plan_.reduces_last},
            {"has_inner_rows", has_inner_rows()},
            {"is_packed", variant_.width > 1},
            {"width", variant_.width},
            {"depth", depth_},
            {"zero_offsets", emit.zero_offsets()},
            {"copy_offsets", emit.copy_offsets()},
            {"advance_outer", emit.advance(0, plan_.outer_rank)},
            {"advance_inner", emit.advance(plan_.outer_rank, last_)},
            {"declare_inputs", emit.declare_inputs()},
            {"load", emit.load()},
            {"compute", emit.compute()},
            {"reductions", reduction_holes(source, true)}};
  }

  Holes state_holes(Source& source) const {
    return {{"of_states", true},
            {"reduces_last", true},
            {"width", 1},
            {"depth", kDepth},
            {"reductions", reduction_holes(source, false)}};
  }

  std::vector<Holes> reduction_holes(Source& source, bool of_elements) const {
    std::vector<Holes> items;
    for (std::size_t i = 0; i < reductions_.size(); ++i) {
      const Reduction& reduction = reductions_[i];
      const expr::ReducerInfo& bodies = expr::info(reduction.reducer);
      const DType type = graph_.type_of(reduction.value);
      items.push_back({{"number", i},
                       {"field", cat("of", i)},
                       {"result_type", source.type(expr::result_of(reduction.reducer, type))},
                       {"real_type", source.type(real_type(type))},
                       {"state", source.result_type_of(bodies.start, type)},
                       {"start", source.body(bodies.start, type)},
                       {"merge", source.body(bodies.merge, type)},
                       {"finish", source.body(bodies.finish, type)}});
      if (!of_elements) continue;
      items.back().emplace_back("lift", source.body(bodies.lift, type));
      items.back().emplace_back("input", Emitter::value_name(reduction.value));
    }
    return items;
  }

  /// The reducer and its type, in 16 bits.
  std::uint64_t code_of(const Reduction& reduction) const {
    static_assert(expr::kReducers.size() <= 1U << 8 && kDTypes.size() <= 1U << 8);
    return static_cast<std::uint64_t>(reduction.reducer) << 8 |
           index_of(graph_.type_of(reduction.value));
  }

  const Queue& queue_;
  const expr::Graph& graph_;
  const plan::ReducePlan& plan_;
  const std::span<const Reduction> reductions_;
  /// The states that a work-item holds during a round.
  const std::int64_t parts_;
  const Variant variant_;
  const std::int64_t depth_;
  const std::size_t last_;
  const std::int64_t columns_;
  const std::int64_t packs_per_row_;
};

}  // namespace

void reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
            std::span<const Reduction> reductions) {
  ReduceLaunches(queue, graph, plan, reductions).run();
}

}  // namespace hetra::engine::codegen
