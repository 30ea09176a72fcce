#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "expr/graph.hpp"
#include "expr/reducers.hpp"
#include "hetra/fft.hpp"
#include "hetra/queue.hpp"
#include "plan/plans.hpp"

namespace hetra::engine {

/// What to do with the values of a node.
struct Reduction {
  expr::Value value;
  expr::Reducer reducer;
  /// For the reducer's `finish`, in the real type of the values.
  Element divisor;
  /// Room for the plan's results, without gaps.
  std::byte* results;
};

/// Evaluates a graph, which ends in its stores, for each element.
using Map = void(const Queue& queue, const expr::Graph& graph, const plan::MapPlan& plan);

/// The grouping of the merges depends on the plan and the device alone, so results repeat.
using Reduce = void(const Queue& queue, const expr::Graph& graph, const plan::ReducePlan& plan,
                    std::span<const Reduction> reductions);

/// A running reduction along the middle axis of an array without gaps. The output may be the input.
struct ScanPlan {
  expr::Reducer reducer;
  DType type;
  const std::byte* input;
  std::byte* output;
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
};
using Scan = void(const Queue& queue, const ScanPlan& plan);

/// Sorts each row of a matrix without gaps, stably.
struct SortPlan {
  // What `sort_key`, of src/expr/bodies, is given.
  DType key_type() const { return size_of(type) == 8 ? DType::uint64 : DType::uint32; }
  std::uint64_t infinity() const;
  std::uint64_t flipped_bits() const;

  /// A real or integer type of 4 or 8 bytes.
  DType type;
  bool descending;
  /// Whether the output gets the elements' int64 positions, and not the elements.
  bool gives_positions;
  const std::byte* input;
  std::byte* output;
  std::int64_t rows;
  std::int64_t length;
};
using Sort = void(const Queue& queue, const SortPlan& plan);

/// Picks elements of a vector by a mask of bytes, in two runs. The first has no output, and sets
/// `counts` to the true bytes in each tile. The second is given the running sums of those.
struct CompactPlan {
  static constexpr std::int64_t kTile = 4096;

  /// Aligned to 16 bytes.
  const std::byte* mask;
  std::int64_t length;
  std::int64_t* counts;
  std::byte* output = nullptr;
  DType type = DType::int64;
  /// If null, each element is its own position.
  const std::byte* values = nullptr;
};
using Compact = void(const Queue& queue, const CompactPlan& plan);

/// A stack of matrices, each contiguous along its rows or, if transposed, down its columns.
struct Factor {
  std::int64_t row_stride() const { return is_transposed ? 1 : pitch; }
  std::int64_t column_stride() const { return is_transposed ? pitch : 1; }

  const std::byte* data;
  bool is_transposed;
  /// The stride along the other axis, which is no less than the contiguous extent.
  std::int64_t pitch;
  std::int64_t batch_stride;
};

/// `batch` products of an m by k and a k by n matrix, into a `c` without gaps.
struct ProductPlan {
  bool suits_blas() const;

  /// int32, int64, or a floating-point type other than float16.
  DType type;
  Factor a;
  Factor b;
  std::byte* c;
  std::int64_t batch;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
};
using Product = void(const Queue& queue, const ProductPlan& plan);

/// Unscaled transforms of `length` points along each row, without gaps. It may destroy the input.
struct TransformPlan {
  FftKind kind;
  DType real_type;
  std::byte* input;
  std::byte* output;
  std::int64_t rows;
  std::int64_t length;
};
using Transform = void(const Queue& queue, const TransformPlan& plan);

/// `name` with its question mark replaced by one of four `letters`, by the floating-point type.
std::string with_blas_letter(std::string_view name, DType type, std::string_view letters);

/// Runs plans, which all have elements, on a queue. A graph's slots are the streams of the plan's
/// space, whose memory the caller has claimed for the queue.
struct Engine {
  Map* map;
  Reduce* reduce;
  Scan* scan;
  Sort* sort;
  Compact* compact;
  Product* matmul;
};

/// Precompiled SIMD loops over tiles, on the thread pool.
namespace host {
Map map;
Reduce reduce;
Scan scan;
Sort sort;
Compact compact;
Product matmul;
}  // namespace host

/// Generated kernels.
namespace device {
Map map;
Reduce reduce;
Scan scan;
Sort sort;
Compact compact;
Product matmul;
}  // namespace device

inline bool is_host(const Queue& queue) { return queue.device().info().backend == Backend::host; }

/// The queue's engine, or while a transcript is kept one that passes each plan on to it.
const Engine& engine_for(const Queue& queue);
const Engine& plain_engine(const Queue& queue);

/// What one kernel of an engine can hold.
struct Limits {
  std::size_t nodes;
  std::size_t parameter_bytes;
  std::int64_t stores;
  std::int64_t reductions;
  /// The longest axis that a graph can fold along.
  std::int64_t row_length;
  /// Whether it runs a plan that is `in_order`.
  bool keeps_order = false;
};
Limits limits_of(const Queue& queue);

}  // namespace hetra::engine
