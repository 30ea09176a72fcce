#include "engine/host/evaluator.hpp"

#include <algorithm>
#include <cstring>

#include "base/shape.hpp"
#include "engine/host/copy_bytes.hpp"
#include "engine/host/direct_access.hpp"
#include "engine/host/partial_sum_loops.hpp"
#include "engine/host/scratch.hpp"
#include "engine/host/search_loops.hpp"

namespace hetra::engine::host {
namespace {

using expr::Action;
using expr::Node;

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

void count_from(std::int64_t* numbers, std::int64_t count, std::int64_t first, std::int64_t step) {
  using Two = std::int64_t __attribute__((vector_size(16)));
  std::int64_t i = 0;
  for (Two low{first, first + step}, high = low + 2 * step; i + 4 <= count; i += 4) {
    std::memcpy(numbers + i, &low, sizeof low);
    std::memcpy(numbers + i + 2, &high, sizeof high);
    low += 4 * step;
    high += 4 * step;
  }
  for (; i < count; ++i) numbers[i] = first + i * step;
}

}  // namespace

Evaluator::Evaluator(const Program& program)
    : program_(program),
      nodes_(program.graph.nodes()),
      space_(program.tiling.space()),
      buffers_(scratch<Evaluator>(program.buffer_bytes)) {
  places_.resize(nodes_.size());
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    places_[i].values = buffers_ + program.steps[i].buffer;
    if (program.steps[i].is_absorbed) continue;
    if (node.action == Action::constant) {
      spread(i, &program.graph.constant_at(node.slot));
    } else if (program.steps[i].is_fixed && program.steps[i].is_scalar()) {
      compute_once(i);
    } else if (program.steps[i].is_fixed) {
      spread(i, space_.streams()[node.slot].first() + node.shift * size_of(node.type));
    }
  }
  if (program.generated.empty()) return;
  Dims box = program.tiling.box();
  buffer_strides_.resize(box.size());
  box.back() = kPartialSums;
  sum_strides_ = c_strides(box);
  for (const GeneratedStep& generated : program.generated) bind(generated);
}

Evaluator::~Evaluator() {
  if (program_.streaming) moves_.fence();
}

void Evaluator::run(std::int64_t tile_number) {
  program_.tiling.locate(tile_number, tile_);
  ++runs_;
  jit::Operand* next_operand = operands_.data();
  std::size_t loops_run = 0;
  for (const std::size_t i : program_.active) {
    const Node& node = nodes_[i];
    const Step& step = program_.steps[i];
    if (step.is_generated) {
      const GeneratedStep& generated = program_.generated[step.generated_by];
      run_generated(generated, {next_operand, generated.operands.size()});
      next_operand += generated.operands.size();
      continue;
    }
    if (step.is_loop() && program_.tile_loops != 0) prefetch_next_tile(loops_run++);
    std::byte* const target =
        i == program_.written_in_place ? address(nodes_.back()) : buffers_ + step.buffer;
    const auto input = [&](std::size_t k) { return places_[step.inputs[k]].values; };
    const auto run = [&](std::size_t k) {
      return Run{input(k), program_.steps[step.inputs[k]].is_uniform ? 0U : 1U};
    };
    if (step.by_rows && step.is_loop()) {
      compute_by_rows(i, target);
    } else if (step.chain != nullptr) {
      step.chain(target, run(0), run(1), run(2), tile_.count);
    } else if (step.is_scalar()) {
      compute_once(i);
    } else if (step.loop != nullptr) {
      step.loop(target, input(0), input(1), input(2), tile_.count);
    } else if (node.action == Action::load) {
      load(i, target);
      continue;
    } else if (node.action == Action::store) {
      store(i, input(0));
    } else if (node.action == Action::fold) {
      fold(i, target);
    } else if (node.action == Action::position && step.is_uniform) {
      spread(i, &tile_.offsets[node.slot]);
    } else if (node.action == Action::position) {
      count_off(node, target);
    } else if (node.action == Action::gather) {
      moves_.gather[size_class(node.type)](target, input(0), address(node), nullptr, tile_.count);
    } else if (node.action == Action::search) {
      search_loop(node.op, nodes_[node.inputs[0]].type)(target, input(0), input(1), address(node),
                                                        tile_.count);
    } else if (node.action == Action::scatter) {
      moves_.scatter[size_class(node.type)](address(node), input(0), input(1), nullptr,
                                            tile_.count);
    }
    places_[i].values = target;
  }
  for (const std::size_t i : program_.left_to_sum) {
    const std::int64_t columns = tile_.extents.back();
    partial_sum_loop()(reinterpret_cast<double*>(places_[i].values), tile_.count / columns,
                       columns);
  }
}

