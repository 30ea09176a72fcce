#include "fuse/lower.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <type_traits>
#include <utility>

#include "base/immovable.hpp"
#include "expr/user_function.hpp"
#include "fuse/memo.hpp"
#include "fuse/overlap.hpp"
#include "fuse/rolling.hpp"
#include "fuse/unrolling.hpp"

namespace hetra::fuse {
namespace {

using expr::Action;
using expr::Node;
using expr::Value;
using Remedy = Obstacle::Remedy;

/// Outside a fused call, a costly term is stored rather than computed more often than this.
constexpr double kMostRepeats = 4;

/// With more, planning and launching the boxes costs more than storing a roll. A stencil that rolls
/// both ways along three axes has this many.
constexpr std::size_t kMostBoxes = 27;

/// Nothing if an obstacle has been met, which the builder then holds.
using MaybeValue = std::optional<Value>;

/// Says which element of a term each element of the kernel reads. It has a row for each axis of
/// the term: the index at the kernel's first element, and then the step along each of the kernel's
/// axes. In a kernel over `i` and `j`, `y[j, 2 * i + 1]` has the rows (0, 0, 1) and (1, 2, 0).
using IndexMap = SmallVector<std::int64_t, 24>;
/// One such row for a stream: its offset, and then its strides.
using Address = SmallVector<std::int64_t, 8>;

/// The tags of the memo's keys. A term's constants have their slots instead, and a stream or a load
/// counts down from its tag by its type.
enum Tag : std::int8_t {
  kValue = -1,
  kPosition = -2,
  kCast = -3,
  kCall = -4,
  kLoad = -32,
  kStream = -64
};
static_assert(std::is_unsigned_v<decltype(Node::slot)>, "a slot must never equal a tag");
static_assert(sizeof(Node::slot) <= sizeof(Value), "a stream's slot is cached as a Value");
static_assert(kDTypes.size() <= kLoad - kStream);

std::int64_t with_type(Tag tag, DType type) { return tag - static_cast<std::int64_t>(type); }

bool has_strides(const Term& term, const Dims& strides) {
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (term.shape[axis] > 1 && term.strides[axis] != strides[axis]) return false;
  }
  return true;
}

std::optional<std::size_t> fastest_axis(const Dims& extents, const Dims& strides) {
  std::optional<std::size_t> fastest;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (extents[axis] > 1 && (!fastest || std::abs(strides[axis]) < std::abs(strides[*fastest]))) {
      fastest = axis;
    }
  }
  return fastest;
}

/// The state of one call of `lower`.
class KernelBuilder : Immovable {
 public:
  KernelBuilder(const FusionGroup& group, const engine::Limits& limits, const Box& box)
      : group_(group),
        loops_(group.loops),
        limits_(limits),
        origin_(box.origin),
        space_(box.extents),
        pitch_(space_.rank() + 1),
        row_axis_(loops_.reduced.any() ? group.roots[0]->row_axis
                                       : fastest_axis(space_.extents(), group.roots[0]->strides)) {}

  std::optional<Obstacle> build(std::vector<Kernel>& kernels);
  /// If the obstacle is to store a roll, where cutting the box would remove it too.
  Seam seam() const { return seam_; }

 private:
  /// A root's value at one index of the unrolled axes. If the loops reduce, it is the value that
  /// goes into the root's reduction.
  struct Output {
    /// The root's number in the group.
    std::size_t root;
    /// Where that index starts in `indices_`.
    std::size_t index;
    Value value;
  };

  // Each of these returns false if it meets an obstacle.
  bool add_outputs(const Dims& index);
  bool finish_map(std::vector<Kernel>& kernels);
  bool finish_reduction(std::vector<Kernel>& kernels);

  Term* term_to_store_for(const Term& write) const;
  void read_from(const Kernel::Snapshot& snapshot);
  IndexMap index_map_of(const Sibling& sibling) const;
  /// The strides of the roots of a reducing kernel.
  Dims result_strides(const plan::ReducePlan& plan) const;

