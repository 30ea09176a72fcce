#include "fuse/lowering.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "fuse/unrolling.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::fuse {
namespace {

using expr::Action;
using expr::Node;
using expr::Value;
using Remedy = Obstacle::Remedy;

/// A term that costs no more than this is computed wherever it is used, however often.
constexpr double kTrivialCost = 3;

enum Tag : std::int8_t { kValue = -1, kLoad = -2, kStream = -3, kPosition = -4, kCast = -5 };

Dims looped_extents(const Frame& frame) {
  Dims extents = frame.extents;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (frame.unrolled[axis]) extents[axis] = 1;
  }
  return extents;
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

}  // namespace

std::optional<Guest> Guest::of(const TermPointer& term, const Frame& frame) {
  const Dims loops = looped_extents(frame);
  const auto next_loop = [&](std::int64_t from) {
    while (from < std::ssize(loops) && loops[from] == 1) ++from;
    return from;
  };
  Guest guest{term, Dims(term->extents.size(), -1)};
  std::int64_t loop = next_loop(0);
  for (std::size_t axis = 0; axis < term->extents.size(); ++axis) {
    if (term->extents[axis] == 1) continue;
    if (loop == std::ssize(loops) || loops[loop] != term->extents[axis] ||
        frame.reduced[loop] != (term->shape[axis] == 1)) {
      return std::nullopt;
    }
    guest.axes[axis] = loop;
    loop = next_loop(loop + 1);
  }
  return loop == std::ssize(loops) ? std::optional(std::move(guest)) : std::nullopt;
}

std::size_t Lowering::Hash::operator()(const Place& place) const {
  std::uint64_t hash = 0;
  for (const std::int64_t word : place) hash = std::rotl(hash, 7) * 0x9E3779B97F4A7C15 + word;
  return hash;
}

Lowering::Lowering(std::span<const TermPointer> roots, const Frame& frame)
    : space(looped_extents(frame)),
      roots_(roots),
      frame_(frame),
      limits_(engine::limits_of(roots[0]->queue)),
      pitch_(space.rank() + 1),
      row_axis_(frame.reduced.any() ? roots[0]->row_axis
                                    : fastest_axis(space.extents(), roots[0]->strides)) {
  known_.reserve(128);
  for_each_index(frame.extents, frame.unrolled, [&](const Dims& at) { lower_roots(at); });
}

void Lowering::lower_roots(const Dims& at) {
  Place place(space.rank() * pitch_, 0);
  for (std::size_t axis = 0; axis < space.rank(); ++axis) {
    place[axis * pitch_] = at[axis];
    place[axis * pitch_ + axis + 1] = space.extents()[axis] > 1 ? 1 : 0;
  }
  for (const TermPointer& root : roots_) {
    if (obstacle) return;
    outputs.push_back(
        {root.get(), at, frame_.reduced.any() ? element_at(*root, place) : value_at(*root, place)});
  }
}

Value Lowering::lower(const Guest& guest) {
  Place place(guest.axes.size() * pitch_, 0);
  for (std::size_t axis = 0; axis < guest.axes.size(); ++axis) {
    if (guest.axes[axis] >= 0) place[axis * pitch_ + guest.axes[axis] + 1] = 1;
  }
  return element_at(*guest.term, place);
}

template <class Make>
Value Lowering::once(Place key, const void* owner, std::int64_t tag, const Make& make) {
  key.append(std::array{std::bit_cast<std::int64_t>(owner), tag});
  const auto [entry, is_new] = known_.try_emplace(std::move(key));
  Value& value = entry->second;
  if (is_new) value = make();
  return value;
}

Value Lowering::value_at(Term& term, const Place& place) {
  if (term.stored) {
    const Layout& layout = term.stored->layout();
    return load(term.stored->memory(), expr::as_stored(term.type),
                address(layout.offset, layout.strides, place), layout.offset, small_block(layout));
  }
  return once(place, &term, kValue, [&]() -> Value {
    const bool is_root = std::ranges::count(roots_, &term, &TermPointer::get) != 0;
    if (!is_root || visits_[&term] >= static_cast<double>(outputs.size() + 1) || term.keeps_loop ||
        term.length > kShortAxis) {
      obstacle = judge(term, place);
    }
    if (obstacle) return 0;
    visits_[&term] += 1;

    const std::size_t before = graph.nodes().size();
    Value value = 0;
    if (!term.reduces) {
      value = element_at(term, place);
    } else if (term.length <= kShortAxis) {
      value = unroll(term, place);
    } else if (term.row_axis && row_axis_) {
      Place along_row = place;
      along_row[*term.row_axis * pitch_ + *row_axis_ + 1] = 1;
      value = element_at(term, along_row);
      if (!obstacle) value = graph.fold(term.folding.reducer, value, term.folding.divisor);
      folded_axis = row_axis_;
    }
    if (!obstacle && !is_root && graph.nodes().size() - before >= largest_size_) {
      largest_ = &term;
      largest_size_ = graph.nodes().size() - before;
    }
    return value;
  });
}