void Evaluator::bind(const GeneratedStep& generated) {
  static constexpr std::array<std::int64_t, kMaxRank> kZeros{};
  static constexpr std::int64_t kOne = 1;
  for (const std::size_t i : generated.operands) {
    const Step& step = program_.steps[i];
    const std::int64_t* strides = step.is_uniform     ? kZeros.data()
                                  : generated.is_flat ? &kOne
                                                      : buffer_strides_.data();
    if (step.is_summed) strides = sum_strides_.data();
    std::int64_t size = size_of(nodes_[i].type);
    if (step.is_direct) {
      const std::size_t slot = nodes_[i].slot;
      if (!generated.is_flat) strides = space_.strides(slot).last(buffer_strides_.size()).data();
      size = operand_size(space_.streams()[slot]);
    }
    operands_.emplace_back(reinterpret_cast<std::intptr_t>(places_[i].values), strides, size);
  }
}

void Evaluator::run_generated(const GeneratedStep& generated, std::span<jit::Operand> operands) {
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const std::size_t i = generated.operands[k];
    if (!program_.steps[i].is_direct) continue;
    const std::size_t slot = nodes_[i].slot;
    operands[k].start = operand_start(space_.streams()[slot], tile_.offsets[slot]);
  }
  const Element* const constants = program_.graph.constants().data();
  if (generated.is_flat) return generated.loop->run(operands, {&tile_.count, 1}, constants);
  std::int64_t stride = 1;
  for (std::size_t axis = buffer_strides_.size(); axis-- > 0;) {
    buffer_strides_[axis] = std::exchange(stride, stride * tile_.extents[axis]);
  }
  generated.loop->run(operands, tile_.extents, constants);
}

void Evaluator::prefetch_next_tile(std::size_t share) const {
  for (std::size_t k = share; k < program_.prefetched.size(); k += program_.tile_loops) {
    const Node& node = nodes_[program_.prefetched[k]];
    const std::int64_t bytes = tile_.count * size_of(node.type);
    const auto next = reinterpret_cast<std::intptr_t>(address(node)) + bytes;
    for (std::int64_t at = 0; at < bytes; at += sizeof(CacheLine)) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie beyond the array.
      __builtin_prefetch(reinterpret_cast<const void*>(next + at));
    }
  }
}

std::byte* Evaluator::address(const Node& node) const {
  return space_.streams()[node.slot].base +
         (tile_.offsets[node.slot] + node.shift) * size_of(node.type);
}

void Evaluator::spread(std::size_t number, const void* element) {
  const Step& step = program_.steps[number];
  const std::size_t size = size_class(nodes_[number].type);
  std::int64_t& spread_at = places_[number].spread_at;
  if (spread_at >= 0 && std::memcmp(buffers_ + step.buffer, element, std::size_t{1} << size) == 0) {
    return;
  }
  spread_at = runs_;
  const std::int64_t line = sizeof(CacheLine) >> size;
  moves_.copy[size]({buffers_ + step.buffer, 0, 1}, {const_cast<void*>(element), 0, 0}, 1,
                    step.is_line ? line : std::max(line, program_.tiling.capacity()));
}

void Evaluator::compute_once(std::size_t number) {
  const Step& step = program_.steps[number];
  bool is_stale = places_[number].spread_at < 0;
  for (std::size_t k = 0; k < step.arity; ++k) {
    is_stale |= places_[step.inputs[k]].spread_at == runs_;
  }
  if (!is_stale) return;
  Element result;
  step.loop(&result, values(step.inputs[0]), values(step.inputs[1]), values(step.inputs[2]), 1);
  spread(number, &result);
}

std::int64_t Evaluator::pitch(std::size_t number) const {
  const Step& step = program_.steps[number];
  const Node& node = number == program_.written_in_place ? nodes_.back() : nodes_[number];
  const std::int64_t row_stride = step.is_pitched   ? space_.stride(node.slot, space_.rank() - 2)
                                  : step.is_uniform ? 0
                                                    : tile_.extents.back();
  return row_stride * size_of(nodes_[number].type);
}

void Evaluator::compute_by_rows(std::size_t number, std::byte* target) const {
  const Step& step = program_.steps[number];
  std::array<const std::byte*, 3> inputs{};
  std::array<std::int64_t, 3> pitches{};
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    inputs[k] = places_[step.inputs[k]].values;
    pitches[k] = k < step.arity ? pitch(step.inputs[k]) : 0;
  }
  const auto run = [&](std::size_t k) {
    return Run{inputs[k], program_.steps[step.inputs[k]].is_uniform ? 0U : 1U};
  };
  const std::int64_t target_pitch = pitch(number);
  const auto [rows, columns] = std::pair(tile_.extents[0], tile_.extents[1]);
  for (std::int64_t row = 0; row < rows; ++row) {
    if (step.chain != nullptr) {
      step.chain(target + row * target_pitch, run(0), run(1), run(2), columns);
    } else {
      step.loop(target + row * target_pitch, inputs[0], inputs[1], inputs[2], columns);
    }
    for (std::size_t k = 0; k < inputs.size(); ++k) inputs[k] += pitches[k];
  }
}