  /// An element of a pending term.
  MaybeValue value_at(Term& term, const IndexMap& map);
  MaybeValue inline_term(Term& term, const IndexMap& map);
  /// Whether nothing else can ask for the elements that its reader takes, so they need no memo.
  bool has_one_reader(const Term& term) const {
    return term.target->uses == 1 && std::ranges::count(group_.roots, &term) == 0;
  }
  [[gnu::noinline]] MaybeValue inline_roll(Term& term, const IndexMap& outer);
  /// Copies the term's graph into the kernel's. For a reduction, that gives one of its inputs.
  MaybeValue inline_graph(Term& term, const IndexMap& map) {
    return inline_nodes(term, map, term.value);
  }
  MaybeValue inline_nodes(Term& term, const IndexMap& map, Value last);
  /// For one of several outputs of a user's function, which is called once for them all.
  [[gnu::noinline]] MaybeValue inline_output(Term& term, const IndexMap& map);

  // These are kept out of the recursion above, whose frames must stay small.

  [[gnu::noinline]] MaybeValue unroll_reduction(Term& term, const IndexMap& outer);
  [[gnu::noinline]] MaybeValue fold_reduction(Term& term, const IndexMap& outer);
  /// What `reader` reads through a slot: from part of a pending term, or from memory or a counter.
  [[gnu::noinline]] MaybeValue read_slice(const Term& reader, std::size_t slot, Term& definition,
                                          const IndexMap& map);
  [[gnu::noinline]] Value read_stream(const Term& reader, const Node& node, const IndexMap& map);
  [[gnu::noinline]] Value copy_node(Term& term, const Node& node);

  MaybeValue blocked_by(const Obstacle& obstacle) {
    obstacle_ = obstacle;
    return std::nullopt;
  }
  std::optional<Obstacle> obstacle_to_inlining(Term& term, const IndexMap& map);
  bool can_fold(const Term& term, const IndexMap& map) const;
  /// Nothing while the kernel is within the engine's limits, or cannot be made smaller.
  std::optional<Obstacle> obstacle_of_size() const;

  /// Stores an output in its part of a view with this offset and these strides, and returns the
  /// stream's slot.
  std::size_t store(const Output& output, std::int64_t offset, const Dims& strides);
  std::size_t stream(Buffer* buffer, DType type, const Address& address);
  std::size_t add_stream(Kernel::Binding binding, DType type, const Address& address);

  const FusionGroup& group_;
  const LoopNest& loops_;
  const engine::Limits& limits_;
  const std::uint64_t walk_ = new_walk();

  expr::Graph graph_;
  const Dims& origin_;
  plan::Space space_;
  SmallVector<Kernel::Binding, 8> bindings_;
  SmallVector<Output, 4> outputs_;
  /// Each index of the unrolled axes, one after another. It is zero along the other axes.
  SmallVector<std::int64_t, 8> indices_;
  std::optional<Obstacle> obstacle_;
  Seam seam_;
  /// The last roll that was inlined.
  Term* roll_ = nullptr;
  /// Likewise a user's function that has a loop, and a fold. Such a function stays out of kernels
  /// that reduce, where a work-item takes many elements and the slowest would hold the rest up.
  Term* looping_ = nullptr;
  Term* fold_ = nullptr;

  /// The length of a row of an index map.
  const std::size_t pitch_;
  /// The axis along which the graph may fold.
  const std::optional<std::size_t> row_axis_;

  Memo memo_;
  /// What to take out of a kernel that is too large: the outermost reduction that was unrolled, or
  /// else the inlined term that added the most nodes.
  Term* first_unrolled_ = nullptr;
  Term* largest_ = nullptr;
  std::size_t largest_size_ = 0;
};

std::optional<Obstacle> KernelBuilder::build(std::vector<Kernel>& kernels) {
  Dims index(space_.rank(), 0);
  for (bool has_more = true; has_more;
       has_more = next_index(index, loops_.extents, loops_.unrolled)) {
    if (!add_outputs(index)) return obstacle_;
  }
  if (looping_ != nullptr && (loops_.reduced.any() || fold_ != nullptr)) {
    return Obstacle{Remedy::store_term, loops_.reduced.any() ? looping_ : fold_};
  }
  const bool reduces = loops_.reduced.any() && fold_ == nullptr;
  return (reduces ? finish_reduction(kernels) : finish_map(kernels)) ? std::nullopt : obstacle_;
}

