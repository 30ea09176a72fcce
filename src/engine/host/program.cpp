#include "engine/host/program.hpp"

#include <algorithm>
#include <optional>

#include "base/arithmetic.hpp"
#include "engine/host/choice_loops.hpp"
#include "engine/host/direct_access.hpp"
#include "engine/host/partial_sum_loops.hpp"
#include "engine/host/scratch.hpp"

namespace hetra::engine::host {
namespace {

using expr::Action;
using expr::Node;
using expr::Value;

constexpr std::int64_t kLine = sizeof(CacheLine);
constexpr std::int64_t kLeastPitchedRowBytes = 192;
constexpr std::int64_t kLeastSummedRow = 8 * kPartialSums;
constexpr std::int64_t kMostDirectRows = 4;

std::optional<Inner> as_inner(const Node& node) {
  return node.action == Action::apply ? host::as_inner(node.op, node.type) : std::nullopt;
}

}  // namespace

std::optional<Inner> as_inner(Op op, DType type) {
  if (kind_of(type) != Kind::real) return std::nullopt;
  constexpr std::array kOps{Op::add, Op::subtract, Op::multiply, Op::divide};
  const auto* found = std::ranges::find(kOps, op);
  return found != kOps.end() ? std::optional(static_cast<Inner>(found - kOps.begin()))
                             : std::nullopt;
}

Chain chain_for(DType type, Inner inner, Outer outer) {
  return chain_loops()[type == DType::float64 ? 1 : 0][static_cast<std::size_t>(inner)]
                      [static_cast<std::size_t>(outer)];
}

Loop loop_for(const expr::Graph& graph, const Node& node) {
  const std::size_t input = index_of(graph.type_of(node.inputs[0]));
  switch (node.action) {
    case Action::apply:
      return op_loops().apply[static_cast<std::size_t>(node.op)][input];
    case Action::compose:
      return op_loops().compose[index_of(node.type)];
    case Action::cast:
      return move_loops().cast[input][index_of(node.type)];
    case Action::select:
      return move_loops().select[size_class(node.type)];
    default:
      return nullptr;
  }
}

std::int64_t widest_element(const expr::Graph& graph) {
  std::int64_t widest = 1;
  for (const Node& node : graph.nodes()) widest = std::max(widest, size_of(node.type));
  return widest;
}

std::int64_t tile_capacity(const expr::Graph& graph, std::int64_t bytes, std::int64_t columns) {
  const std::int64_t usual = bytes / widest_element(graph);
  // What is broadcast along or across a tile of one whole row is read only once.
  const bool is_near = 4 * columns >= usual && columns <= 2 * usual;
  return is_near && graph.nodes().size() > 8 ? columns : usual;
}

Program::Program(const expr::Graph& graph, const Tiling& tiling, const Options& options)
    : graph(graph),
      tiling(tiling),
      streaming(options.streaming),
      written_in_place(graph.nodes().size()) {
  const auto kept = options.kept;
  const auto nodes = graph.nodes();
  steps.resize(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    describe(nodes[i], steps[i]);
    for (std::size_t k = 0; k < nodes[i].arity; ++k) ++steps[nodes[i].inputs[k]].uses;
  }
  for (const Value value : kept) {
    ++steps[value].uses;
    steps[value].is_line = false;
  }
  drop_unused();
  choose_sums(options.summable);
  if (std::optional<Stages> stages = Stages::generate(graph, tiling, steps, kept, streaming)) {
    generated = std::move(stages->generated);
    for (const Value i : stages->order) activate(i);
  } else {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (steps[i].is_absorbed) continue;
      make_chain(i);
      join_choice(i);
      skip_conversions(i);
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) activate(static_cast<Value>(i));
  }
  place_output();
  pitch_loads(kept);
  assign_buffers();

