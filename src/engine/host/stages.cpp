#include "engine/host/stages.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "base/shape.hpp"
#include "engine/host/direct_access.hpp"
#include "engine/host/jit/compiler.hpp"

namespace hetra::engine::host {
namespace {

using expr::Action;
using expr::Node;
using expr::Value;

/// For fewer, looking for the loops takes about as long as they save.
constexpr std::int64_t kLeastElements = 512;

/// What a node is to the generated loops.
struct Role {
  /// One of them computes it.
  bool is_member = false;
  /// Each of them that needs it loads it, or counts it, for itself.
  bool is_source = false;
  /// A later stage needs its values in a buffer.
  bool is_passed_on = false;
  /// How many stages follow its own. That is odd for a generated one.
  int depth = 0;
  /// The least depth of its users.
  int last_use = std::numeric_limits<int>::max();
  /// Its place in the description of the stage at `described_in`.
  int described_in = -1;
  Value local = 0;
};

class Staging {
 public:
  Staging(const expr::Graph& graph, const Tiling& tiling, std::span<Step> steps)
      : graph_(graph),
        nodes_(graph.nodes()),
        tiling_(tiling),
        steps_(steps),
        roles_(steps.size()) {}

  /// Returns whether there is anything to generate.
  bool choose_members(bool has_kept, bool streaming) {
    std::int64_t stores = 0;
    // Tile steps can stream any store that is one run.
    const bool streams_by_tiles = streaming && steps_.back().is_contiguous &&
                                  !can_stream_stores(graph_, tiling_.space(), tiling_.capacity());
    bool takes_stores = !has_kept && !streams_by_tiles;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      if (steps_[i].is_absorbed) continue;
      const bool is_read = node.action == Action::load || node.action == Action::position;
      roles_[i].is_source = node.action == Action::constant || (is_read && is_direct(node));
      roles_[i].is_member = steps_[i].is_loop() && compiler_.can_compute(graph_, node);
      if (node.action == Action::scatter) takes_stores = false;
      if (node.action == Action::store) {
        takes_stores &= is_direct(node);
        ++stores;
      }
    }
    if (std::ranges::none_of(roles_, &Role::is_member)) return false;
    // A tile loop can write a single output itself. An output may be an input, so it is either all
    // stores or none: the last stage must not read what the one before has written.
    takes_stores &= stores != 1 || roles_[nodes_.back().inputs[0]].is_member;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].action == Action::store) roles_[i].is_member = takes_stores;
    }
    return true;
  }

  /// Returns the greatest depth.
  int assign_depths(std::span<const Value> kept) {
    for (const Value value : kept) roles_[value].last_use = 0;
    int deepest = 0;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      Role& role = roles_[i];
      if (steps_[i].is_absorbed) continue;
      role.depth += role.depth % 2 != (role.is_member ? 1 : 0) ? 1 : 0;
      role.is_passed_on = role.last_use <= role.depth - (role.is_member ? 1 : 0);
      deepest = std::max(deepest, role.depth);
      for (std::size_t k = 0; k < nodes_[i].arity; ++k) {
        Role& input = roles_[nodes_[i].inputs[k]];
        if (input.is_source && role.is_member) continue;
        input.depth = std::max(input.depth, role.depth);
        input.last_use = std::min(input.last_use, role.depth);
      }
    }
    return deepest;
  }

  /// Its loop is null if the compiler does not have it.
  GeneratedStep generate(int depth, bool streaming) {
    step_ = {};
    described_ = {};
    bool writes_buffer = false;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!roles_[i].is_member || roles_[i].depth != depth) continue;
      Node node = nodes_[i];
      for (std::size_t k = 0; k < node.arity; ++k) node.inputs[k] = input(node.inputs[k], depth);
      if (node.action == Action::store) node.slot = add_operand(i);
      const Value value = describe(i, node, depth);
      if (!roles_[i].is_passed_on) continue;
      described_.push_back({.action = Action::store,
                            .type = node.type,
                            .arity = 1,
                            .inputs = {value},
                            .slot = add_operand(i)});
      writes_buffer = true;
      step_.is_flat &= !steps_[i].is_summed || tiling_.box().size() == 1;
    }
    SmallVector<jit::Access, 16> accesses;
    for (const Value operand : step_.operands) {
      accesses.emplace_back(stride_of(operand), prefetches_ && is_in_stream(operand),
                            steps_[operand].is_summed);
    }
    const std::int64_t columns = step_.is_flat ? tiling_.capacity() : tiling_.box().back();
    streaming = streaming && !writes_buffer && can_stream_stores(graph_, tiling_.space(), columns);
    step_.loop =
        compiler_.find({described_, accesses, streaming}, element_count(tiling_.space().extents()));
    return std::move(step_);
  }

  void commit(int deepest, Stages& stages) const {
    std::uint16_t loops = 0;
    for (int depth = deepest; depth >= 0; --depth) {
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Role& role = roles_[i];
        if (role.depth != depth) continue;
        stages.order.push_back(static_cast<Value>(i));
        Step& step = steps_[i];
        step.is_generated = role.is_member;
        step.generated_by = loops;
        step.is_direct = is_in_stream(i);
        step.is_in_register = role.is_member && !role.is_passed_on;
        step.is_absorbed |= role.is_source && !role.is_passed_on;
      }
      loops += depth % 2;
    }
  }

 private:
  bool is_flat(const Node& node) const {
    return tiling_.is_contiguous(node.slot) ||
           (node.action != Action::store && tiling_.is_uniform(node.slot));
  }

  bool is_direct(const Node& node) const {
    return is_flat(node) || (walks_rows_ && suits_row_walk(tiling_.space(), node));
  }

  bool is_in_stream(std::size_t i) const {
    return nodes_[i].has_stream() && (roles_[i].is_source || roles_[i].is_member);
  }

  jit::StrideClass stride_of(Value operand) const {
    if (!is_in_stream(operand)) return steps_[operand].is_uniform ? 0 : 1;
    const std::size_t slot = nodes_[operand].slot;
    if (step_.is_flat) return tiling_.is_contiguous(slot) ? 1 : 0;
    return jit::classify(tiling_.space().strides(slot).back());
  }

  Value describe(std::size_t i, const Node& node, int depth) {
    roles_[i].described_in = depth;
    roles_[i].local = static_cast<Value>(described_.size());
    described_.push_back(node);
    return roles_[i].local;
  }

  /// The place in the description of a member's input.
  Value input(Value value, int depth) {
    if (roles_[value].described_in == depth) return roles_[value].local;
    Node node = nodes_[value];
    if (!roles_[value].is_source) node = {.action = Action::load, .type = node.type};
    if (node.action != Action::constant) node.slot = add_operand(value);
    return describe(value, node, depth);
  }

  std::uint16_t add_operand(std::size_t i) {
    auto& operands = step_.operands;
    if (is_in_stream(i)) {
      step_.is_flat &= is_flat(nodes_[i]);
      // Loads that differ in their shifts alone share an operand.
      const auto* const found = std::ranges::find_if(operands, [&](Value other) {
        return nodes_[other].slot == nodes_[i].slot && nodes_[other].action == nodes_[i].action &&
               is_in_stream(other);
      });
      if (found != operands.end()) return static_cast<std::uint16_t>(found - operands.begin());
    }
    operands.push_back(static_cast<Value>(i));
    return static_cast<std::uint16_t>(operands.size() - 1);
  }

  jit::Compiler& compiler_ = *jit::compiler();
  const expr::Graph& graph_;
  const std::span<const Node> nodes_;
  const Tiling& tiling_;
  const std::span<Step> steps_;
  /// Whether a loop may go row by row through a stream that is not one run in each tile.
  const bool walks_rows_ = tiling_.box().size() == 1 || prefers_rows(graph_, tiling_.space());
  const bool prefetches_ = needs_prefetching(tiling_.space());
  SmallVector<Role, 32> roles_;
  /// The stage that is being described.
  GeneratedStep step_;
  SmallVector<Node, 32> described_;
};

}  // namespace

std::optional<Stages> Stages::generate(const expr::Graph& graph, const Tiling& tiling,
                                       std::span<Step> steps, std::span<const Value> kept,
                                       bool streaming) {
  if (!jit::compiler()->is_worth_asking(tiling.size() * tiling.capacity(), kLeastElements)) {
    return std::nullopt;
  }
  Staging staging(graph, tiling, steps);
  if (!staging.choose_members(!kept.empty(), streaming)) return std::nullopt;
  const int deepest = staging.assign_depths(kept);
  Stages stages;
  // All are asked for, so that all have been paid for at about the same time.
  for (int depth = deepest - 1 + deepest % 2; depth > 0; depth -= 2) {
    stages.generated.push_back(staging.generate(depth, streaming));
  }
  if (std::ranges::any_of(stages.generated, std::logical_not(), &GeneratedStep::loop)) {
    return std::nullopt;
  }
  staging.commit(deepest, stages);
  return stages;
}

}  // namespace hetra::engine::host
