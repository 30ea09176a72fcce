// Scatter-reduce on the host. The elements are cut into pieces by the shape alone, so results
// repeat. The first piece goes straight into the bins and each other into a private copy, and the
// copies are then merged in order. With many bins there is one piece, which is NumPy's order.
// Threads may then each take the elements of a range of bins, which keeps that order.

#include <algorithm>
#include <bit>

#include "base/shape.hpp"
#include "engine/host/evaluator.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/scatter_loops.hpp"
#include "engine/host/scratch.hpp"
#include "engine/host/tasks.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::engine::host {
namespace {

constexpr std::int64_t kLeastPiece = 1 << 15;
constexpr std::int64_t kMostPieces = 64;
/// A piece has this many elements for each bin, to pay for filling and merging its copy.
constexpr std::int64_t kLeastPerBin = 4;
/// Keeps two threads' bins out of the pair of cache lines that a CPU fetches together.
constexpr std::int64_t kCopyAlignment = 2 * sizeof(CacheLine);

/// Threads share out bins of more bytes than this, as they then wait for memory side by side. Each
/// must look at every element, so more of them would gain little.
constexpr std::int64_t kLeastSharedBytes = 4 << 20;
constexpr std::int64_t kMostRanges = 8;

/// A power of two, which most numbers of threads share evenly.
std::int64_t piece_count(std::int64_t elements, const Binning& binning) {
  if (!binning.identity) return 1;
  const std::int64_t most =
      std::min({elements / kLeastPiece, elements / kLeastPerBin / binning.bin_count, kMostPieces});
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max<std::int64_t>(most, 1)));
}

/// Merges the elements whose bins are from `first` up to `end`.
void merge_range(const Program& program, const Binning& binning, std::int64_t first,
                 std::int64_t end) {
  const DType type = program.graph.type_of(binning.value);
  const ScatterLoop loop = scatter_loop(binning.op, type);
  const std::int64_t capacity = program.tiling.capacity();
  auto* const own =
      reinterpret_cast<std::int64_t*>(scratch<Binning>(capacity * (16 + size_of(type))));
  std::int64_t* const own_bins = own + capacity;
  void* const own_values = own_bins + capacity;
  Evaluator evaluator(program);
  for (std::int64_t tile = 0; tile < program.tiling.size(); ++tile) {
    evaluator.run(tile);
    const auto* const bins = static_cast<const std::int64_t*>(evaluator.values(binning.bin));
    std::int64_t count = 0;
    for (std::int64_t i = 0, all = evaluator.tile().count; i < all; ++i) {
      own[count] = i;
      own_bins[count] = bins[i];
      count += static_cast<std::uint64_t>(bins[i] - first) < static_cast<std::uint64_t>(end - first)
                   ? 1
                   : 0;
    }
    move_loops().gather[size_class(type)](own_values, own, evaluator.values(binning.value), nullptr,
                                          count);
    loop(binning.bins, own_bins, own_values, count);
  }
}

}  // namespace

void scatter_reduce(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan,
                    const Binning& binning) {
  const DType type = graph.type_of(binning.value);
  const Tiling tiling =
      Tiling::runs(plan.space, tile_capacity(graph, kTileBytes, plan.space.extents().back()));
  const std::array kept{binning.bin, binning.value};
  const Program program(graph, tiling, {.kept = kept});
  const ScatterLoop loop = scatter_loop(binning.op, type);
  const std::int64_t elements = element_count(plan.space.extents());
  const std::int64_t pieces = piece_count(elements, binning);
  const auto run_piece = [&](std::int64_t piece, std::byte* bins) {
    Evaluator evaluator(program);
    const std::int64_t end = tiling.size() * (piece + 1) / pieces;
    for (std::int64_t tile = tiling.size() * piece / pieces; tile < end; ++tile) {
      evaluator.run(tile);
      loop(bins, static_cast<const std::int64_t*>(evaluator.values(binning.bin)),
           evaluator.values(binning.value), evaluator.tile().count);
    }
  };
  const std::int64_t size = size_of(type);
  if (pieces == 1) {
    const std::int64_t bins = binning.bin_count;
    const std::int64_t ranges =
        std::min<std::int64_t>(driver::host::threads_of(queue.device().impl()).size(), kMostRanges);
    if (ranges == 1 || elements < kLeastPiece || bins * size < kLeastSharedBytes) {
      return run_piece(0, binning.bins);
    }
    return for_each_item(queue, ranges, elements * size, [&](std::int64_t i) {
      merge_range(program, binning, bins * i / ranges, bins * (i + 1) / ranges);
    });
  }

  const std::int64_t pitch = round_up(binning.bin_count * size, kCopyAlignment);
  const Memory copies(queue, UsmKind::device, (pieces - 1) * pitch);
  const auto copy_of = [&](std::int64_t piece) { return copies.impl().data + (piece - 1) * pitch; };
  Element identity = binning.identity.value_or(Element{});
  for_each_item(queue, pieces, elements / pieces * widest_element(graph), [&](std::int64_t piece) {
    if (piece == 0) return run_piece(0, binning.bins);
    move_loops().copy[size_class(type)]({copy_of(piece), 0, 1}, {&identity, 0, 0}, 1,
                                        binning.bin_count);
    run_piece(piece, copy_of(piece));
  });

  const Loop merge = op_loops().apply[static_cast<std::size_t>(binning.op)][index_of(type)];
  for_ranges(queue, binning.bin_count, pieces * size, [&](std::int64_t begin, std::int64_t end) {
    std::byte* const bins = binning.bins + begin * size;
    for (std::int64_t piece = 1; piece < pieces; ++piece) {
      merge(bins, bins, copy_of(piece) + begin * size, nullptr, end - begin);
    }
  });
}

}  // namespace hetra::engine::host