  std::size_t left = 0;
  for (std::size_t place = 0; place < active.size(); ++place) {
    if (!continues_loop(place)) active[left++] = active[place];
  }
  active.resize(left);
  for (const Value value : options.summable) {
    if (steps[value].is_summed && !steps[value].is_generated) left_to_sum.push_back(value);
  }
  if (!generated.empty() && needs_prefetching(tiling.space())) plan_prefetches();
}

// Otherwise memory would be idle during the costly steps, which touch only buffers.
void Program::plan_prefetches() {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    if (graph.nodes()[i].action == Action::load && step.is_contiguous) {
      prefetched.push_back(static_cast<Value>(i));
    }
    tile_loops += step.is_loop() && !step.is_generated && !step.is_absorbed ? 1 : 0;
  }
}

void Program::activate(Value number) {
  const Step& step = steps[number];
  if (step.is_absorbed || step.is_fixed) return;
  active.push_back(number);
  if (step.is_generated || step.chain != nullptr || step.is_scalar()) return;
  const Action action = graph.nodes()[number].action;
  const bool ends_in_number = action == Action::fold || action == Action::search;
  const std::size_t runs = ends_in_number ? 1 : step.arity;
  for (std::size_t k = 0; k < runs; ++k) steps[step.inputs[k]].is_line = false;
}

bool Program::continues_loop(std::size_t place) const {
  const Step& step = steps[active[place]];
  if (!step.is_generated || place + 1 == active.size()) return false;
  const Step& next = steps[active[place + 1]];
  return next.is_generated && next.generated_by == step.generated_by;
}

void Program::drop_unused() {
  for (std::size_t i = steps.size(); i-- > 0;) {
    Step& step = steps[i];
    if (step.uses != 0 || has_effect(graph.nodes()[i])) continue;
    step.is_absorbed = true;
    for (std::size_t k = 0; k < step.arity; ++k) --steps[step.inputs[k]].uses;
  }
}

// This decides the order of additions, so it must not depend on whether a loop is generated.
void Program::choose_sums(std::span<const Value> summable) {
  if (tiling.box().back() < kLeastSummedRow) return;
  for (const Value value : summable) {
    Step& step = steps[value];
    step.is_summed = graph.type_of(value) == DType::float64 && step.is_loop() && step.uses == 1;
  }
}

/// Whether a call for each row costs less than gathering the tile.
bool Program::has_long_rows(std::size_t slot) const {
  const plan::Space& space = tiling.space();
  return tiling.box().size() == 2 && space.strides(slot).back() == 1 &&
         space.stride(slot, space.rank() - 2) != 0 &&
         tiling.box().back() * size_of(space.streams()[slot].type) >= kLeastPitchedRowBytes;
}

// Only the very last value may overwrite the output, which may also be an input.
void Program::place_output() {
  const Node& store = graph.nodes().back();
  if (store.action != Action::store || streaming || store.inputs[0] + 2U != steps.size()) return;
  Step& last = steps[store.inputs[0]];
  if (last.is_generated || steps.back().is_generated) return;
  const bool is_copy = graph.nodes()[store.inputs[0]].action == Action::load;
  // A transposed square is written faster to a buffer, whose rows do not share cache sets.
  const bool takes_pitch =
      is_copy ? !last.is_contiguous && tiling.box()[0] <= kMostDirectRows : last.is_loop();
  last.is_pitched =
      !last.is_uniform && !steps.back().is_contiguous && takes_pitch && has_long_rows(store.slot);
  last.by_rows = last.is_pitched;
  if (last.is_pitched || (steps.back().is_contiguous && !last.is_uniform)) {
    written_in_place = store.inputs[0];
  }
}

