// Reductions on the host. The work is cut by its shape alone and the pieces are merged pairwise in
// a fixed order, so the result does not depend on the number of threads.

#include <optional>

#include "engine/host/evaluator.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/scratch.hpp"
#include "engine/host/tasks.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::engine::host {
namespace {

constexpr std::int64_t kReducedTileBytes = 8 << 10;
/// Memory that is reduced where it lies needs no buffer in the first-level cache.
constexpr std::int64_t kDirectRowBytes = 128 << 10;
constexpr std::int64_t kDirectStripBytes = 16 << 10;
/// How much of one long row a thread folds at a go.
constexpr std::int64_t kSegmentBytes = 256 << 10;
/// Costly elements get longer segments than that, which spares merging, while there are enough.
constexpr std::int64_t kSegmentElements = 8 << 10;
constexpr std::int64_t kLeastSegments = 32;
/// Down a column, values are merged one after another in runs of this many, and so are the runs.
constexpr std::int64_t kRun = 16;

/// Shorter rows are gathered, several to a tile.
constexpr std::int64_t kLeastDirectColumnBytes = 256;
/// Likewise for rows that are reduced along their length, and have gaps between them.
constexpr std::int64_t kLeastDirectRowBytes = 512;

/// The bools that a sum along rows would first widen, if it has any.
std::optional<expr::Value> counted_by(const Reduction& reduction, const expr::Graph& graph,
                                      const plan::ReducePlan& plan) {
  const expr::Node& node = graph.nodes()[reduction.value];
  if (reduction.reducer != expr::Reducer::sum || !plan.reduces_last || !is_integer(node.type) ||
      node.action != expr::Action::cast || graph.type_of(node.inputs[0]) != DType::boolean) {
    return std::nullopt;
  }
  // Counting takes any byte but zero as true, so bytes need not be made bools first.
  const expr::Node& truth = graph.nodes()[node.inputs[0]];
  const bool is_of_bytes =
      truth.action == expr::Action::cast && size_of(graph.type_of(truth.inputs[0])) == 1;
  return is_of_bytes ? truth.inputs[0] : node.inputs[0];
}

/// The load that has all the `values`, if it is contiguous along the last axis. Otherwise null.
const expr::Node* direct_load(const expr::Graph& graph, const plan::ReducePlan& plan,
                              std::span<const expr::Value> values) {
  if (values.empty()) return nullptr;
  const expr::Node& node = graph.nodes()[values.front()];
  const bool is_direct = node.action == expr::Action::load &&
                         std::ranges::count(values, values.front()) == std::ssize(values) &&
                         plan.space.strides(node.slot).back() == 1 &&
                         std::ranges::none_of(graph.nodes(), has_effect);
  return is_direct ? &node : nullptr;
}

/// Whether columns are reduced where they lie, many rows to a call.
bool is_direct_by_columns(const plan::ReducePlan& plan, const expr::Node* direct) {
  return direct != nullptr && !plan.reduces_last && plan.outer_rank == 1 &&
         plan.space.extents().back() * size_of(direct->type) >= kLeastDirectColumnBytes;
}

std::int64_t capacity_for(const expr::Graph& graph, const plan::ReducePlan& plan,
                          const expr::Node* direct) {
  const std::int64_t columns = plan.space.extents().back();
  if (direct == nullptr) {
    if (graph.nodes().size() > 24) return tile_capacity(graph, kTileBytes, columns);
    // A few operations need few buffers, and folding a row needs no states beside them.
    const bool is_light = graph.nodes().size() <= 10 && plan.reduces_last;
    return (is_light ? 2 : 1) * kReducedTileBytes / widest_element(graph);
  }
  const std::int64_t size = size_of(direct->type);
  if (is_direct_by_columns(plan, direct)) return std::min(columns, kDirectStripBytes / size);
  return std::clamp(columns, kReducedTileBytes / size,
                    (plan.reduces_last ? kDirectRowBytes : kDirectStripBytes) / size);
}

/// The loops of several reductions as those of one. Each has its own array of states.
class Loops {
 public:
  Loops(const expr::Graph& graph, const plan::ReducePlan& plan,
        std::span<const Reduction> reductions)
      : reductions_(reductions) {
    for (const Reduction& reduction : reductions) {
      const DType type = graph.type_of(reduction.value);
      const ReduceLoop& loop =
          reduce_loops()[static_cast<std::size_t>(reduction.reducer)][index_of(type)];
      const std::optional<expr::Value> counted = counted_by(reduction, graph, plan);
      members_.push_back({&loop, counted ? counting_fold() : loop.fold, state_size_,
                          size_of(expr::result_of(reduction.reducer, type))});
      values_.push_back(counted.value_or(reduction.value));
      const bool adds =
          reduction.reducer == expr::Reducer::sum || reduction.reducer == expr::Reducer::mean;
      if (adds && plan.reduces_last) summable_.push_back(values_.back());
      state_size_ +=
          reductions.size() > 1 ? round_up<std::int64_t>(loop.state_size, 8) : loop.state_size;
    }
  }

