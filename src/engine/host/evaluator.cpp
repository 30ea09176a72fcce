#include "engine/host/evaluator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/arithmetic.hpp"
#include "engine/host/scratch.hpp"

namespace hetra::engine::host {
namespace {

using expr::Action;
using expr::Node;

std::size_t size_class(DType type) {
  return std::countr_zero(static_cast<std::uint64_t>(size_of(type)));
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

/// Calls `visit(offset)` for each element of a box, in C order.
template <class Visit>
void for_each_offset(std::span<const std::int64_t> extents, const std::int64_t* strides,
                     std::int64_t offset, const Visit& visit) {
  if (extents.empty()) return visit(offset);
  for (std::int64_t i = 0; i < extents[0]; ++i) {
    if (extents.size() == 1) {
      visit(offset + i * strides[0]);
    } else {
      for_each_offset(extents.subspan(1), strides + 1, offset + i * strides[0], visit);
    }
  }
}

}  // namespace

std::int64_t widest_element(const expr::Graph& graph) {
  std::int64_t widest = 1;
  for (const Node& node : graph.nodes()) widest = std::max(widest, size_of(node.type));
  return widest;
}

std::int64_t relative_cost(const expr::Graph& graph) {
  std::int64_t cost = 1;
  for (const Node& node : graph.nodes()) {
    if (node.action == Action::gather || node.action == Action::scatter) cost += 4;
    if (node.action != Action::apply) continue;
    const bool needs_floats = (expr::info(node.op).types & ~expr::kInexact) == 0;
    if (node.op == Op::divide || node.op == Op::sqrt) {
      cost += 1;
    } else if (needs_floats || node.op == Op::pow || node.op == Op::floor_divide ||
               node.op == Op::remainder || node.op == Op::threefry) {
      cost += 8;
    }
  }
  return cost;
}

Evaluator::Evaluator(const expr::Graph& graph, const Tiling& tiling, bool streaming)
    : graph_(graph),
      tiling_(tiling),
      streaming_(streaming),
      written_in_place_(graph.nodes().size()) {
  const auto nodes = graph.nodes();
  const auto buffer_size = [&](const Node& node) {
    return round_up<std::int64_t>(tiling.capacity() * size_of(node.type), sizeof(CacheLine));
  };
  std::int64_t total = 0;
  for (const Node& node : nodes) total += buffer_size(node);
  std::byte* buffer = scratch<Evaluator>(total);

  steps_.resize(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    Step& step = steps_[i];
    step.loop = loop_for(graph, node);
    step.buffer = step.values = buffer;
    buffer += buffer_size(node);
    if (node.action == Action::load || node.action == Action::store) {
      step.contiguous = tiling.is_contiguous(node.slot);
    } else if (node.action == Action::constant) {
      Element value = graph.constant_at(node.slot);
      moves_.copy[size_class(node.type)]({step.buffer, 0, 1}, {&value, 0, 0}, 1, tiling.capacity());
    }
  }

  // Only the very last value may overwrite the output, which may also be an input.
  const Node& last = nodes.back();
  if (last.action == Action::store && steps_.back().contiguous && !streaming &&
      last.inputs[0] + 2U == nodes.size()) {
    written_in_place_ = last.inputs[0];
  }
}

Evaluator::~Evaluator() {
  if (streaming_) moves_.fence();
}

const void* Evaluator::run(std::int64_t tile_number) {
  tiling_.locate(tile_number, tile_);
  const auto nodes = graph_.nodes();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    Step& step = steps_[i];
    std::byte* target = i == written_in_place_ ? address(nodes.back()) : step.buffer;
    if (step.loop != nullptr) {
      step.loop(target, steps_[node.inputs[0]].values, steps_[node.inputs[1]].values,
                steps_[node.inputs[2]].values, tile_.count);
      step.values = target;
    } else if (node.action == Action::load) {
      load(node, step, target);
    } else if (node.action == Action::store) {
      store(node, step, steps_[node.inputs[0]].values);
    } else if (node.action == Action::position) {
      count_off(node, target);
      step.values = target;
    } else if (node.action == Action::gather) {
      moves_.gather[size_class(node.type)](target, steps_[node.inputs[0]].values, address(node),
                                           nullptr, tile_.count);
      step.values = target;
    } else if (node.action == Action::scatter) {
      moves_.scatter[size_class(node.type)](address(node), steps_[node.inputs[0]].values,
                                            steps_[node.inputs[1]].values, nullptr, tile_.count);
    }
  }
  return steps_.back().values;
}

std::byte* Evaluator::address(const Node& node) const {
  return tiling_.space().streams()[node.slot].base + tile_.offsets[node.slot] * size_of(node.type);
}

void Evaluator::load(const Node& node, Step& step, std::byte* target) {
  std::byte* source = address(node);
  if (step.contiguous) {
    step.values = source;
    return;
  }
  if (target == step.values && source == step.gathered_from && tile_.count == step.gathered_count &&
      tile_.extents.back() == step.gathered_columns) {
    return;
  }
  exchange(node, target, true);
  step.values = target;
  step.gathered_from = source;
  step.gathered_count = tile_.count;
  step.gathered_columns = tile_.extents.back();
}

void Evaluator::store(const Node& node, const Step& step, std::byte* values) const {
  std::byte* target = address(node);
  if (!step.contiguous) return exchange(node, values, false);
  if (values == target) return;
  const auto bytes = static_cast<std::size_t>(tile_.count * size_of(node.type));
  if (streaming_) {
    moves_.stream(target, values, bytes);
  } else {
    std::memcpy(target, values, bytes);
  }
}

void Evaluator::count_off(const Node& node, std::byte* target) const {
  auto* next = reinterpret_cast<std::int64_t*>(target);
  const std::size_t rank = tile_.extents.size();
  const auto strides = tiling_.space().strides(node.slot).last(rank);
  const std::int64_t columns = tile_.extents.back();
  const std::int64_t stride = strides.back();
  for_each_offset(std::span(tile_.extents).first(rank - 1), strides.data(),
                  tile_.offsets[node.slot], [&](std::int64_t offset) {
                    for (std::int64_t i = 0; i < columns; ++i) next[i] = offset + i * stride;
                    next += columns;
                  });
}

void Evaluator::exchange(const Node& node, std::byte* buffer, bool into_buffer) const {
  const std::size_t rank = tile_.extents.size();
  const auto strides = tiling_.space().strides(node.slot).last(rank);
  const std::int64_t size = size_of(node.type);
  const std::int64_t columns = tile_.extents.back();
  const std::int64_t rows = rank > 1 ? tile_.extents[rank - 2] : 1;
  const Copy copy = moves_.copy[size_class(node.type)];
  std::byte* memory = address(node);
  for_each_offset(std::span(tile_.extents).first(rank > 1 ? rank - 2 : 0), strides.data(), 0,
                  [&](std::int64_t offset) {
                    const Patch dense{buffer, columns, 1};
                    const Patch strided{memory + offset * size, rank > 1 ? strides[rank - 2] : 0,
                                        strides.back()};
                    copy(into_buffer ? dense : strided, into_buffer ? strided : dense, rows,
                         columns);
                    buffer += rows * columns * size;
                  });
}

}  // namespace hetra::engine::host