bool Lowering::can_fold(const Term& term, const Place& place) const {
  if (!row_axis_ || !term.row_axis || term.length != space.extents()[*row_axis_] ||
      term.length > limits_.row_length) {
    return false;
  }
  for (std::size_t at = *row_axis_ + 1; at < place.size(); at += pitch_) {
    if (place[at] != 0) return false;
  }
  return true;
}

std::optional<Obstacle> Lowering::judge(Term& term, const Place& place) {
  const auto storing = [&] { return Obstacle{Remedy::store, term.shared_from_this()}; };
  const bool folds = term.length > kShortAxis;
  if (term.keeps_loop || (folds && !can_fold(term, place))) return storing();

  const auto size = static_cast<double>(element_count(term.shape));
  const double repeats = (visits_[&term] + 1) *
                         static_cast<double>(element_count(space.extents())) /
                         (folds ? size * static_cast<double>(term.length) : size);
  if (repeats < 1.5 || term.cost <= kTrivialCost) return std::nullopt;

  // Unrolling the axes that it is broadcast along lets their elements share it.
  AxisSet idle;
  std::int64_t copies = std::ssize(roots_);
  bool leaves_a_loop = false;
  bool can_unroll = frame_.may_unroll;
  for (std::size_t axis = 0; axis < space.rank(); ++axis) {
    const std::int64_t extent = frame_.extents[axis];
    bool moves = folds && axis == row_axis_;
    for (std::size_t at = axis + 1; at < place.size(); at += pitch_) moves |= place[at] != 0;
    idle[axis] = !moves && space.extents()[axis] > 1;
    leaves_a_loop |= moves && extent > kShortAxis;
    can_unroll &= !idle[axis] || (extent <= kShortAxis && !frame_.reduced[axis]);
    if (can_unroll && (idle[axis] || frame_.unrolled[axis])) copies *= extent;
    can_unroll &= copies <= (frame_.reduced.any() ? limits_.reductions : limits_.stores);
  }
  if (can_unroll && idle.any() && leaves_a_loop) return Obstacle{Remedy::unroll, nullptr, idle};

  // What is larger than every input and output is computed again rather than stored.
  const Term& root = *roots_[0];
  const bool is_large =
      element_count(term.shape) > std::max(root.largest_input, element_count(root.shape));
  if (!folds && (is_large || (repeats - 1) * term.cost <= kStoringCost)) return std::nullopt;
  return storing();
}

Value Lowering::unroll(Term& term, Place place) {
  if (unrolled_ == nullptr && term.length > 1) unrolled_ = &term;
  const AxisReduction& folding = term.folding;
  Unrolled reduction(graph, folding.reducer, folding.divisor);
  for_each_index(term.extents, folding.axes, [&](const Dims& at) {
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      if (folding.axes[axis]) place[axis * pitch_] = at[axis];
    }
    const Value element = obstacle ? 0 : element_at(term, place);
    if (!obstacle) reduction.add(element);
  });
  return obstacle ? 0 : reduction.finish();
}