void Evaluator::load(std::size_t number, std::byte* target) {
  const Step& step = program_.steps[number];
  Place& place = places_[number];
  std::byte* source = address(nodes_[number]);
  if (step.is_contiguous || (step.is_pitched && number != program_.written_in_place)) {
    place.values = source;
  } else if (step.is_uniform) {
    if (std::exchange(place.gathered_from, source) != source) spread(number, source);
  } else if (target != place.values || source != place.gathered_from ||
             tile_.count != place.gathered_count ||
             tile_.extents.back() != place.gathered_columns) {
    exchange(nodes_[number], target, pitch(number) / size_of(nodes_[number].type), true);
    place = {target, source, tile_.count, tile_.extents.back()};
  }
}

void Evaluator::store(std::size_t number, std::byte* values) const {
  const Node& node = nodes_[number];
  std::byte* target = address(node);
  const bool is_contiguous = program_.steps[number].is_contiguous;
  if (values == target && (is_contiguous || program_.steps[node.inputs[0]].is_pitched)) return;
  if (!is_contiguous) return exchange(node, values, tile_.extents.back(), false);
  const auto bytes = static_cast<std::size_t>(tile_.count * size_of(node.type));
  if (program_.streaming) {
    moves_.stream(target, values, bytes);
  } else {
    copy_bytes(target, values, bytes);
  }
}

void Evaluator::fold(std::size_t number, std::byte* target) {
  const Node& node = nodes_[number];
  const ReduceLoop& loop =
      reduce_loops()[static_cast<std::size_t>(node.reducer)][index_of(nodes_[node.inputs[0]].type)];
  const std::int64_t columns = tile_.extents.back();
  const std::int64_t rows = tile_.count / columns;
  std::byte* const results = scratch<ReduceLoop>(2 * rows * expr::kMaxStateSize);
  const States states{results + rows * expr::kMaxStateSize, rows};
  loop.fold(states, values(node.inputs[0]), rows, columns, 0);
  loop.finish(results, states, rows, values(node.inputs[1]));
  if (program_.steps[number].is_uniform) return spread(number, results);
  moves_.copy[size_class(node.type)]({target, columns, 1}, {results, 1, 0}, rows, columns);
}

void Evaluator::count_off(const Node& node, std::byte* target) const {
  auto* next = reinterpret_cast<std::int64_t*>(target);
  const std::size_t rank = tile_.extents.size();
  const auto strides = space_.strides(node.slot).last(rank);
  const std::int64_t columns = tile_.extents.back();
  const std::int64_t stride = strides.back();
  for_each_offset(std::span(tile_.extents).first(rank - 1), strides.data(),
                  tile_.offsets[node.slot], [&](std::int64_t offset) {
                    count_from(next, columns, offset, stride);
                    next += columns;
                  });
}

void Evaluator::exchange(const Node& node, std::byte* buffer, std::int64_t row_stride,
                         bool into_buffer) const {
  constexpr std::int64_t kShortRow = 16;
  const std::size_t rank = tile_.extents.size();
  const auto strides = space_.strides(node.slot).last(rank);
  const std::int64_t size = size_of(node.type);
  const std::int64_t columns = tile_.extents.back();
  const Copy copy = moves_.copy[size_class(node.type)];
  const std::int64_t moved = !into_buffer && strides.back() == 0 ? 1 : columns;
  // A stack of tiny matrices goes as one patch for each of their rows, and not one for each matrix.
  const bool is_stack =
      rank > 2 && columns < kShortRow && tile_.extents[rank - 3] > tile_.extents[rank - 2];
  const std::size_t outer = rank - std::min<std::size_t>(rank, is_stack ? 3 : 2);
  const std::int64_t rows = rank > 1 ? tile_.extents[outer] : 1;
  const std::int64_t patches = is_stack ? tile_.extents[rank - 2] : 1;
  std::byte* memory = address(node);
  for_each_offset(
      std::span(tile_.extents).first(outer), strides.data(), 0, [&](std::int64_t offset) {
        for (std::int64_t i = 0; i < patches; ++i) {
          const Patch dense{buffer + i * columns * size, patches * row_stride, 1};
          const Patch strided{memory + (offset + (is_stack ? i * strides[rank - 2] : 0)) * size,
                              rank > 1 ? strides[outer] : 0, strides.back()};
          copy(into_buffer ? dense : strided, into_buffer ? strided : dense, rows, moved);
        }
        buffer += rows * patches * columns * size;
      });
}

}  // namespace hetra::engine::host