  std::span<const expr::Value> values() const { return values_; }
  std::span<const expr::Value> summable() const { return summable_; }
  std::int64_t state_size() const { return state_size_; }
  bool gives_positions() const {
    return std::ranges::any_of(reductions_, expr::gives_position, &Reduction::reducer);
  }

  void start(States states, std::int64_t count) const {
    for (const Member& one : members_) one.loop->start(one.within(states), count);
  }
  void merge(States states, States others, std::int64_t count) const {
    for (const Member& one : members_) {
      one.loop->merge(one.within(states), one.within(others), count);
    }
  }
  void fold(States states, const Evaluator& evaluator, std::int64_t rows, std::int64_t columns,
            std::int64_t position) const {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      members_[i].fold(members_[i].within(states), evaluator.values(values_[i]), rows,
                       evaluator.values_for(values_[i], columns), position);
    }
  }
  /// For reductions that all take the same `values`, as is `accumulate_columns`.
  void fold_row(States state, const void* values, std::int64_t count) const {
    for (const Member& one : members_) one.fold(one.within(state), values, 1, count, 0);
  }
  void accumulate(States states, const Evaluator& evaluator, std::int64_t rows,
                  std::int64_t columns, std::int64_t position) const {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      members_[i].loop->accumulate(members_[i].within(states), evaluator.values(values_[i]), rows,
                                   columns, position);
    }
  }
  void accumulate_columns(States states, const void* values, std::int64_t rows,
                          std::int64_t columns, std::int64_t row_stride,
                          std::int64_t position) const {
    for (const Member& one : members_) {
      one.loop->accumulate_columns(one.within(states), values, rows, columns, row_stride, position);
    }
  }
  void finish(std::int64_t first, States states, std::int64_t count) const {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const Member& one = members_[i];
      one.loop->finish(reductions_[i].results + first * one.result_size, one.within(states), count,
                       &reductions_[i].divisor);
    }
  }

 private:
  struct Member {
    States within(States all) const {
      return {all.data + all.capacity * state_offset, all.capacity, all.first};
    }

    const ReduceLoop* loop;
    ReduceLoop::Gather fold;
    std::int64_t state_offset;
    std::int64_t result_size;
  };

  std::span<const Reduction> reductions_;
  SmallVector<Member, 4> members_;
  SmallVector<expr::Value, 4> values_;
  SmallVector<expr::Value, 4> summable_;
  std::int64_t state_size_ = 0;
};

class Reducer {
 public:
  Reducer(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
          std::span<const Reduction> reductions)
      : queue_(queue),
        plan_(plan),
        loop_(graph, plan, reductions),
        direct_(direct_load(graph, plan, loop_.values())),
        tiling_(Tiling::runs(plan.space, capacity_for(graph, plan, direct_))),
        program_(graph, tiling_, {.kept = loop_.values(), .summable = loop_.summable()}),
        tile_cost_(tiling_.capacity() *
                   (direct_ != nullptr ? size_of(direct_->type) : widest_element(graph)) *
                   ((direct_ != nullptr ? 1 : graph.cost()) + std::ssize(reductions))) {}

  void run() {
    if (has_narrow_blocks()) {
      reduce_narrow_blocks();
    } else if (!plan_.reduces_last) {
      reduce_columns();
    } else if (has_spaced_rows()) {
      reduce_spaced_rows();
    } else if (tiling_.size() > plan_.results) {
      reduce_long_rows();
    } else {
      reduce_short_rows();
    }
  }

 private:
  /// Each tile holds whole rows.
  void reduce_short_rows() const {
    for_ranges(queue_, tiling_.size(), tile_cost_, [&](std::int64_t begin, std::int64_t end) {
      Evaluator evaluator(program_);
      const States states = scratch_states(tiling_.capacity() / plan_.length);
      for (std::int64_t number = begin; number < end; ++number) {
        evaluator.run(number);
        const std::int64_t rows = evaluator.tile().count / plan_.length;
        loop_.fold(states, evaluator, rows, plan_.length, 0);
        loop_.finish(evaluator.tile().position / plan_.length, states, rows);
      }
    });
  }

