// The reduction kernels. A second kernel merges the states of a reduction that was split; there are
// no atomics, so results repeat bit for bit.

#include <bit>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "engine/codegen/emitter.hpp"
#include "engine/codegen/parameters.hpp"
#include "engine/codegen/primitives.hpp"
#include "engine/codegen/reduce_geometry.hpp"
#include "hetra/memory.hpp"

namespace hetra::engine::codegen {
namespace {

// A work-item keeps TOTALS states. Each round merges COUNT more into each of `runs`, and every 16
// rounds those go into `totals`, which keeps a sum's rounding error that of a pairwise one.
constexpr std::string_view kSkeleton = R"(
${definitions}
#define EACH_TOTAL UNROLL for (int a = 0; a < TOTALS; ++a)
#define MERGE_PARTS() EACH_TOTAL { \
  UNROLL for (int gap = 1; gap < COUNT; gap *= 2) { \
    UNROLL for (int i = 0; i < COUNT; i += 2 * gap) parts[a][i] = MERGE(parts[a][i], parts[a][i + gap]); \
  } \
  runs[a] = MERGE(runs[a], parts[a][0]); \
}
LOCAL State posted[TOTALS][GROUP_SIZE];
const idx id = (idx)LOCAL_ID;
const idx lane = id >> lane_shift & (lanes - 1);
idx batch = (idx)GROUP_ID;
TAKE(split, batch, splits);
const idx seat = batch * group_seats + (id >> seat_shift & (group_seats - 1));
const idx begin = split * span;
const idx end = seat < seats ? begin + min(span, steps - begin) : begin;
${locate}
State totals[TOTALS];
EACH_TOTAL totals[a] = START();
for (idx next = begin + lane; next < end;) {
  State runs[TOTALS];
  EACH_TOTAL runs[a] = START();
  for (int rounds = 0; rounds < 16 && next < end; ++rounds, next += lanes * DEPTH) {
    State parts[TOTALS][COUNT];
    ${gather}
    if (whole) {
      MERGE_PARTS();
    } else {
      UNROLL for (int u = 0; u < DEPTH; ++u) {
        UNROLL for (int v = 0; v < WIDTH; ++v) if (!IS_PRESENT) PART = START();
      }
      MERGE_PARTS();
    }
  }
  EACH_TOTAL totals[a] = MERGE(totals[a], runs[a]);
}
for (idx gap = lanes >> 1; gap > 0; gap >>= 1) {
  if (lane >= gap && lane < 2 * gap) { EACH_TOTAL posted[a][id] = totals[a]; }
  BARRIER();
  if (lane < gap) { EACH_TOTAL totals[a] = MERGE(totals[a], posted[a][id + (gap << lane_shift)]); }
}
if (lane == 0 && seat < seats) {
  EACH_TOTAL if (a < results_here) {
    if (splits == 1) {
      ${finish}
    } else {
      ((GLOBAL State*)partials)[(first_result + a) * splits + split] = totals[a];
    }
  }
}
)";

// A seat is one result, and a step is a pack of its elements.
constexpr std::string_view kOneTotal = R"(
#define TOTALS 1
#define COUNT (DEPTH * WIDTH)
#define PART parts[0][u * WIDTH + v]
#define IS_PRESENT (next + u * lanes < end && v < present[u])
const int results_here = 1;
#define first_result seat
)";

// A seat is a pack of results, and a step is one element of each.
constexpr std::string_view kPackOfTotals = R"(
#define TOTALS WIDTH
#define COUNT DEPTH
#define PART parts[v][u]
#define IS_PRESENT (next + u * lanes < end)
)";

constexpr std::string_view kGatherElements = R"(
${inputs}
idx positions[DEPTH];
idx present[DEPTH];
bool whole = next + (DEPTH - 1) * lanes < end;
UNROLL for (int u = 0; u < DEPTH; ++u) {
  idx rest = min(next + u * lanes, end - 1);
  ${offsets}
  ${locate}
  ${loads}
}
UNROLL for (int u = 0; u < DEPTH; ++u) {
  UNROLL for (int v = 0; v < WIDTH; ++v) {
    ${computations}
    ${lifts}
  }
}
)";

