// Launches kernels/small_solve.cl, which solves or decomposes a stack of small matrices.

#include "engine/small_solve.hpp"

#include <bit>
#include <cstdlib>

#include "base/arithmetic.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/primitives.hpp"

namespace hetra::engine::codegen {
namespace {

/// Small groups, with little local memory each, keep barriers cheap and many matrices in flight.
constexpr std::int64_t kGroupSize = 64;
constexpr std::int64_t kWideGroupSize = 256;
constexpr std::int64_t kLeastSideForWideGroups = 20;
constexpr std::int64_t kLeastBytes = 6 << 10;
constexpr std::int64_t kUsualBytes = 12 << 10;
/// Up to so many matrices, a device has room to give each a whole group.
constexpr std::int64_t kFewMatrices = 1024;

#define HETRA_BODY_NAME(name) "small_" #name,
constexpr std::array kBodies{HETRA_SMALL_ROUTINES(HETRA_BODY_NAME)};
#undef HETRA_BODY_NAME

std::int64_t largest_index(const SmallSolvePlan& plan, const TableauLayout& layout) {
  std::int64_t largest = (plan.batch + kWideGroupSize) * layout.size;
  for (const StridedStack& x : plan.inputs) {
    largest = std::max(largest, plan.batch * std::abs(x.batch_stride) +
                                    plan.rows * std::abs(x.row_stride) +
                                    std::max(plan.columns, plan.extra) * std::abs(x.column_stride));
  }
  return largest;
}

std::vector<Holes> numbered(std::size_t count) {
  std::vector<Holes> items;
  items.reserve(count);
  for (std::size_t i = 0; i < count; ++i) items.push_back({{"i", i}});
  return items;
}

void list_parameters(const SmallSolvePlan& plan, const TableauLayout& layout,
                     Parameters& parameters) {
  for (std::size_t i = 0; i < layout.inputs.size(); ++i) {
    parameters.pointer({"input", i}, plan.inputs[i].data);
    parameters.index({"batch_stride", i}, plan.inputs[i].batch_stride);
    parameters.index({"row_stride", i}, plan.inputs[i].row_stride);
    parameters.index({"column_stride", i}, plan.inputs[i].column_stride);
    parameters.index({"input_offset", i}, layout.inputs[i].offset);
    parameters.divisor({"input_rows", i}, layout.inputs[i].rows);
    parameters.divisor({"input_columns", i}, layout.inputs[i].columns);
  }
  for (std::size_t i = 0; i < layout.results.size(); ++i) {
    parameters.pointer({"result", i}, plan.results[i]);
    parameters.index({"row_step", i}, layout.results[i].row_step);
    parameters.index({"column_step", i}, layout.results[i].column_step);
    parameters.index({"result_offset", i}, layout.results[i].offset);
    parameters.divisor({"result_rows", i}, layout.results[i].rows);
    parameters.divisor({"result_columns", i}, layout.results[i].columns);
  }
  if (plan.failed != nullptr) parameters.pointer({"failed"}, plan.failed);
  parameters.index({"batch"}, plan.batch);
  parameters.index({"extra"}, plan.extra);
  parameters.index({"height"}, layout.height);
  parameters.index({"pitch"}, layout.pitch);
  parameters.index({"size"}, layout.size);
}

}  // namespace

void solve_small(const Queue& queue, const SmallSolvePlan& plan) {
  const TableauLayout layout = plan.layout();
  Variant variant(queue.device(), largest_index(plan, layout));
  // Rotations have work for more than one work-item in each column.
  const bool is_wide = plan.iterates() && plan.columns >= kLeastSideForWideGroups;
  variant.group_size = std::min(variant.group_size, is_wide ? kWideGroupSize : kGroupSize);
  const std::int64_t bytes = layout.size * size_of(plan.type);
  const std::int64_t wanted = std::max(bytes, std::min(bytes * variant.group_size, kUsualBytes));
  const std::uint64_t capacity = std::min<std::int64_t>(
      kLeastBytes * std::bit_ceil<std::uint64_t>(ceil_div(wanted, kLeastBytes)),
      tableau_capacity(queue));
  const std::uint64_t most =
      std::bit_floor(std::min<std::uint64_t>(capacity / bytes, variant.group_size));
  // A CPU gains nothing from teams, and PoCL takes minutes to compile their barriers.
  const bool works_alone = queue.device().info().has_aspect_cpu;
  if (works_alone) variant.group_size = static_cast<std::int64_t>(most);
  const std::uint64_t matrices = plan.batch > kFewMatrices || works_alone ? most : 1;
  const auto routine = static_cast<std::size_t>(plan.routine);
  const bool can_fail = plan.failed != nullptr;

  const auto list = [&](Parameters& parameters) { list_parameters(plan, layout, parameters); };
  const auto fill = [&](Source& source) -> Holes {
    return {{"type", source.type(plan.type)},
            {"team", variant.group_size / matrices},
            {"capacity", capacity / size_of(plan.type)},
            {"inputs", numbered(layout.inputs.size())},
            {"results", numbered(layout.results.size())},
            {"in_step", !works_alone},
            {"can_fail", can_fail},
            {"tableau", source.body("Tableau", plan.type)},
            {"routine", source.body(kBodies[routine], plan.type)}};
  };
  launch(queue, "small_solve.cl",
         variant.key(KernelKind::small_solve, {routine, index_of(plan.type), capacity, matrices,
                                               layout.results.size(), can_fail, is_wide}),
         variant, ceil_div(plan.batch, static_cast<std::int64_t>(matrices)), list, fill);
}

}  // namespace hetra::engine::codegen