bool KernelBuilder::add_outputs(const Dims& index) {
  IndexMap map(space_.rank() * pitch_, 0);
  for (std::size_t axis = 0; axis < space_.rank(); ++axis) {
    map[axis * pitch_] = origin_[axis] + index[axis];
    map[axis * pitch_ + axis + 1] = space_.extents()[axis] > 1 ? 1 : 0;
  }
  for (std::size_t root = 0; root < group_.roots.size(); ++root) {
    Term& term = *group_.roots[root];
    const MaybeValue value = loops_.reduced.any() ? inline_graph(term, map) : value_at(term, map);
    if (!value) return false;
    outputs_.emplace_back(root, indices_.size(), *value);
  }
  indices_.append(index);
  return true;
}

// Also for reductions whose inputs fold along the rows. Those roots then become folds too.
bool KernelBuilder::finish_map(std::vector<Kernel>& kernels) {
  if (loops_.reduced.any()) {
    // A generated kernel can store only after its last fold.
    for (Output& output : outputs_) {
      const AxisReduction& reduction = group_.roots[output.root]->reduction;
      output.value = graph_.fold(reduction.reducer, output.value, reduction.divisor);
    }
  }
  std::vector<Kernel::Staging> stagings;
  std::vector<Kernel::Snapshot> snapshots;
  Term* const last = group_.roots.back();
  const bool is_part = space_.extents() != loops_.looped_extents();
  const Reads reads{graph_, space_, bindings_, loops_.unrolled.any()};
  if (is_part && last->is_write() && clobbers_other_boxes(*last, reads, origin_)) {
    return blocked_by({Remedy::store_term, term_to_store_for(*last)}).has_value();
  }
  if (auto enough = last->is_write() && !is_part ? snapshots_for(*last, reads) : snapshots) {
    snapshots = std::move(*enough);
    for (const Kernel::Snapshot& snapshot : snapshots) read_from(snapshot);
  } else {
    plan::Space target(last->shape);
    target.add({&unbound, 0, last->type}, last->strides);
    stagings.push_back({last, dense_strides(last->shape, target.memory_order())});
  }
  std::size_t last_store = 0;
  for (const Output& output : outputs_) {
    const Term* const root = group_.roots[output.root];
    const bool is_staged = !stagings.empty() && stagings[0].term == root;
    last_store = is_staged ? store(output, 0, stagings[0].strides)
                           : store(output, root->offset, root->strides);
  }
  kernels.emplace_back(
      std::move(graph_),
      fold_ != nullptr && row_axis_ ? plan::plan_rows(space_, last_store, *row_axis_)
                                    : plan::plan_map(std::move(space_), last_store),
      std::move(bindings_), group_.roots, std::move(stagings), std::move(snapshots));
  return true;
}

// The largest part that can be computed first, so that only one array is stored.
Term* KernelBuilder::term_to_store_for(const Term& write) const {
  Term* largest = roll_;
  for (std::size_t slot = 0; slot < write.sources.size(); ++slot) {
    Term* const input = write.pending_input(slot);
    if (input != nullptr && input->depth > largest->depth) largest = input;
  }
  return largest;
}

void KernelBuilder::read_from(const Kernel::Snapshot& snapshot) {
  space_.replace(snapshot.slot, {&unbound, 0, space_.streams()[snapshot.slot].type},
                 broadcast_strides(snapshot.shape, c_strides(snapshot.shape), space_.extents()));
}

bool KernelBuilder::finish_reduction(std::vector<Kernel>& kernels) {
  SmallVector<Value, 4> sibling_values;
  for (const Sibling& sibling : group_.siblings) {
    const MaybeValue value = inline_graph(*sibling.term, index_map_of(sibling));
    if (!value || fold_ != nullptr || looping_ != nullptr) {
      return blocked_by({Remedy::drop_siblings}).has_value();
    }
    sibling_values.push_back(*value);
  }
  const auto gives_position = [](const Term* term) {
    return expr::gives_position(term->reduction.reducer);
  };
  const bool keeps_order = std::ranges::any_of(group_.roots, gives_position) ||
                           std::ranges::any_of(group_.siblings, gives_position, &Sibling::term);
  plan::ReducePlan plan = plan::plan_reduce(space_, loops_.reduced, keeps_order);
  const Dims strides = result_strides(plan);
  const std::int64_t results = plan.results;

  Kernel& kernel = kernels.emplace_back(std::move(graph_), std::move(plan), std::move(bindings_));
  const auto add_result = [&](Term* term, const Dims& its_strides) {
    kernel.results.push_back(term);
    if (!has_strides(*term, its_strides)) kernel.stagings.push_back({term, its_strides});
  };
  for (Term* const root : group_.roots) add_result(root, strides);
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const auto copy = static_cast<std::int64_t>(i / group_.roots.size());
    kernel.reductions.push_back(
        {outputs_[i].value, group_.roots[outputs_[i].root], copy * results});
  }
  for (std::size_t i = 0; i < group_.siblings.size(); ++i) {
    const auto& [term, axes] = group_.siblings[i];
    Dims its_strides;
    for (const std::int64_t axis : axes) its_strides.push_back(axis >= 0 ? strides[axis] : 1);
    add_result(term, its_strides);
    kernel.reductions.push_back({sibling_values[i], term, 0});
  }
  return true;
}

