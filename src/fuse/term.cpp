#include "fuse/term.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "fuse/unrolling.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::fuse {
namespace {

std::int64_t distinct_elements(const Dims& extents, const Dims& strides) {
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (strides[axis] != 0) count *= extents[axis];
  }
  return count;
}

/// The slowest axis of the term that a step of `stride` elements can run along.
std::optional<AxisStep> along_term(const Term& term, std::int64_t stride) {
  std::optional<AxisStep> found;
  for (std::int64_t axis = 0; axis < std::ssize(term.shape); ++axis) {
    if (term.shape[axis] == 1 || stride % term.strides[axis] != 0) continue;
    if (!found || term.strides[axis] > term.strides[found->axis]) {
      found = {axis, stride / term.strides[axis]};
    }
  }
  return found;
}

}  // namespace

std::optional<Source> Source::of_term(TermPointer term, const Pass& pass, std::size_t slot) {
  if (term->type != pass.slots[slot].array->dtype() || term->queue != pass.queue) {
    return std::nullopt;
  }
  Source source;
  const std::int64_t offset = pass.space.streams()[slot].offset;
  for (std::size_t axis = 0; axis < term->shape.size(); ++axis) {
    source.starts.push_back(offset == 0 || term->shape[axis] == 1
                                ? 0
                                : offset / term->strides[axis] % term->shape[axis]);
  }
  Dims lowest = source.starts;
  Dims highest = source.starts;
  source.steps.resize(pass.space.rank());
  for (std::size_t axis = 0; axis < pass.space.rank(); ++axis) {
    const std::int64_t last = pass.space.extents()[axis] - 1;
    if (last == 0 || pass.space.stride(slot, axis) == 0) continue;
    const std::optional<AxisStep> step = along_term(*term, pass.space.stride(slot, axis));
    if (!step) return std::nullopt;
    (step->count < 0 ? lowest : highest)[step->axis] += last * step->count;
    if (lowest[step->axis] < 0 || highest[step->axis] >= term->shape[step->axis]) {
      return std::nullopt;
    }
    source.steps[axis] = *step;
  }
  source.term = std::move(term);
  return source;
}

Source Source::of_count(const Pass& pass, std::size_t slot) {
  return {.offset = pass.space.streams()[slot].offset, .strides = Dims(pass.space.strides(slot))};
}

Source Source::of_memory(Memory memory, const Pass& pass, std::size_t slot) {
  Source source = of_count(pass, slot);
  source.memory = std::move(memory);
  source.inner_size = inner_size_of(pass.slots[slot].array->layout());
  return source;
}

std::int64_t inner_size_of(const Layout& layout) {
  std::int64_t size = 1;
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
      const std::int64_t extent = layout.shape[axis];
      if (layout.strides[axis] == size && extent > 1 && extent <= kShortAxis &&
          size * extent <= std::numeric_limits<decltype(expr::Node::shift)>::max()) {
        size *= extent;
        grew = true;
      }
    }
  }
  return size;
}

Term::Term(const Pass& pass, const AxisReduction* axis_reduction, const Array& target,
           std::vector<Source> inputs)
    : queue(pass.queue),
      kind(target.usm_kind()),
      type(target.dtype()),
      extents(pass.space.extents()),
      shape(target.shape()),
      strides(target.strides()),
      graph(pass.graph),
      value(pass.value),
      reduces(axis_reduction != nullptr),
      reduction(reduces ? *axis_reduction : AxisReduction{}),
      sources(std::move(inputs)),
      cost(static_cast<double>(graph.cost())) {
  for (const Source& source : sources) {
    if (source.memory) {
      largest_input = std::max(largest_input, distinct_elements(extents, source.strides));
    } else if (source.term != nullptr && source.term->stored) {
      largest_input = std::max(largest_input, source.term->stored->size());
    } else if (source.term != nullptr) {
      cost += source.term->cost;
      depth = std::max(depth, source.term->depth + 1);
      reduction_depth =
          std::max(reduction_depth, source.term->reduction_depth + (source.term->reduces ? 1 : 0));
      largest_input = std::max(largest_input, source.term->largest_input);
    }
  }
  if (!reduces) return;
  length = element_count(extents) / element_count(shape);
  keeps_loop = !can_unroll(reduction.reducer, type, length);
  cost = (cost + 1) * static_cast<double>(std::min(length, kShortAxis));
  for (const std::int64_t axis : pass.space.memory_order()) {
    if (extents[axis] == 1) continue;
    row_axis = reduction.axes[axis] && extents[axis] == length ? std::optional<std::size_t>(axis)
                                                               : std::nullopt;
  }
}

bool Term::reads(const runtime::Block& block, std::uint64_t search) {
  if (std::exchange(last_search, search) == search) return false;
  if (stored) return stored->memory().impl().may_overlap(block);
  return std::ranges::any_of(sources, [&](const Source& source) {
    return source.memory ? source.memory->impl().may_overlap(block)
                         : source.term != nullptr && source.term->reads(block, search);
  });
}

void Term::set_stored(Array array) {
  stored = std::move(array);
  sources.clear();
}

std::uint64_t new_search() {
  thread_local std::uint64_t count = 0;
  return ++count;
}

}  // namespace hetra::fuse