Value Lowering::element_at(Term& term, const Place& place) {
  const auto nodes = term.graph.nodes().first(term.value + 1);
  SmallVector<Value, 16> values;
  for (Node node : nodes) {
    for (std::size_t i = 0; i < node.arity; ++i) node.inputs[i] = values[node.inputs[i]];
    Value value = node.inputs[0];
    if (node.action == Action::constant) {
      value = once({}, &term, node.slot,
                   [&] { return graph.constant(term.graph.constant_at(node.slot), node.type); });
    } else if (node.action == Action::load || node.action == Action::position ||
               node.action == Action::gather) {
      value = source_at(term.sources[node.slot], node, place);
    } else if (node.action != Action::cast) {
      value = graph.add(node);
    } else if (graph.type_of(value) != node.type) {
      // The types are equal where an inlined bool has taken the place of a stored byte. Each user
      // of a value brings its own conversion of it, and one serves them all.
      value = once({value, static_cast<std::int64_t>(node.type)}, nullptr, kCast,
                   [&] { return graph.add(node); });
    }
    if (obstacle) return 0;
    values.push_back(value);
  }

  const std::size_t loops = space.rank() - std::ranges::count(space.extents(), 1);
  const std::size_t streams = space.streams().size() + outputs.size() + 1;
  const std::size_t words = streams * (loops + 1) + 2 * graph.constant_count();
  if ((graph.nodes().size() > limits_.nodes || 8 * words > limits_.parameter_bytes) &&
      (largest_ != nullptr || unrolled_ != nullptr || !outputs.empty())) {
    obstacle = shrink();
  }
  return values.back();
}

Obstacle Lowering::shrink() const {
  if (frame_.unrolled.any()) return {Remedy::roll};
  if (!outputs.empty()) return {Remedy::split};
  if (unrolled_ != nullptr) return {Remedy::keep_loop, unrolled_->shared_from_this()};
  return {Remedy::store, largest_->shared_from_this()};
}

Value Lowering::source_at(const Source& source, const Node& node, const Place& place) {
  if (source.term != nullptr) {
    Place inner(source.starts.size() * pitch_, 0);
    for (std::size_t axis = 0; axis < source.starts.size(); ++axis) {
      inner[axis * pitch_] = source.starts[axis];
    }
    for (std::size_t axis = 0; axis < source.steps.size(); ++axis) {
      const Stride step = source.steps[axis];
      for (std::size_t i = 0; i < pitch_ && step.count != 0; ++i) {
        inner[step.axis * pitch_ + i] += step.count * place[axis * pitch_ + i];
      }
    }
    return value_at(*source.term, inner);
  }

  const Place at = address(source.offset, source.strides, place);
  if (!source.memory) {
    return once(at, nullptr, kPosition, [&] {
      const bool is_fixed = std::all_of(at.begin() + 1, at.end(), std::logical_not());
      return is_fixed ? graph.constant(at[0], DType::int64)
                      : graph.position(stream(nullptr, DType::int64, at));
    });
  }
  if (node.action == Action::load) {
    return load(*source.memory, node.type, at, source.offset, source.block);
  }
  Node gather = node;
  gather.slot = stream(&source.memory->impl(), node.type, at);
  return graph.add(gather);
}

Lowering::Place Lowering::address(std::int64_t offset, const Dims& strides,
                                  const Place& place) const {
  Place result(pitch_, 0);
  result[0] = offset;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    for (std::size_t i = 0; i < pitch_; ++i) result[i] += strides[axis] * place[axis * pitch_ + i];
  }
  return result;
}

Value Lowering::load(const Memory& memory, DType type, Place address, std::int64_t first,
                     std::int64_t block) {
  runtime::Block* const owner = &memory.impl();
  Place key = address;
  key.push_back(static_cast<std::int64_t>(type));
  return once(key, owner, kLoad, [&] {
    const std::int64_t shift = ((address[0] - first) % block + block) % block;
    address[0] -= shift;
    return graph.add({.action = Action::load,
                      .type = type,
                      .slot = static_cast<std::uint16_t>(stream(owner, type, address)),
                      .shift = static_cast<std::uint16_t>(shift)});
  });
}

std::size_t Lowering::stream(runtime::Block* block, DType type, const Place& address) {
  Place key = address;
  key.push_back(static_cast<std::int64_t>(type));
  return once(key, block, kStream, [&] {
    if (block != nullptr) blocks.push_back(block);
    return space.add({block != nullptr ? block->data : nullptr, address[0], type},
                     std::span(address).subspan(1));
  });
}

std::size_t Lowering::store(const Array& target, const Dims& at, Value value) {
  Place address{target.layout().offset};
  for (std::size_t axis = 0; axis < space.rank(); ++axis) {
    address[0] += at[axis] * target.strides()[axis];
    const bool moves = space.extents()[axis] > 1 && target.shape()[axis] > 1;
    address.push_back(moves ? target.strides()[axis] : 0);
  }
  const std::size_t slot =
      stream(&target.memory().impl(), expr::as_stored(target.dtype()), address);
  graph.store(graph.cast(value, target.dtype()), slot);
  return slot;
}

}  // namespace hetra::fuse
