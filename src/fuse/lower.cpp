#include "fuse/lower.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>

#include "base/immovable.hpp"
#include "engine/engine.hpp"
#include "fuse/unrolling.hpp"

namespace hetra::fuse {
namespace {

using expr::Action;
using expr::Node;
using expr::Value;
using Remedy = Obstacle::Remedy;

/// A term that costs no more than this is computed wherever it is used, however often.
constexpr double kTrivialCost = 3;

using ValueOrObstacle = std::variant<Value, Obstacle>;

/// Says which element of a term each element of the kernel reads. It has a row for each axis of
/// the term: the index at the kernel's first element, and then the step along each of the kernel's
/// axes. In a kernel over `i` and `j`, `y[j, 2 * i + 1]` has the rows (0, 0, 1) and (1, 2, 0).
using IndexMap = SmallVector<std::int64_t, 24>;
/// One such row for a stream: its offset, and then its strides.
using Address = SmallVector<std::int64_t, 8>;

/// Names something that a kernel needs only once, such as a term's value under one index map.
using Key = SmallVector<std::int64_t, 14>;

/// The last word of a key. A term's constants have their slots there instead.
enum Tag : std::int8_t { kValue = -1, kLoad = -2, kStream = -3, kPosition = -4, kCast = -5 };
static_assert(std::is_unsigned_v<decltype(Node::slot)>, "a slot must never equal a tag");
static_assert(sizeof(Node::slot) <= sizeof(Value), "a stream's slot is cached as a Value");

struct KeyHash {
  std::size_t operator()(const Key& key) const {
    std::uint64_t hash = 0;
    for (const std::int64_t word : key) hash = std::rotl(hash, 7) * 0x9E3779B97F4A7C15 + word;
    return hash;
  }
};

/// Differs from buffer to buffer, and is null only for a stream that counts.
const void* identity_of(Buffer buffer) {
  return buffer.term != nullptr ? static_cast<const void*>(buffer.term) : buffer.block;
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
  KernelBuilder(const FusionGroup& group, const ScheduledTerms& scheduled)
      : group_(group),
        loops_(group.loops),
        scheduled_(scheduled),
        limits_(engine::limits_of(group.roots[0]->queue)),
        space_(loops_.looped_extents()),
        pitch_(space_.rank() + 1),
        row_axis_(loops_.reduced.any() ? group.roots[0]->row_axis
                                       : fastest_axis(space_.extents(), group.roots[0]->strides)) {
    cache_.reserve(128);
  }

  std::variant<Kernel, Obstacle> build() &&;

 private:
  /// A root's value at one index of the unrolled axes. If the loops reduce, it is the value that
  /// goes into the root's reduction.
  struct Output {
    /// The root's number in the group.
    std::size_t root;
    /// Zero along the axes that are not unrolled.
    Dims index;
    Value value;
  };

  std::optional<Obstacle> add_outputs(const Dims& index);
  Kernel finish_map();
  std::variant<Kernel, Obstacle> finish_reduction();
  IndexMap index_map_of(const Sibling& sibling) const;
  /// The strides of the roots of a reducing kernel.
  Dims result_strides(const plan::ReducePlan& plan) const;

  /// An element of the term's array: loaded if the term is in memory by then, and else inlined.
  ValueOrObstacle value_at(Term& term, const IndexMap& map);
  ValueOrObstacle inline_term(Term& term, const IndexMap& map);
  /// Copies the term's graph into the kernel's. For a reduction, that gives one of its inputs.
  ValueOrObstacle inline_graph(Term& term, const IndexMap& map);
  ValueOrObstacle unroll_reduction(Term& term, IndexMap map);
  ValueOrObstacle fold_reduction(Term& term, IndexMap map);
  ValueOrObstacle read_source(const Source& source, const Node& node, const IndexMap& map);

  std::optional<Obstacle> obstacle_to_inlining(Term& term, const IndexMap& map);
  bool can_fold(const Term& term, const IndexMap& map) const;
  /// Nothing while the kernel is within the engine's limits, or cannot be made smaller.
  std::optional<Obstacle> obstacle_of_size() const;

  Address address_at(std::int64_t offset, const Dims& strides, const IndexMap& map) const;
  Value load_term(const Term& term, Buffer buffer, const Layout& layout, const IndexMap& map);
  /// Loads that are less than `inner_size` apart, such as a pixel's channels, share one stream.
  /// `view_offset` is where the view that is read starts.
  Value load(Buffer buffer, DType type, Address address, std::int64_t view_offset,
             std::int64_t inner_size);
  /// Stores an output in its part of the result, and returns the stream's slot.
  std::size_t store(const Kernel::Result& result, const Dims& index, Value value);
  std::size_t stream(Buffer buffer, DType type, const Address& address);

  /// The cache's entry for the key made of `words`, `owner` and `tag`, and whether it is new.
  std::pair<Value&, bool> find_or_add(std::span<const std::int64_t> words, const void* owner,
                                      std::int64_t tag) {
    Key key(words);
    key.append(std::array{std::bit_cast<std::int64_t>(owner), tag});
    const auto [entry, is_new] = cache_.try_emplace(std::move(key));
    return {entry->second, is_new};
  }
  /// The value of that entry, which `make` gives the first time.
  template <class Make>
  Value cached(std::span<const std::int64_t> words, const void* owner, std::int64_t tag,
               const Make& make) {
    const auto [value, is_new] = find_or_add(words, owner, tag);
    if (is_new) value = make();
    return value;
  }

  const FusionGroup& group_;
  const LoopNest& loops_;
  const ScheduledTerms& scheduled_;
  const engine::Limits limits_;

  expr::Graph graph_;
  plan::Space space_;
  SmallVector<Buffer, 8> buffers_;
  std::vector<Output> outputs_;

  /// The length of a row of an index map.
  const std::size_t pitch_;
  /// The axis along which the graph may fold, and the same once it does.
  const std::optional<std::size_t> row_axis_;
  std::optional<std::size_t> folded_axis_;

  /// A fused call lowers its kernels afresh, so the maps' many small entries share an arena.
  std::array<std::byte, 8 << 10> first_chunk_;
  std::pmr::monotonic_buffer_resource arena_{first_chunk_.data(), first_chunk_.size()};
  std::pmr::unordered_map<Key, Value, KeyHash> cache_{&arena_};
  std::pmr::unordered_map<const Term*, double> times_inlined_{&arena_};
  /// What to take out of a kernel that is too large: the outermost reduction that was unrolled, or
  /// else the inlined term that added the most nodes.
  Term* first_unrolled_ = nullptr;
  Term* largest_ = nullptr;
  std::size_t largest_size_ = 0;
};

std::variant<Kernel, Obstacle> KernelBuilder::build() && {
  Dims index(space_.rank(), 0);
  for (bool has_more = true; has_more;
       has_more = next_index(index, loops_.extents, loops_.unrolled)) {
    if (const auto obstacle = add_outputs(index)) return *obstacle;
  }
  if (loops_.reduced.any() && !folded_axis_) return finish_reduction();
  return finish_map();
}

std::optional<Obstacle> KernelBuilder::add_outputs(const Dims& index) {
  IndexMap map(space_.rank() * pitch_, 0);
  for (std::size_t axis = 0; axis < space_.rank(); ++axis) {
    map[axis * pitch_] = index[axis];
    map[axis * pitch_ + axis + 1] = space_.extents()[axis] > 1 ? 1 : 0;
  }
  for (std::size_t root = 0; root < group_.roots.size(); ++root) {
    Term& term = *group_.roots[root];
    const ValueOrObstacle value =
        loops_.reduced.any() ? inline_graph(term, map) : value_at(term, map);
    if (const auto* obstacle = std::get_if<Obstacle>(&value)) return *obstacle;
    outputs_.push_back({root, index, std::get<Value>(value)});
  }
  return std::nullopt;
}

// Also for reductions whose inputs fold along the rows. Those roots then become folds too.
Kernel KernelBuilder::finish_map() {
  const Array* target = group_.target;
  std::vector<Kernel::Result> results;
  results.reserve(group_.roots.size());
  for (const TermPointer& root : group_.roots) {
    results.push_back(
        {root, target != nullptr ? target->layout() : Layout{root->shape, root->strides}, target});
  }
  if (loops_.reduced.any()) {
    // A generated kernel can store only after its last fold.
    for (Output& output : outputs_) {
      const AxisReduction& reduction = group_.roots[output.root]->reduction;
      output.value = graph_.fold(reduction.reducer, output.value, reduction.divisor);
    }
  }
  std::size_t last_store = 0;
  for (const Output& output : outputs_) {
    last_store = store(results[output.root], output.index, output.value);
  }
  return {std::move(graph_),
          folded_axis_ ? plan::plan_rows(space_, last_store, *folded_axis_)
                       : plan::plan_map(std::move(space_), last_store),
          std::move(buffers_),
          std::move(results),
          {}};
}

std::variant<Kernel, Obstacle> KernelBuilder::finish_reduction() {
  SmallVector<Value, 4> sibling_values;
  for (const Sibling& sibling : group_.siblings) {
    const ValueOrObstacle value = inline_graph(*sibling.term, index_map_of(sibling));
    if (std::holds_alternative<Obstacle>(value) || folded_axis_) {
      return Obstacle{Remedy::drop_siblings};
    }
    sibling_values.push_back(std::get<Value>(value));
  }
  const auto gives_position = [](const TermPointer& term) {
    return expr::gives_position(term->reduction.reducer);
  };
  const bool keeps_order = std::ranges::any_of(group_.roots, gives_position) ||
                           std::ranges::any_of(group_.siblings, gives_position, &Sibling::term);
  plan::ReducePlan plan = plan::plan_reduce(space_, loops_.reduced, keeps_order);
  const Dims strides = result_strides(plan);

  std::vector<Kernel::Result> results;
  SmallVector<Kernel::Reduction, 4> reductions;
  results.reserve(group_.roots.size() + group_.siblings.size());
  for (const TermPointer& root : group_.roots) results.push_back({root, {root->shape, strides}});
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const auto copy = static_cast<std::int64_t>(i / group_.roots.size());
    reductions.push_back({outputs_[i].value, outputs_[i].root, copy * plan.results});
  }
  for (std::size_t i = 0; i < group_.siblings.size(); ++i) {
    const auto& [term, axes] = group_.siblings[i];
    Layout layout{term->shape, {}};
    for (const std::int64_t axis : axes) layout.strides.push_back(axis >= 0 ? strides[axis] : 1);
    reductions.push_back({sibling_values[i], results.size(), 0});
    results.push_back({term, std::move(layout)});
  }
  return Kernel{std::move(graph_), std::move(plan), std::move(buffers_), std::move(results),
                std::move(reductions)};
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

ValueOrObstacle KernelBuilder::value_at(Term& term, const IndexMap& map) {
  if (term.stored) {
    return load_term(term, {.block = &term.stored->memory().impl()}, term.stored->layout(), map);
  }
  if (const auto entry = scheduled_.find(&term); entry != scheduled_.end()) {
    return load_term(term, {.term = &term}, entry->second, map);
  }
  const auto [known, is_new] = find_or_add(map, &term, kValue);
  if (!is_new) return known;
  const ValueOrObstacle inlined = inline_term(term, map);
  if (const auto* value = std::get_if<Value>(&inlined)) known = *value;
  return inlined;
}

ValueOrObstacle KernelBuilder::inline_term(Term& term, const IndexMap& map) {
  const bool is_root = std::ranges::count(group_.roots, &term, &TermPointer::get) != 0;
  double& times = times_inlined_[&term];
  // A root has to be computed for each output anyway, so only further copies are weighed.
  const bool is_needed_anyway = is_root && times < static_cast<double>(outputs_.size() + 1);
  if (!is_needed_anyway || term.keeps_loop || term.length > kShortAxis) {
    if (const auto obstacle = obstacle_to_inlining(term, map)) return *obstacle;
  }
  times += 1;

  const std::size_t before = graph_.nodes().size();
  const ValueOrObstacle value = !term.reduces               ? inline_graph(term, map)
                                : term.length <= kShortAxis ? unroll_reduction(term, map)
                                                            : fold_reduction(term, map);
  if (!is_root && graph_.nodes().size() - before >= largest_size_) {
    largest_ = &term;
    largest_size_ = graph_.nodes().size() - before;
  }
  return value;
}

ValueOrObstacle KernelBuilder::inline_graph(Term& term, const IndexMap& map) {
  SmallVector<Value, 16> values;
  for (Node node : term.graph.nodes().first(term.value + 1)) {
    for (std::size_t i = 0; i < node.arity; ++i) node.inputs[i] = values[node.inputs[i]];
    Value value = node.inputs[0];
    if (node.action == Action::constant) {
      value = cached({}, &term, node.slot,
                     [&] { return graph_.constant(term.graph.constant_at(node.slot), node.type); });
    } else if (node.action == Action::load || node.action == Action::position ||
               node.action == Action::gather) {
      const ValueOrObstacle read = read_source(term.sources[node.slot], node, map);
      if (std::holds_alternative<Obstacle>(read)) return read;
      value = std::get<Value>(read);
    } else if (node.action != Action::cast) {
      value = graph_.add(node);
    } else if (graph_.type_of(value) != node.type) {
      // The types are equal where an inlined bool has taken the place of a stored byte. Each user
      // of a value brings its own conversion of it, and one serves them all.
      value = cached(Key{value, static_cast<std::int64_t>(node.type)}, nullptr, kCast,
                     [&] { return graph_.add(node); });
    }
    values.push_back(value);
  }
  if (const auto obstacle = obstacle_of_size()) return *obstacle;
  return values.back();
}

ValueOrObstacle KernelBuilder::unroll_reduction(Term& term, IndexMap map) {
  if (first_unrolled_ == nullptr && term.length > 1) first_unrolled_ = &term;
  const auto& [reducer, axes, divisor] = term.reduction;
  UnrolledReduction unrolled(graph_, reducer, divisor);
  Dims index(term.extents.size(), 0);
  for (bool has_more = true; has_more; has_more = next_index(index, term.extents, axes)) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      if (axes[axis]) map[axis * pitch_] = index[axis];
    }
    const ValueOrObstacle element = inline_graph(term, map);
    if (std::holds_alternative<Obstacle>(element)) return element;
    unrolled.add(std::get<Value>(element));
  }
  return unrolled.finish();
}