IndexMap KernelBuilder::index_map_of(const Sibling& sibling) const {
  IndexMap map(sibling.axes.size() * pitch_, 0);
  for (std::size_t axis = 0; axis < sibling.axes.size(); ++axis) {
    if (sibling.axes[axis] >= 0) map[axis * pitch_ + sibling.axes[axis] + 1] = 1;
  }
  return map;
}

// An engine writes each reduction's results without gaps, so the unrolled axes are the slowest.
Dims KernelBuilder::result_strides(const plan::ReducePlan& plan) const {
  Dims order;
  for (std::int64_t axis = 0; axis < std::ssize(loops_.extents); ++axis) {
    if (loops_.unrolled[axis] || loops_.reduced[axis]) order.push_back(axis);
  }
  for (const std::int64_t axis : plan.result_order) {
    if (!loops_.unrolled[axis]) order.push_back(axis);
  }
  return dense_strides(group_.roots[0]->shape, order);
}

MaybeValue KernelBuilder::value_at(Term& term, const IndexMap& map) {
  const std::size_t entry = memo_.entry(map, &term, kValue);
  if (memo_[entry] != Memo::kUnset) return memo_[entry];
  const MaybeValue value = inline_term(term, map);
  if (value) memo_[entry] = *value;
  return value;
}

MaybeValue KernelBuilder::inline_term(Term& term, const IndexMap& map) {
  if (std::exchange(term.last_kernel, walk_) != walk_) term.times_inlined = 0;
  const bool is_root = std::ranges::count(group_.roots, &term) != 0;
  // A root has to be computed for each output anyway, so only further copies are weighed.
  const bool is_needed_anyway =
      is_root && term.times_inlined < static_cast<double>(outputs_.size() + 1);
  if (!is_needed_anyway || term.keeps_loop || term.length > kShortAxis) {
    if (const auto obstacle = obstacle_to_inlining(term, map)) return blocked_by(*obstacle);
  }
  term.times_inlined += 1;

  const std::size_t before = graph_.nodes().size();
  const MaybeValue value = term.is_roll()              ? inline_roll(term, map)
                           : term.call != 0            ? inline_output(term, map)
                           : !term.reduces             ? inline_graph(term, map)
                           : term.length <= kShortAxis ? unroll_reduction(term, map)
                                                       : fold_reduction(term, map);
  if (!is_root && graph_.nodes().size() - before >= largest_size_) {
    largest_ = &term;
    largest_size_ = graph_.nodes().size() - before;
  }
  return value;
}

MaybeValue KernelBuilder::inline_roll(Term& term, const IndexMap& outer) {
  IndexMap map = outer;
  roll_ = &term;
  const std::optional<Seam> seam = map_to_source(term, space_.extents(), map);
  if (!seam) return inline_graph(term, map);
  // The boxes of a reduction would have to be merged.
  if (loops_.reduced.none()) seam_ = *seam;
  return blocked_by({Remedy::store_term, &term});
}

MaybeValue KernelBuilder::inline_output(Term& term, const IndexMap& map) {
  const auto nodes = term.graph.nodes();
  auto last = static_cast<Value>(nodes.size() - 1);
  while (nodes[last].action != Action::call) --last;
  IndexMap key = map;
  key.push_back(term.call);
  const std::size_t entry = memo_.entry(key, nullptr, kCall);
  if (memo_[entry] == Memo::kUnset) {
    const MaybeValue value = inline_nodes(term, map, last);
    if (!value) return value;
    memo_[entry] = *value;
  }
  // The outputs stand in a row. The term's value is one of them, or that one converted.
  const Value own = term.value > last ? nodes[term.value].inputs[0] : term.value;
  return graph_.cast(memo_[entry] - (last - own), term.type);
}