  /// Whether each result is of one run of memory, with gaps between them that are worth leaving.
  bool has_spaced_rows() const {
    return direct_ != nullptr && plan_.reduces_last && tiling_.box().size() == 2 &&
           tiling_.box()[1] == plan_.length && !tiling_.is_contiguous(direct_->slot) &&
           plan_.length * size_of(direct_->type) >= kLeastDirectRowBytes;
  }

  void reduce_spaced_rows() const {
    const std::int64_t pitch =
        plan_.space.stride(direct_->slot, plan_.space.rank() - 2) * size_of(direct_->type);
    for_ranges(queue_, tiling_.size(), tile_cost_, [&](std::int64_t begin, std::int64_t end) {
      const States states = scratch_states(tiling_.box()[0]);
      Tile tile;
      for (std::int64_t number = begin; number < end; ++number) {
        tiling_.locate(number, tile);
        for (std::int64_t row = 0; row < tile.extents[0]; ++row) {
          loop_.fold_row(states + row, address_in(tile) + row * pitch, plan_.length);
        }
        loop_.finish(tile.position / plan_.length, states, tile.extents[0]);
      }
    });
  }

  /// Whether the values are many blocks without gaps, each reduced down its few columns, as for the
  /// middle axis of an array of shape (paths, steps, 3).
  bool has_narrow_blocks() const {
    const std::int64_t columns = plan_.space.extents().back();
    return direct_ != nullptr && !plan_.reduces_last && plan_.outer_rank == 1 &&
           !is_direct_by_columns(plan_, direct_) && !loop_.gives_positions() &&
           plan_.space.stride(direct_->slot, 0) == columns &&
           plan_.results >= kLeastSegments / 2 * columns && plan_.length >= kRun &&
           plan_.length * columns * size_of(direct_->type) <= kSegmentBytes;
  }

  /// Takes several of a block's rows as one, and merges those parts at the end.
  void reduce_narrow_blocks() const {
    const std::int64_t size = size_of(direct_->type);
    const std::int64_t columns = plan_.space.extents().back();
    const std::int64_t parts =
        std::max(ceil_div(plan_.length, 4 * kRun), std::min(kRun / columns, plan_.length / 4));
    const std::int64_t width = parts * columns;
    const std::int64_t rows = plan_.length / parts;
    const Tiling firsts = Tiling::runs(plan_.space, columns);
    for_ranges(queue_, plan_.results / columns, 2 * plan_.length * columns * size,
               [&](std::int64_t begin, std::int64_t end) {
                 const States states = scratch_states(width);
                 Tile tile;
                 for (std::int64_t block = begin; block < end; ++block) {
                   firsts.locate(block, tile);
                   const std::byte* const values = address_in(tile);
                   loop_.start(states, width);
                   loop_.accumulate_columns(states, values, rows, width, width, 0);
                   loop_.accumulate_columns(states, values + rows * width * size, 1,
                                            plan_.length % parts * columns, 0, 0);
                   merge_rows(states, parts, columns);
                   loop_.finish(tile.position, states, columns);
                 }
               });
  }

  /// Of the tile's first element in the direct load.
  const std::byte* address_in(const Tile& tile) const {
    return plan_.space.streams()[direct_->slot].base +
           (tile.offsets[direct_->slot] + direct_->shift) * size_of(direct_->type);
  }

  /// Each row is several tiles.
  void reduce_long_rows() {
    const std::int64_t tiles_per_row = tiling_.size() / plan_.results;
    const std::int64_t segment_tiles =
        std::max(ceil_div(kSegmentBytes, tile_cost_),
                 std::min(tiling_.size() / kLeastSegments, kSegmentElements / tiling_.capacity()));
    by_segments(plan_.results, tiles_per_row, segment_tiles,
                [&](Evaluator& evaluator, std::int64_t row, std::int64_t begin, std::int64_t end) {
                  const States states = scratch_states(segment_tiles);
                  for (std::int64_t step = begin; step < end; ++step) {
                    evaluator.run(row * tiles_per_row + step);
                    const Tile& tile = evaluator.tile();
                    loop_.fold(states + (step - begin), evaluator, 1, tile.count,
                               tile.position - row * plan_.length);
                  }
                  merge_rows(states, end - begin, 1);
                  return Partial{states, row, 1};
                });
  }