ValueOrObstacle KernelBuilder::fold_reduction(Term& term, IndexMap map) {
  if (!term.row_axis || !row_axis_) return Obstacle{Remedy::store_term, &term};
  map[*term.row_axis * pitch_ + *row_axis_ + 1] = 1;
  const ValueOrObstacle element = inline_graph(term, map);
  if (std::holds_alternative<Obstacle>(element)) return element;
  folded_axis_ = row_axis_;
  return graph_.fold(term.reduction.reducer, std::get<Value>(element), term.reduction.divisor);
}

ValueOrObstacle KernelBuilder::read_source(const Source& source, const Node& node,
                                           const IndexMap& map) {
  if (source.term != nullptr) {
    IndexMap inner(source.starts.size() * pitch_, 0);
    for (std::size_t axis = 0; axis < source.starts.size(); ++axis) {
      inner[axis * pitch_] = source.starts[axis];
    }
    for (std::size_t axis = 0; axis < source.steps.size(); ++axis) {
      const AxisStep step = source.steps[axis];
      for (std::size_t i = 0; i < pitch_ && step.count != 0; ++i) {
        inner[step.axis * pitch_ + i] += step.count * map[axis * pitch_ + i];
      }
    }
    return value_at(*source.term, inner);
  }

  const Address address = address_at(source.offset, source.strides, map);
  if (!source.memory) {
    return cached(address, nullptr, kPosition, [&] {
      const bool is_fixed = std::all_of(address.begin() + 1, address.end(), std::logical_not());
      return is_fixed ? graph_.constant(address[0], DType::int64)
                      : graph_.position(stream({}, DType::int64, address));
    });
  }
  const Buffer buffer{.block = &source.memory->impl()};
  if (node.action == Action::load) {
    return load(buffer, node.type, address, source.offset, source.inner_size);
  }
  Node gather = node;
  gather.slot = stream(buffer, node.type, address);
  return graph_.add(gather);
}