void Program::pitch_loads(std::span<const Value> kept) {
  if (tiling.box().size() != 2) return;
  const auto inputs_of = [&](Value i) { return std::span(steps[i].inputs).first(steps[i].arity); };
  const auto is_open = [&](Value i) {
    return graph.nodes()[i].action == Action::load && i != written_in_place;
  };
  for (const Value i : active) {
    if (!is_open(i)) continue;
    steps[i].is_pitched = !steps[i].is_contiguous && has_long_rows(graph.nodes()[i].slot) &&
                          std::ranges::count(kept, i) == 0;
  }
  for (const Value i : active) {
    for (const Value input : inputs_of(i)) {
      const bool takes_pitch = steps[i].is_generated ? steps[input].is_direct : steps[i].is_loop();
      if (is_open(input) && !takes_pitch) steps[input].is_pitched = false;
    }
  }
  for (const Value i : active) {
    for (const Value input : inputs_of(i)) steps[i].by_rows |= steps[input].is_pitched;
  }
}

void Program::describe(const Node& node, Step& step) const {
  step.loop = loop_for(graph, node);
  step.inputs = node.inputs;
  step.arity = node.arity;
  if (node.action == Action::load || node.action == Action::store) {
    step.is_contiguous = tiling.is_contiguous(node.slot);
  }
  if (node.action == Action::load && !step.is_contiguous && tiling.is_uniform(node.slot)) {
    step.is_uniform = true;
    step.is_fixed = std::ranges::all_of(tiling.space().strides(node.slot), std::logical_not());
  }
  if (node.action == Action::position) step.is_uniform = tiling.is_uniform(node.slot);
  if (step.loop != nullptr) {
    const auto all_inputs = [&](bool Step::* quality) {
      return std::all_of(node.inputs.begin(), node.inputs.begin() + node.arity,
                         [&](Value input) { return steps[input].*quality; });
    };
    step.is_uniform = all_inputs(&Step::is_uniform);
    step.is_fixed = all_inputs(&Step::is_fixed);
  }
  step.is_fixed |= node.action == Action::constant;
  step.is_uniform |= step.is_fixed || (node.action == Action::fold && tiling.has_single_rows());
  step.is_line = step.is_uniform;
}

void Program::make_chain(std::size_t number) {
  const Node& node = graph.nodes()[number];
  const std::optional<Inner> own = as_inner(node);
  Step& step = steps[number];
  if (!own || step.is_uniform) return;
  const auto absorb = [&](Step& other, Inner inner, Outer outer, Value third) {
    other.is_absorbed = true;
    step.inputs = {other.inputs[0], other.inputs[1], third};
    step.arity = outer == Outer::alone ? 2 : 3;
    step.chain = chain_for(node.type, inner, outer);
  };

  for (std::size_t side = 0; side < 2 && own != Inner::divide; ++side) {
    const Node& operand = graph.nodes()[node.inputs[side]];
    Step& other = steps[node.inputs[side]];
    const std::optional<Inner> inner = as_inner(operand);
    if (!inner || other.arity != 2 || other.is_uniform) continue;
    if (node.inputs[0] == node.inputs[1]) {
      if (own != Inner::multiply || inner != Inner::subtract || other.uses != 2) break;
      return absorb(other, Inner::squared_difference, Outer::alone, other.inputs[0]);
    }
    if (other.uses != 1) continue;
    const Outer outer = own == Inner::add        ? Outer::add
                        : own == Inner::multiply ? Outer::multiply
                        : side == 0              ? Outer::subtract
                                                 : Outer::subtract_from;
    const bool is_squared_difference = other.inputs[0] != operand.inputs[0];
    return absorb(other, is_squared_difference ? Inner::squared_difference : *inner, outer,
                  node.inputs[1 - side]);
  }
  if (steps[node.inputs[0]].is_uniform || steps[node.inputs[1]].is_uniform) {
    step.inputs[2] = node.inputs[0];
    step.chain = chain_for(node.type, *own, Outer::alone);
  }
}

bool Program::can_absorb(Value value) const {
  return steps[value].uses == 1 && !steps[value].is_uniform;
}