constexpr std::string_view kGatherStates = R"(
idx present[DEPTH];
const bool whole = false;
UNROLL for (int u = 0; u < DEPTH; ++u) {
  present[u] = 1;
  parts[0][u] = ((GLOBAL State*)partials)[seat * steps + min(next + u * lanes, end - 1)];
}
)";

constexpr std::int64_t kDepth = 4;
/// The most states that a work-item holds in registers during a round.
constexpr std::int64_t kMostParts = 16;

/// The parts of the skeleton that depend on where the states come from.
struct Pieces {
  std::string definitions;
  std::string locate;
  std::string gather;
};

class Reducer {
 public:
  Reducer(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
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
        depth_(std::min(goes_deep() ? 2 * kDepth : kDepth, parts_ / variant_.width)),
        last_(plan.space.rank() - 1),
        columns_(plan.space.extents().back()),
        units_(ceil_div(columns_, variant_.width)) {}

  void run() const {
    const auto in_packs = [&](std::int64_t count) { return count / columns_ * units_; };
    const ReduceGeometry first(
        queue_.device(), {.seats = plan_.reduces_last ? plan_.results : in_packs(plan_.results),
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
                   {.seats = plan_.results,
                    .steps = first.splits,
                    .depth = kDepth,
                    .group_size = variant_.group_size,
                    .along_memory = true,
                    .may_split = false}},
                  partials.impl().data);
  }

 private:
  /// Down long columns that cannot be packed, a work-item needs more loads in flight.
  bool goes_deep() const { return variant_.width == 1 && !plan_.reduces_last && plan_.length > 32; }

  void reduce_elements(const ReduceGeometry& geometry, const std::byte* partials) const {
    const auto list = [&](Parameters& parameters) {
      list_common(parameters, geometry, partials);
      parameters.operands(graph_, plan_.space, variant_);
      parameters.index({"columns"}, columns_);
      if (last_ > plan_.outer_rank) parameters.divisor({"units"}, units_);
      for (std::size_t axis = 1; axis < last_; ++axis) {
        if (axis != plan_.outer_rank) {
          parameters.divisor({"extent", axis}, plan_.space.extents()[axis]);
        }
      }
    };
    auto key =
        variant_.key(KernelKind::reduce_elements, graph_,
                     {plan_.outer_rank, plan_.reduces_last, goes_deep(), reductions_.size()});
    for (const Reduction& reduction : reductions_) {
      key.push_back(code_of(reduction) | reduction.value << 16U);
    }
    launch(queue_, std::move(key), variant_, geometry.groups, list,
           [&](Source& source) { return write(source, element_pieces(source)); });
  }

  void reduce_states(const ReduceGeometry& geometry, const std::byte* partials) const {
    auto key = variant_.key(KernelKind::reduce_states, {});
    for (const Reduction& reduction : reductions_) key.push_back(code_of(reduction));
    launch(
        queue_, std::move(key), variant_, geometry.groups,
        [&](Parameters& parameters) { list_common(parameters, geometry, partials); },
        [&](Source& source) {
          return write(source, {cat(sizes(1, kDepth), kOneTotal), "", cat(kGatherStates)});
        });
  }

  void list_common(Parameters& parameters, const ReduceGeometry& geometry,
                   const std::byte* partials) const {
    const auto log2 = [](std::int64_t n) {
      return std::countr_zero(static_cast<std::uint64_t>(n));
    };
    const std::int64_t group_seats = variant_.group_size / geometry.lanes;
    for (std::size_t i = 0; i < reductions_.size(); ++i) {
      const auto& [value, reducer, divisor, results] = reductions_[i];
      parameters.pointer({"results", i}, expr::result_of(reducer, graph_.type_of(value)), results);
      parameters.value({"divisor", i}, real_type(graph_.type_of(value)), divisor);
    }
    parameters.pointer({"partials"}, DType::uint8, partials);
    parameters.index({"seats"}, geometry.work.seats);
    parameters.index({"steps"}, geometry.work.steps);
    parameters.index({"span"}, geometry.span);
    parameters.divisor({"splits"}, geometry.splits);
    parameters.index({"lanes"}, geometry.lanes);
    parameters.index({"group_seats"}, group_seats);
    // Whichever of lanes and seats runs along memory takes the low bits of the local id.
    parameters.index({"lane_shift"}, geometry.work.along_memory ? 0 : log2(group_seats));
    parameters.index({"seat_shift"}, geometry.work.along_memory ? log2(geometry.lanes) : 0);
  }

  static std::string sizes(std::int64_t width, std::int64_t depth) {
    return cat("#define WIDTH ", width, "\n#define DEPTH ", depth, "\n");
  }

  Pieces element_pieces(Source& source) const {
    const Emitter emit(source, graph_, variant_);
    // Each of these finds a place in one group of axes from the number in `rest`.
    const auto in_outer = [&](std::string_view name) {
      return emit.advance(name, 0, plan_.outer_rank);
    };
    const auto in_inner = [&](std::string_view name) {
      if (last_ == plan_.outer_rank) {
        return cat("const idx column = rest * WIDTH, number = column;\n");
      }
      return cat("TAKE(unit, rest, units);\n",
                 "const idx column = unit * WIDTH, number = rest * columns + column;\n",
                 emit.advance(name, plan_.outer_rank, last_));
    };

    std::string seat = cat("idx rest = min(seat, seats - 1);\n", emit.declare_offsets("base"));
    std::string step;
    if (plan_.reduces_last) {
      seat += in_outer("base");
      step = cat(in_inner("row"), "positions[u] = number;\npresent[u] = columns - column;\n",
                 variant_.width > 1 ? "whole &= present[u] >= WIDTH;\n" : "");
    } else {
      append(seat, in_inner("base"),
             "const idx first_result = number, results_here = columns - column;\n");
      step = cat("positions[u] = rest;\n", in_outer("row"));
    }
    std::string lifts;
    for (std::size_t i = 0; i < reductions_.size(); ++i) {
      const Reduction& reduction = reductions_[i];
      append(lifts, "PART.of", i, " = ",
             source.body(expr::info(reduction.reducer).lift, graph_.type_of(reduction.value)), "(t",
             reduction.value, plan_.reduces_last ? ", positions[u] + v);\n" : ", positions[u]);\n");
    }
    return {
        .definitions =
            cat(sizes(variant_.width, depth_), plan_.reduces_last ? kOneTotal : kPackOfTotals),
        .locate = seat,
        .gather = substitute(kGatherElements, {{"inputs", emit.declare_inputs()},
                                               {"offsets", emit.declare_offsets("row", "base")},
                                               {"locate", step},
                                               {"loads", emit.loads()},
                                               {"computations", emit.computations()},
                                               {"lifts", lifts}}),
    };
  }

  std::uint64_t code_of(const Reduction& reduction) const {
    return static_cast<std::uint64_t>(reduction.reducer) << 8 |
           index_of(graph_.type_of(reduction.value));
  }

  /// A state has one field for each reduction.
  std::string write(Source& source, const Pieces& pieces) const {
    std::string fields;
    std::string starts;
    std::string merges;
    std::string finishes;
    for (std::size_t i = 0; i < reductions_.size(); ++i) {
      const expr::ReducerInfo& bodies = expr::info(reductions_[i].reducer);
      const DType type = graph_.type_of(reductions_[i].value);
      append(fields, source.result_type_of(bodies.start, type), " of", i, "; ");
      append(starts, "a.of", i, " = ", source.body(bodies.start, type), "(); ");
      append(merges, "a.of", i, " = ", source.body(bodies.merge, type), "(a.of", i, ", b.of", i,
             "); ");
      append(finishes, "results", i, "[first_result + a] = ", source.body(bodies.finish, type),
             "(totals[a].of", i, ", divisor", i, ");\n");
    }
    source.define(cat("typedef struct { ", fields, "} State;\nFUNCTION State START() { State a; ",
                      starts, "return a; }\nFUNCTION State MERGE(State a, State b) { ", merges,
                      "return a; }\n"));
    return substitute(kSkeleton, {{"definitions", pieces.definitions},
                                  {"finish", finishes},
                                  {"locate", pieces.locate},
                                  {"gather", pieces.gather}});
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
  /// The packs in one row.
  const std::int64_t units_;
};

}  // namespace

void reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
            std::span<const Reduction> reductions) {
  Reducer(queue, graph, plan, reductions).run();
}

}  // namespace hetra::engine::codegen