MaybeValue KernelBuilder::inline_nodes(Term& term, const IndexMap& map, Value last) {
  SmallVector<Value, 16> values;
  for (Node node : term.graph.nodes().first(last + 1)) {
    for (std::size_t i = 0; i < node.arity; ++i) node.inputs[i] = values[node.inputs[i]];
    if (!node.has_stream()) {
      values.push_back(copy_node(term, node));
    } else if (Term* const input = term.pending_input(node.slot)) {
      const MaybeValue value = !term.sources[node.slot].is_whole
                                   ? read_slice(term, node.slot, *input, map)
                               : has_one_reader(*input) ? inline_term(*input, map)
                                                        : value_at(*input, map);
      if (!value) return value;
      values.push_back(*value);
    } else {
      values.push_back(read_stream(term, node, map));
    }
  }
  if (const auto obstacle = obstacle_of_size()) return blocked_by(*obstacle);
  return values.back();
}

Value KernelBuilder::copy_node(Term& term, const Node& node) {
  if (node.action == Action::constant) {
    return memo_.get({}, &term, node.slot,
                     [&] { return graph_.constant(term.graph.constant_at(node.slot), node.type); });
  }
  if (node.action == Action::call && expr::user_function(node.slot).has_loop) looping_ = &term;
  if (node.action != Action::cast) return graph_.add(node);
  // The types are equal where an inlined bool has taken the place of a stored byte. Each user of a
  // value brings its own conversion of it, and one serves them all.
  if (graph_.type_of(node.inputs[0]) == node.type) return node.inputs[0];
  const std::array<std::int64_t, 2> key{node.inputs[0], static_cast<std::int64_t>(node.type)};
  return memo_.get(key, nullptr, kCast, [&] { return graph_.add(node); });
}

MaybeValue KernelBuilder::unroll_reduction(Term& term, const IndexMap& outer) {
  if (first_unrolled_ == nullptr && term.length > 1) first_unrolled_ = &term;
  const auto& [reducer, axes, divisor] = term.reduction;
  UnrolledReduction unrolled(graph_, reducer, divisor);
  IndexMap map = outer;
  Dims index(term.space.rank(), 0);
  for (bool has_more = true; has_more; has_more = next_index(index, term.extents(), axes)) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      if (axes[axis]) map[axis * pitch_] = index[axis];
    }
    const MaybeValue element = inline_graph(term, map);
    if (!element) return element;
    unrolled.add(*element);
  }
  return unrolled.finish();
}

MaybeValue KernelBuilder::fold_reduction(Term& term, const IndexMap& outer) {
  if (!term.row_axis || !row_axis_) return blocked_by({Remedy::store_term, &term});
  IndexMap map = outer;
  map[*term.row_axis * pitch_ + *row_axis_ + 1] = 1;
  const MaybeValue element = inline_graph(term, map);
  if (!element) return element;
  fold_ = &term;
  return graph_.fold(term.reduction.reducer, *element, term.reduction.divisor);
}

MaybeValue KernelBuilder::read_slice(const Term& reader, std::size_t slot, Term& definition,
                                     const IndexMap& map) {
  const std::optional<Slicing> slicing = Slicing::of(reader, slot, definition);
  if (!slicing) return blocked_by({Remedy::store_term, &definition});
  IndexMap inner(slicing->starts.size() * pitch_, 0);
  for (std::size_t axis = 0; axis < slicing->starts.size(); ++axis) {
    inner[axis * pitch_] = slicing->starts[axis];
  }
  for (std::size_t axis = 0; axis < slicing->steps.size(); ++axis) {
    const AxisStep step = slicing->steps[axis];
    for (std::size_t i = 0; i < pitch_ && step.count != 0; ++i) {
      inner[step.axis * pitch_ + i] += step.count * map[axis * pitch_ + i];
    }
  }
  return value_at(definition, inner);
}