  /// The results lie along the last axes. A tile is a strip of one row, or several whole rows.
  void reduce_columns() {
    const std::int64_t strips = std::max<std::int64_t>(tiling_.size() / plan_.length, 1);
    const std::int64_t capacity = tiling_.capacity();
    // Rows that are read where they lie are merged pairwise in fours first.
    const std::int64_t run_tiles = is_direct_by_columns(plan_, direct_) ? 4 * kRun : kRun;
    const bool has_few_tiles = tiling_.size() < kLeastSegments * kRun * kRun;
    by_segments(
        strips, tiling_.size() / strips, kRun * (has_few_tiles ? kRun / 4 : kRun),
        [&](Evaluator& evaluator, std::int64_t strip, std::int64_t begin, std::int64_t end) {
          const States total = scratch_states(2 * capacity);
          for (std::int64_t first = begin; first < end; first += run_tiles) {
            const States run = first == begin ? total : total + capacity;
            loop_.start(run, capacity);
            accumulate_run(run, evaluator, first * strips + strip, strips,
                           std::min(run_tiles, end - first));
            if (first != begin) loop_.merge(total, run, capacity);
          }
          const std::int64_t columns = std::min(evaluator.tile().count, plan_.results);
          merge_rows(total, capacity / plan_.results, columns);
          return Partial{total, evaluator.tile().position % plan_.results, columns};
        });
  }

  /// Merges `count` tiles, whose numbers are `spacing` apart, into `states`.
  void accumulate_run(States states, Evaluator& evaluator, std::int64_t first, std::int64_t spacing,
                      std::int64_t count) const {
    const Tile& tile = evaluator.tile();
    if (is_direct_by_columns(plan_, direct_)) {
      evaluator.run(first);
      return loop_.accumulate_columns(states, evaluator.values(loop_.values().front()), count,
                                      tile.count, plan_.space.stride(direct_->slot, 0),
                                      tile.position / plan_.results);
    }
    for (std::int64_t step = 0; step < count; ++step) {
      evaluator.run(first + step * spacing);
      const std::int64_t columns = std::min(tile.count, plan_.results);
      loop_.accumulate(states, evaluator, tile.count / columns, columns,
                       tile.position / plan_.results);
    }
  }

  /// The states of `count` results from `first` on, over one segment of their elements.
  struct Partial {
    States states;
    std::int64_t first;
    std::int64_t count;
  };

  /// Each of `groups` groups of results takes `steps` tiles. Runs `reduce_segment` on each stretch
  /// of `segment_steps` of them, and merges what it gives.
  template <class ReduceSegment>
  void by_segments(std::int64_t groups, std::int64_t steps, std::int64_t segment_steps,
                   const ReduceSegment& reduce_segment) const {
    const std::int64_t segments = ceil_div(steps, segment_steps);
    std::optional<Memory> memory;
    States partials{nullptr, segments * plan_.results};
    if (segments > 1) {
      memory.emplace(queue_, UsmKind::device, partials.capacity * loop_.state_size());
      partials.data = memory->impl().data;
    }
    const std::int64_t segment_cost = std::min(steps, segment_steps) * tile_cost_;
    for_ranges(queue_, groups * segments, segment_cost, [&](std::int64_t begin, std::int64_t end) {
      Evaluator evaluator(program_);
      for (std::int64_t item = begin; item < end; ++item) {
        // The groups go first, so that what they all read stays in cache.
        const std::int64_t segment = item / groups;
        const std::int64_t first_step = segment * segment_steps;
        const Partial partial = reduce_segment(evaluator, item % groups, first_step,
                                               std::min(first_step + segment_steps, steps));
        if (segments == 1) {
          loop_.finish(partial.first, partial.states, partial.count);
        } else {
          const States place = partials + (segment * plan_.results + partial.first);
          loop_.start(place, partial.count);
          loop_.merge(place, partial.states, partial.count);
        }
      }
    });
    if (segments == 1) return;
    merge_rows(partials, segments, plan_.results);
    loop_.finish(0, partials, plan_.results);
  }

  /// Merges a matrix of states pairwise into its first row.
  void merge_rows(States states, std::int64_t rows, std::int64_t columns) const {
    while (rows > 1) {
      const std::int64_t pairs = rows / 2;
      rows -= pairs;
      loop_.merge(states, states + rows * columns, pairs * columns);
    }
  }

  States scratch_states(std::int64_t count) const {
    return {scratch<Reducer>(count * loop_.state_size()), count};
  }

  const Queue& queue_;
  const plan::ReducePlan& plan_;
  const Loops loop_;
  const expr::Node* const direct_;
  const Tiling tiling_;
  const Program program_;
  const std::int64_t tile_cost_;
};

}  // namespace

void reduce(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
            std::span<const Reduction> reductions) {
  Reducer(queue, graph, plan, reductions).run();
}

}  // namespace hetra::engine::host
