// A stable merge sort: kernels/sort.cl sorts runs in registers, and kernels/sort_merge.cl merges
// them in pairs. On CUDA, long rows go to the radix sort instead.

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "engine/codegen/cuda_kernels.hpp"
#include "engine/codegen/launch.hpp"
#include "engine/codegen/sort_keys.hpp"

namespace hetra::engine::codegen {
namespace {

/// The elements of a run, or of a merge, for each work-item.
constexpr std::int64_t kDepth = 8;
/// Up to this many merges cost less than a radix sort's passes.
constexpr int kMostMergesOnCuda = 2;

struct Buffers {
  const std::byte* elements;
  const std::byte* positions;
};

}  // namespace

void sort(const Queue& queue, const SortPlan& plan) {
  const std::int64_t count = plan.rows * plan.length;
  const Variant variant(queue.device(), 2 * count);
  // Runs have `kDepth << shift` elements.
  const int last_shift = std::bit_width<std::uint64_t>(ceil_div(plan.length, kDepth) - 1);
  const int tile_shift = std::min(std::countr_zero<std::uint64_t>(variant.group_size), last_shift);
  if (has_forward_progress(queue) && last_shift - tile_shift > kMostMergesOnCuda &&
      plan.length <= kLongestRadixRow) {
    return radix_sort(queue, plan);
  }

  const auto run = [&](bool merges, Buffers from, Buffers to, int shift) {
    const std::int64_t pieces = ceil_div(plan.length, merges ? kDepth : kDepth << shift);
    const auto list = [&](Parameters& parameters) {
      parameters.pointer({"from"}, from.elements);
      parameters.pointer({"to"}, to.elements);
      if (plan.gives_positions) {
        if (merges) parameters.pointer({"from_positions"}, from.positions);
        parameters.pointer({"to_positions"}, to.positions);
      }
      parameters.index({"rows"}, plan.rows);
      parameters.index({"length"}, plan.length);
      parameters.index({"shift"}, shift);
      parameters.divisor({merges ? "stretches" : "runs"}, pieces);
    };
    const auto fill = [&](Source& source) -> Holes {
      Holes holes = key_holes(source, plan);
      holes.insert(holes.end(), {{"depth", kDepth}, {"with_positions", plan.gives_positions}});
      if (merges) return holes;
      holes.insert(holes.end(),
                   {{"bits_of", key_call(source, plan, "sorted_bits", "${key}")},
                    {"has_32_bits", size_of(plan.type) == 4},
                    {"keeps_signs_of_zeros", is_inexact(plan.type) && !plan.gives_positions}});
      return holes;
    };
    launch(queue, merges ? "sort_merge.cl" : "sort.cl",
           variant.key(KernelKind::sort, {merges, code_of(plan)}), variant,
           ceil_div(plan.rows * pieces, variant.group_size >> (merges ? 0 : shift)), list, fill);
  };

  const Buffers input{plan.input, nullptr};
  if (tile_shift == last_shift) return run(false, input, {plan.output, plan.output}, tile_shift);
  // Each merge goes to the other pair of buffers, and the last one to the output.
  const auto bytes = round_up<std::int64_t>(count * size_of(plan.type), 64);
  const Memory spare(queue, UsmKind::device, plan.gives_positions ? 2 * bytes + 8 * count : bytes);
  const std::byte* const scratch = spare.impl().data;
  std::array sides{Buffers{plan.output, nullptr}, Buffers{scratch, nullptr}};
  if (plan.gives_positions) {
    sides = {Buffers{scratch + bytes, plan.output}, {scratch, scratch + 2 * bytes}};
  }
  if ((last_shift - tile_shift) % 2 != 0) std::swap(sides[0], sides[1]);
  run(false, input, sides[0], tile_shift);
  for (int shift = tile_shift; shift < last_shift; ++shift) {
    run(true, sides[0], sides[1], shift);
    std::swap(sides[0], sides[1]);
  }
}

}  // namespace hetra::engine::codegen