Value KernelBuilder::read_stream(const Term& reader, const Node& node, const IndexMap& map) {
  const std::int64_t offset = reader.space.streams()[node.slot].offset;
  const auto strides = reader.space.strides(node.slot);
  Address address(pitch_, 0);
  address[0] = offset;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    for (std::size_t i = 0; i < pitch_; ++i) address[i] += strides[axis] * map[axis * pitch_ + i];
  }

  Buffer* const buffer = reader.sources[node.slot].buffer;
  if (buffer == nullptr) {
    return memo_.get(address, nullptr, kPosition, [&] {
      const bool is_fixed = std::all_of(address.begin() + 1, address.end(), std::logical_not());
      return is_fixed ? graph_.constant(address[0], DType::int64)
                      : graph_.position(add_stream({}, DType::int64, address));
    });
  }
  Node read = node;
  if (node.action != Action::load) {
    read.slot = stream(buffer, reader.space.streams()[node.slot].type, address);
    return graph_.add(read);
  }
  return memo_.get(address, buffer, with_type(kLoad, node.type), [&] {
    // Loads that are close together, such as those of a pixel's channels, share one stream.
    if (address[0] != offset) {
      const std::int64_t inner_size = inner_size_of(reader.extents(), strides);
      read.shift = ((address[0] - offset) % inner_size + inner_size) % inner_size;
      address[0] -= read.shift;
    }
    read.slot = stream(buffer, node.type, address);
    return graph_.add(read);
  });
}

std::optional<Obstacle> KernelBuilder::obstacle_to_inlining(Term& term, const IndexMap& map) {
  const Obstacle must_store{Remedy::store_term, &term};
  const bool folds = term.length > kShortAxis;
  if (term.keeps_loop || (folds && !can_fold(term, map))) return must_store;

  if (!folds && term.cost <= kTrivialCost) return std::nullopt;

  // How often each of its elements would be computed, on average.
  const auto size = static_cast<double>(term.size);
  const double repeats = (term.times_inlined + 1) *
                         static_cast<double>(element_count(space_.extents())) /
                         (folds ? size * static_cast<double>(term.length) : size);
  if (repeats < 1.5) return std::nullopt;

  // Unrolling the axes that it is broadcast along lets their elements share it.
  AxisSet broadcast;
  std::int64_t copies = std::ssize(group_.roots);
  bool leaves_a_loop = false;
  bool may_unroll = loops_.may_unroll;
  for (std::size_t axis = 0; axis < space_.rank(); ++axis) {
    const std::int64_t extent = loops_.extents[axis];
    bool moves = folds && axis == row_axis_;
    for (std::size_t at = axis + 1; at < map.size(); at += pitch_) moves |= map[at] != 0;
    broadcast[axis] = !moves && space_.extents()[axis] > 1;
    leaves_a_loop |= moves && extent > kShortAxis;
    may_unroll &= !broadcast[axis] || (extent <= kShortAxis && !loops_.reduced[axis]);
    if (may_unroll && (broadcast[axis] || loops_.unrolled[axis])) copies *= extent;
    may_unroll &= copies <= (loops_.reduced.any() ? limits_.reductions : limits_.stores);
  }
  if (may_unroll && broadcast.any() && leaves_a_loop) {
    return Obstacle{Remedy::unroll_axes, nullptr, broadcast};
  }

  // What is larger than every input and output is computed again rather than stored.
  const Term& root = *group_.roots[0];
  const std::int64_t largest = std::max(root.largest_input, root.size);
  const bool is_large =
      term.is_traced ? term.size > largest : term.size > 2 * largest && repeats <= kMostRepeats;
  if (!folds && (is_large || (repeats - 1) * term.cost <= limits_.storing_cost)) {
    return std::nullopt;
  }
  return must_store;
}

// The term must reduce one whole row of the kernel, and be read unchanged all along that row.
bool KernelBuilder::can_fold(const Term& term, const IndexMap& map) const {
  if (!row_axis_ || !term.row_axis || term.length != space_.extents()[*row_axis_] ||
      term.length > limits_.row_length) {
    return false;
  }
  for (std::size_t at = *row_axis_ + 1; at < map.size(); at += pitch_) {
    if (map[at] != 0) return false;
  }
  return true;
}

