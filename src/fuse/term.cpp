#include "fuse/term.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "fuse/unrolling.hpp"

namespace hetra::fuse {
namespace {

/// With fewer elements than this, a term takes less time to run than to unroll. And in a loop whose
/// slices grow, each short extent would compile a kernel.
constexpr std::int64_t kLeastSpecialised = 1 << 15;

std::int64_t distinct_elements(const Dims& extents, std::span<const std::int64_t> strides) {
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

std::optional<Slicing> Slicing::of(const Term& reader, std::size_t slot, const Term& definition) {
  const Source& source = reader.sources[slot];
  if (source.is_origin || source.type != definition.type) return std::nullopt;
  Slicing slicing;
  const std::int64_t offset = reader.space.streams()[slot].offset;
  for (std::size_t axis = 0; axis < definition.shape.size(); ++axis) {
    const std::int64_t extent = definition.shape[axis];
    slicing.starts.push_back(
        offset == 0 || extent == 1 ? 0 : offset / definition.strides[axis] % extent);
  }
  Dims lowest = slicing.starts;
  Dims highest = slicing.starts;
  slicing.steps.resize(reader.space.rank());
  for (std::size_t axis = 0; axis < reader.space.rank(); ++axis) {
    const std::int64_t last = reader.extents()[axis] - 1;
    const std::int64_t stride = reader.space.stride(slot, axis);
    if (last == 0 || stride == 0) continue;
    const std::optional<AxisStep> step = along_term(definition, stride);
    if (!step) return std::nullopt;
    (step->count < 0 ? lowest : highest)[step->axis] += last * step->count;
    if (lowest[step->axis] < 0 || highest[step->axis] >= definition.shape[step->axis]) {
      return std::nullopt;
    }
    slicing.steps[axis] = *step;
  }
  return slicing;
}

std::int64_t inner_size_of(const Dims& extents, std::span<const std::int64_t> strides) {
  std::int64_t size = 1;
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      const std::int64_t extent = extents[axis];
      if (strides[axis] == size && extent > 1 && extent <= kShortAxis &&
          size * extent <= std::numeric_limits<decltype(expr::Node::shift)>::max()) {
        size *= extent;
        grew = true;
      }
    }
  }
  return size;
}

void Term::assign(const Pass& pass) {
  graph = pass.graph;
  space = pass.space;
  value = pass.value;
  reduces = pass.reduction != nullptr;
  is_traced = pass.is_traced;
  shifts.resize(0);
  shifts.append(pass.shifts);
  call = pass.call;
  type = pass.output.type;
  shape = pass.output.shape;
  strides = pass.output.strides;
  offset = pass.output.offset;
  size = element_count(shape);
  length = 1;
  row_axis.reset();
  keeps_loop = false;
  if (!reduces) return;

  reduction = *pass.reduction;
  length = element_count(extents()) / size;
  keeps_loop = length > 1 && (!may_specialise() || !can_unroll(reduction.reducer, type, length));
  if (keeps_loop && !may_specialise()) return;
  for (const std::int64_t axis : space.memory_order()) {
    if (extents()[axis] == 1) continue;
    row_axis = reduction.axes[axis] && extents()[axis] == length ? std::optional<std::size_t>(axis)
                                                                 : std::nullopt;
  }
}

bool Term::may_specialise() const { return is_traced || size * length >= kLeastSpecialised; }

void Term::measure() {
  cost = static_cast<double>(graph.cost());
  depth = 0;
  reduction_depth = 0;
  largest_input = 0;
  reads = 0;
  for (std::size_t slot = 0; slot < sources.size(); ++slot) {
    if (sources[slot].buffer == nullptr) continue;
    reads |= sources[slot].buffer->change_bit;
    const Term* const input = pending_input(slot);
    if (input == nullptr) {
      largest_input = std::max(largest_input, distinct_elements(extents(), space.strides(slot)));
      continue;
    }
    cost += input->cost;
    depth = std::max(depth, input->depth + 1);
    reduction_depth = std::max(reduction_depth, input->reduction_depth + (input->reduces ? 1 : 0));
    largest_input = std::max(largest_input, input->largest_input);
    reads |= input->reads;
  }
  if (reduces) cost = (cost + 1) * static_cast<double>(std::min(length, kShortAxis));
}

std::uint64_t new_walk() {
  static constinit std::atomic<std::uint64_t> count = 0;
  return count.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace hetra::fuse