void Program::join_choice(std::size_t number) {
  const Node& node = graph.nodes()[number];
  const bool is_minimum = node.action == Action::apply && node.op == Op::minimum;
  if (!is_minimum && node.action != Action::select) return;
  const Node& first = graph.nodes()[node.inputs[0]];
  if (first.action != Action::apply || graph.type_of(first.inputs[0]) != node.type ||
      !can_absorb(node.inputs[0])) {
    return;
  }
  const std::size_t type = index_of(node.type);
  Loop loop = nullptr;
  if (is_minimum && first.op == Op::maximum) loop = choice_loops().clamp[type];
  if (!is_minimum && first.op == Op::isnan) loop = choice_loops().if_nan[type];
  if (!is_minimum && first.op == Op::isfinite) loop = choice_loops().if_finite[type];
  if (loop == nullptr) return;
  Step& step = steps[number];
  steps[node.inputs[0]].is_absorbed = true;
  step.loop = loop;
  step.arity = 3;
  step.inputs[0] = first.inputs[0];
  if (is_minimum) step.inputs = {first.inputs[0], first.inputs[1], node.inputs[1]};
}

void Program::skip_conversions(std::size_t number) {
  const Node& node = graph.nodes()[number];
  if (node.arity == 0 || graph.type_of(node.inputs[0]) != DType::boolean) return;
  const ChoiceLoops& loops = choice_loops();
  Loop loop = node.action == Action::select ? steps[number].loop : nullptr;
  if (node.action == Action::apply) loop = loops.on_bytes[static_cast<std::size_t>(node.op)];
  if (node.action == Action::cast) loop = loops.from_bytes[index_of(node.type)];
  const std::size_t masks = loop == nullptr ? 0 : node.action == Action::select ? 1 : node.arity;
  for (std::size_t k = 0; k < masks; ++k) {
    const Node& input = graph.nodes()[node.inputs[k]];
    if (input.action != Action::cast || size_of(graph.type_of(input.inputs[0])) != 1 ||
        !can_absorb(node.inputs[k])) {
      continue;
    }
    steps[node.inputs[k]].is_absorbed = true;
    steps[number].inputs[k] = input.inputs[0];
    steps[number].loop = loop;
  }
}

void Program::assign_buffers() {
  const auto nodes = graph.nodes();
  const auto reserve = [&](std::int64_t bytes) {
    return std::exchange(buffer_bytes, buffer_bytes + round_up(bytes, kLine));
  };
  // What is loaded or uniform may serve the next tile too, so it has its buffer to itself.
  const auto is_lasting = [&](std::size_t i) {
    return steps[i].is_uniform || nodes[i].action == Action::load;
  };
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!is_lasting(i) || steps[i].is_absorbed || steps[i].is_contiguous || steps[i].is_pitched) {
      continue;
    }
    steps[i].buffer = reserve(
        steps[i].is_line ? kLine : std::max(kLine, tiling.capacity() * size_of(nodes[i].type)));
  }

  const std::int64_t size = tiling.capacity() * widest_element(graph);
  const auto is_passing = [&](std::size_t i) {
    return !is_lasting(i) && !steps[i].is_absorbed && !steps[i].is_in_register;
  };
  SmallVector<std::int64_t, 16> free;
  // A generated loop reads and writes its buffers in any order, so it frees them at its end.
  SmallVector<std::int64_t, 16> freed;
  for (std::size_t place = 0; place < active.size(); ++place) {
    const Value i = active[place];
    Step& step = steps[i];
    if (is_passing(i) && nodes[i].action != Action::store) {
      step.buffer = free.empty() ? reserve(size) : free.back();
      if (!free.empty()) free.pop_back();
    }
    for (std::size_t k = 0; k < step.arity; ++k) {
      Step& input = steps[step.inputs[k]];
      if (--input.uses == 0 && is_passing(step.inputs[k])) freed.push_back(input.buffer);
    }
    if (continues_loop(place)) continue;
    free.append(freed);
    freed.resize(0);
  }
}

}  // namespace hetra::engine::host
