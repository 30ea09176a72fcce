#include "fuse/execute.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "expr/ops.hpp"
#include "expr/user_function.hpp"

namespace hetra::fuse {
namespace {

/// Such as "add of shape (3, 4) and type float64".
std::string describe(const Term& term) {
  std::string_view name = "assignment";
  for (const expr::Node& node : term.graph.nodes()) {
    if (node.action == expr::Action::apply) name = expr::info(node.op).name;
    if (node.action == expr::Action::call) name = expr::user_function(node.slot).name;
  }
  if (term.reduces) name = expr::info(term.reduction.reducer).name;
  return cat(name, " of shape ", term.extents(), " and type ", term.type);
}

[[noreturn]] void fail_in(std::string_view work, const Error& error) {
  fail(error.code(), "the pending ", work,
       " could not be issued, and stays pending: ", error.what());
}

}  // namespace

void Executor::launch(const Queue& queue, Kernel& kernel) {
  if (is_flushed()) temporaries_.clear();
  try {
    run(queue, kernel);
  } catch (const Error& error) {
    fail_in(describe(*kernel.results.back()), error);
  }
}

void Executor::flush(const Queue& queue) {
  try {
    batch_.flush(queue);
  } catch (const Error& error) {
    fail_in("run of small operations", error);
  }
  temporaries_.clear();
}

void Executor::run(const Queue& queue, Kernel& kernel) {
  SmallVector<std::byte*, 2> staged;
  for (const Kernel::Staging& staging : kernel.stagings) {
    staged.push_back(temporary(queue, staging.term->size, staging.term->type));
  }
  SmallVector<runtime::Block*, 16> blocks;
  const auto address_of = [&](const Buffer& buffer) {
    blocks.push_back(&buffer.block().allocated());
    return blocks.back()->data;
  };
  const auto place_of = [&](const Term* term) {
    std::byte* const target = address_of(*term->target);
    const auto staging = std::ranges::find(kernel.stagings, term, &Kernel::Staging::term);
    return staging != kernel.stagings.end() ? staged[staging - kernel.stagings.begin()] : target;
  };

  plan::Space& space =
      std::visit([](auto& plan) -> plan::Space& { return plan.space; }, kernel.plan);
  for (std::size_t slot = 0; slot < kernel.bindings.size(); ++slot) {
    const auto [buffer, result] = kernel.bindings[slot];
    if (buffer != nullptr) space.rebase(slot, address_of(*buffer));
    if (result != nullptr) space.rebase(slot, place_of(result));
  }
  SmallVector<engine::Reduction, 4> reductions;
  for (const auto& [value, term, offset] : kernel.reductions) {
    reductions.push_back({value, term->reduction.reducer, term->reduction.divisor,
                          place_of(term) + offset * size_of(term->type)});
  }

  for (runtime::Block* const block : blocks) block->claim(queue.impl());
  for (const auto& [slot, shape, strides, offset] : kernel.snapshots) {
    const plan::Stream& stream = space.streams()[slot];
    std::byte* const snapshot = temporary(queue, element_count(shape), stream.type);
    copy(queue, shape, {{snapshot, 0, stream.type}, c_strides(shape)},
         {{stream.base, offset, stream.type}, strides});
    space.rebase(slot, snapshot);
  }
  if (const auto* plan = std::get_if<plan::MapPlan>(&kernel.plan)) {
    batch_.map(queue, kernel.graph, *plan);
  } else {
    batch_.reduce(queue, kernel.graph, std::get<plan::ReducePlan>(kernel.plan), reductions);
  }
  for (std::size_t i = 0; i < staged.size(); ++i) {
    const Term& term = *kernel.stagings[i].term;
    const DType type = expr::as_stored(term.type);
    copy(queue, term.shape,
         {{term.target->block().allocated().data, term.offset, type}, term.strides},
         {{staged[i], 0, type}, kernel.stagings[i].strides});
  }
}

std::byte* Executor::temporary(const Queue& queue, std::int64_t count, DType type) {
  return temporaries_.emplace_back(queue, UsmKind::device, count * size_of(type)).handle().data;
}

void Executor::copy(const Queue& queue, const Dims& shape, const View& target, const View& source) {
  plan::Space space(shape);
  expr::Graph graph;
  const expr::Value value = graph.load(source.start.type, space.add(source.start, source.strides));
  const std::size_t output = space.add(target.start, target.strides);
  graph.store(value, output);
  batch_.map(queue, graph, plan::plan_map(std::move(space), output));
}

}  // namespace hetra::fuse