std::optional<Obstacle> KernelBuilder::obstacle_to_inlining(Term& term, const IndexMap& map) {
  const Obstacle must_store{Remedy::store_term, &term};
  const bool folds = term.length > kShortAxis;
  if (term.keeps_loop || (folds && !can_fold(term, map))) return must_store;

  // How often each of its elements would be computed, on average.
  const auto size = static_cast<double>(element_count(term.shape));
  const double repeats = (times_inlined_[&term] + 1) *
                         static_cast<double>(element_count(space_.extents())) /
                         (folds ? size * static_cast<double>(term.length) : size);
  if (repeats < 1.5 || term.cost <= kTrivialCost) return std::nullopt;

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
  const bool is_large =
      element_count(term.shape) > std::max(root.largest_input, element_count(root.shape));
  if (!folds && (is_large || (repeats - 1) * term.cost <= kStoringCost)) return std::nullopt;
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

Address KernelBuilder::address_at(std::int64_t offset, const Dims& strides,
                                  const IndexMap& map) const {
  Address address(pitch_, 0);
  address[0] = offset;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    for (std::size_t i = 0; i < pitch_; ++i) address[i] += strides[axis] * map[axis * pitch_ + i];
  }
  return address;
}

Value KernelBuilder::load_term(const Term& term, Buffer buffer, const Layout& layout,
                               const IndexMap& map) {
  return load(buffer, expr::as_stored(term.type), address_at(layout.offset, layout.strides, map),
              layout.offset, inner_size_of(layout));
}