std::optional<Obstacle> KernelBuilder::obstacle_of_size() const {
  const std::size_t loop_count = space_.rank() - std::ranges::count(space_.extents(), 1);
  const std::size_t streams = space_.streams().size() + outputs_.size() + 1;
  const std::size_t words = streams * (loop_count + 1) + 2 * graph_.constant_count();
  const bool fits = graph_.nodes().size() <= limits_.nodes && 8 * words <= limits_.parameter_bytes;
  const bool can_shrink = largest_ != nullptr || first_unrolled_ != nullptr || !outputs_.empty();
  if (fits || !can_shrink) return std::nullopt;

  if (loops_.unrolled.any()) return Obstacle{Remedy::stop_unrolling};
  if (!outputs_.empty()) return Obstacle{Remedy::split_roots};
  if (first_unrolled_ != nullptr) return Obstacle{Remedy::keep_loop, first_unrolled_};
  return Obstacle{Remedy::store_term, largest_};
}

std::size_t KernelBuilder::store(const Output& output, std::int64_t offset, const Dims& strides) {
  Term& term = *group_.roots[output.root];
  Address address{offset};
  for (std::size_t axis = 0; axis < space_.rank(); ++axis) {
    address[0] += (origin_[axis] + indices_[output.index + axis]) * strides[axis];
    const bool moves = space_.extents()[axis] > 1 && term.shape[axis] > 1;
    address.push_back(moves ? strides[axis] : 0);
  }
  const std::size_t slot = add_stream({.result = &term}, expr::as_stored(term.type), address);
  graph_.store(graph_.cast(output.value, term.type), slot);
  return slot;
}

std::size_t KernelBuilder::stream(Buffer* buffer, DType type, const Address& address) {
  return memo_.get(address, buffer, with_type(kStream, type),
                   [&] { return add_stream({.buffer = buffer}, type, address); });
}

std::size_t KernelBuilder::add_stream(Kernel::Binding binding, DType type, const Address& address) {
  bindings_.push_back(binding);
  const bool counts = binding.buffer == nullptr && binding.result == nullptr;
  return space_.add({counts ? nullptr : &unbound, address[0], type}, std::span(address).subspan(1));
}

}  // namespace

Dims LoopNest::looped_extents() const {
  Dims looped = extents;
  for (std::size_t axis = 0; axis < looped.size(); ++axis) {
    if (unrolled[axis]) looped[axis] = 1;
  }
  return looped;
}

std::int64_t LoopNest::copies() const {
  return element_count(extents) / element_count(looped_extents());
}

std::optional<Sibling> Sibling::of(Term* term, const LoopNest& loops) {
  const Dims extents = loops.looped_extents();
  const auto next_loop = [&](std::int64_t from) {
    while (from < std::ssize(extents) && extents[from] == 1) ++from;
    return from;
  };
  Sibling sibling{term, Dims(term->space.rank(), -1)};
  std::int64_t loop = next_loop(0);
  for (std::size_t axis = 0; axis < term->space.rank(); ++axis) {
    if (term->extents()[axis] == 1) continue;
    if (loop == std::ssize(extents) || extents[loop] != term->extents()[axis] ||
        loops.reduced[loop] != (term->shape[axis] == 1)) {
      return std::nullopt;
    }
    sibling.axes[axis] = loop;
    loop = next_loop(loop + 1);
  }
  return loop == std::ssize(extents) ? std::optional(std::move(sibling)) : std::nullopt;
}

// Not inlined, since the builder is large and the scheduler recurses.
[[gnu::noinline]] std::optional<Obstacle> lower(const FusionGroup& group,
                                                const engine::Limits& limits,
                                                std::vector<Kernel>& kernels) {
  const std::size_t before = kernels.size();
  Box box{Dims(group.loops.extents.size(), 0), group.loops.looped_extents()};
  std::vector<Box> waiting;
  for (;;) {
    KernelBuilder builder(group, limits, box);
    const std::optional<Obstacle> obstacle = builder.build(kernels);
    if (!obstacle) {
      if (waiting.empty()) return std::nullopt;
      kernels.back().is_continued = true;
      box = std::move(waiting.back());
      waiting.pop_back();
      continue;
    }
    const auto [axis, at] = builder.seam();
    const bool has_room = kernels.size() - before + waiting.size() + 1 < kMostBoxes;
    if (at == 0 || (!has_room && std::ranges::count(group.roots, obstacle->term) == 0)) {
      kernels.erase(kernels.begin() + static_cast<std::ptrdiff_t>(before), kernels.end());
      return obstacle;
    }
    Box& rest = waiting.emplace_back(box);
    rest.origin[axis] += at;
    rest.extents[axis] -= at;
    box.extents[axis] = at;
  }
}

}  // namespace hetra::fuse
