#include "fuse/execute.hpp"

#include <span>
#include <stdexcept>
#include <utility>

#include "array/access.hpp"
#include "engine/engine.hpp"

namespace hetra::fuse {
namespace {

Array allocate_for(const Term& term, Layout layout) {
  return ArrayAccess::make(
      term.queue, Memory(term.queue, term.kind, element_count(term.shape) * size_of(term.type)),
      term.type, std::move(layout), true);
}

const Array& stored_array(const Term& term) {
  if (!term.stored) throw std::logic_error("a fused term was read before it was stored");
  return *term.stored;
}

/// Null for a stream that only counts. `arrays` are those of the kernel's results.
runtime::Block* block_of(Buffer buffer, const Kernel& kernel, std::span<const Array> arrays) {
  if (buffer.term == nullptr) return buffer.block;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (kernel.results[i].term.get() == buffer.term) return &arrays[i].memory().impl();
  }
  return &stored_array(*buffer.term).memory().impl();
}

/// Gives the kernel's streams their addresses, and returns the blocks that those are in.
SmallVector<runtime::Block*, 8> bind_streams(Kernel& kernel, std::span<const Array> arrays) {
  plan::Space& space =
      std::visit([](auto& plan) -> plan::Space& { return plan.space; }, kernel.plan);
  SmallVector<runtime::Block*, 8> blocks;
  for (std::size_t slot = 0; slot < kernel.buffers.size(); ++slot) {
    if (runtime::Block* block = block_of(kernel.buffers[slot], kernel, arrays)) {
      space.rebase(slot, block->data);
      blocks.push_back(block);
    }
  }
  return blocks;
}

void submit(const Queue& queue, const Kernel& kernel, std::span<const Array> arrays) {
  const engine::Engine& engine = engine::engine_for(queue);
  if (const auto* plan = std::get_if<plan::MapPlan>(&kernel.plan)) {
    return engine.map(queue, kernel.graph, *plan);
  }
  SmallVector<engine::Reduction, 4> reductions;
  for (const auto& [value, result, offset] : kernel.reductions) {
    const Term& term = *kernel.results[result].term;
    reductions.push_back({value, term.reduction.reducer, term.reduction.divisor,
                          address_of(arrays[result]) + offset * size_of(term.type)});
  }
  engine.reduce(queue, kernel.graph, std::get<plan::ReducePlan>(kernel.plan), reductions);
}

void launch(Kernel& kernel) {
  std::vector<Array> arrays;
  arrays.reserve(kernel.results.size());
  for (const auto& [term, layout, target] : kernel.results) {
    arrays.push_back(target != nullptr ? *target : allocate_for(*term, layout));
  }
  const Queue& queue = kernel.results[0].term->queue;
  runtime::use_blocks(queue.impl(), bind_streams(kernel, arrays),
                      [&] { submit(queue, kernel, arrays); });
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    kernel.results[i].term->set_stored(std::move(arrays[i]));
  }
}

bool has_strides(const Array& x, const Dims& strides) {
  for (std::size_t axis = 0; axis < x.ndim(); ++axis) {
    if (x.shape()[axis] > 1 && x.strides()[axis] != strides[axis]) return false;
  }
  return true;
}

}  // namespace

void execute(std::vector<Kernel> kernels) {
  for (Kernel& kernel : kernels) {
    launch(kernel);
    // From here on, a temporary lives only as long as the terms that read it.
    kernel.results.clear();
  }
}

Memory memory_of(Term& term) {
  if (!has_strides(stored_array(term), term.strides)) {
    Array copy = allocate_for(term, {term.shape, term.strides});
    assign(copy, stored_array(term));
    term.set_stored(std::move(copy));
  }
  return stored_array(term).memory();
}

}  // namespace hetra::fuse