Value KernelBuilder::load(Buffer buffer, DType type, Address address, std::int64_t view_offset,
                          std::int64_t inner_size) {
  Key key(address);
  key.push_back(static_cast<std::int64_t>(type));
  return cached(key, identity_of(buffer), kLoad, [&] {
    const std::int64_t shift = ((address[0] - view_offset) % inner_size + inner_size) % inner_size;
    address[0] -= shift;
    return graph_.add({.action = Action::load,
                       .type = type,
                       .slot = static_cast<std::uint16_t>(stream(buffer, type, address)),
                       .shift = static_cast<std::uint16_t>(shift)});
  });
}

std::size_t KernelBuilder::store(const Kernel::Result& result, const Dims& index, Value value) {
  const auto& [term, layout, target] = result;
  Address address{layout.offset};
  for (std::size_t axis = 0; axis < space_.rank(); ++axis) {
    address[0] += index[axis] * layout.strides[axis];
    const bool moves = space_.extents()[axis] > 1 && layout.shape[axis] > 1;
    address.push_back(moves ? layout.strides[axis] : 0);
  }
  const std::size_t slot = stream({.term = term.get()}, expr::as_stored(term->type), address);
  graph_.store(graph_.cast(value, term->type), slot);
  return slot;
}

std::size_t KernelBuilder::stream(Buffer buffer, DType type, const Address& address) {
  Key key(address);
  key.push_back(static_cast<std::int64_t>(type));
  return cached(key, identity_of(buffer), kStream, [&] {
    buffers_.push_back(buffer);
    // The planner only asks whether a stream has memory, so any address but null will do for now.
    static constinit std::byte unbound{};
    return space_.add({identity_of(buffer) != nullptr ? &unbound : nullptr, address[0], type},
                      std::span(address).subspan(1));
  });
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

std::optional<Sibling> Sibling::of(const TermPointer& term, const LoopNest& loops) {
  const Dims extents = loops.looped_extents();
  const auto next_loop = [&](std::int64_t from) {
    while (from < std::ssize(extents) && extents[from] == 1) ++from;
    return from;
  };
  Sibling sibling{term, Dims(term->extents.size(), -1)};
  std::int64_t loop = next_loop(0);
  for (std::size_t axis = 0; axis < term->extents.size(); ++axis) {
    if (term->extents[axis] == 1) continue;
    if (loop == std::ssize(extents) || extents[loop] != term->extents[axis] ||
        loops.reduced[loop] != (term->shape[axis] == 1)) {
      return std::nullopt;
    }
    sibling.axes[axis] = loop;
    loop = next_loop(loop + 1);
  }
  return loop == std::ssize(extents) ? std::optional(std::move(sibling)) : std::nullopt;
}

// Not inlined, since the builder is large and the scheduler recurses.
[[gnu::noinline]] std::variant<Kernel, Obstacle> lower(const FusionGroup& group,
                                                       const ScheduledTerms& scheduled) {
  return KernelBuilder(group, scheduled).build();
}

}  // namespace hetra::fuse
