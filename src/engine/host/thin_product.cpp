#include "engine/host/thin_product.hpp"

#include <algorithm>
#include <optional>

#include "engine/host/product_loops.hpp"
#include "engine/host/tasks.hpp"
#include "hetra/memory.hpp"
#include "runtime/memory/block.hpp"

namespace hetra::engine::host {
namespace {

constexpr std::int64_t kMostRows = 8;
/// Shorter rows of the matrix leave the vector lanes idle.
constexpr std::int64_t kLeastColumns = 64;
/// A task reads at least this much of the matrix, and there are about so many if it is large.
constexpr std::int64_t kLeastTaskBytes = 256 << 10;
constexpr std::int64_t kTasks = 64;
/// The sums of a strip of columns stay in the second-level cache.
constexpr std::int64_t kStripBytes = 256 << 10;
/// A segment of the sums has at least so many terms, so that adding up the segments costs little.
constexpr std::int64_t kLeastSegment = 128;
constexpr std::int64_t kDotsAtOnce = 8;

/// `weights @ matrix`, of `m` by `k` and `k` by `n`.
class ThinProduct {
 public:
  ThinProduct(const Queue& queue, const ProductPlan& plan, std::int64_t item)
      : queue_(queue),
        type_(plan.type),
        size_(size_of(plan.type)),
        loops_(thin_product_loops()[index_of(plan.type)]),
        dots_(plan.conjugates_a ? loops_.conjugate_dots : loops_.dots),
        weights_(patch_of(plan.a, item)),
        matrix_(patch_of(plan.b, item)),
        output_(plan.c + item * plan.m * plan.n * size_),
        m_(plan.m),
        k_(plan.k),
        n_(plan.n) {
    // A column lies in memory as a row does, so the transposed product serves.
    if (n_ == 1 && m_ != 1) {
      std::swap(weights_, matrix_);
      std::swap(weights_.row_stride, weights_.stride);
      std::swap(matrix_.row_stride, matrix_.stride);
      std::swap(m_, n_);
    }
  }

  void run() {
    if (n_ != 1 && matrix_.stride == 1) return combine_rows();
    std::swap(matrix_.row_stride, matrix_.stride);
    dot_columns();
  }

 private:
  Patch patch_of(const Factor& factor, std::int64_t item) const {
    return {const_cast<std::byte*>(factor.data) + item * factor.batch_stride * size_,
            factor.row_stride(), factor.column_stride()};
  }

  Patch from(Patch patch, std::int64_t row, std::int64_t column) const {
    patch.data = static_cast<std::byte*>(patch.data) +
                 (row * patch.row_stride + column * patch.stride) * size_;
    return patch;
  }

  void combine_rows() const {
    const std::int64_t strips = ceil_div(m_ * n_ * size_, kStripBytes);
    by_segments(ceil_div(n_, strips),
                [&](std::byte* sums, std::int64_t first_column, std::int64_t columns,
                    std::int64_t first, std::int64_t length) {
                  loops_.combine({sums + first_column * size_, n_, 1}, from(weights_, 0, first),
                                 from(matrix_, first, first_column), m_, length, columns);
                });
  }

  /// `matrix_` has been transposed.
  void dot_columns() {
    std::optional<Memory> gathered;
    weights_.row_stride = 0;
    if (n_ != 1 && weights_.stride != 1) {
      const Patch dense{gathered.emplace(queue_, UsmKind::device, k_ * size_).impl().data, 0, 1};
      move_loops().copy[size_class(type_)](dense, weights_, 1, k_);
      weights_ = dense;
    }
    const std::int64_t width = round_up(ceil_div(kLeastTaskBytes, k_ * size_), kDotsAtOnce);
    by_segments(width, [&](std::byte* sums, std::int64_t first_column, std::int64_t columns,
                           std::int64_t first, std::int64_t length) {
      dots_(sums + first_column * size_, from(weights_, 0, first),
            from(matrix_, first_column, first), columns, length);
    });
  }

  /// Cuts the output into strips of `width` columns. If those are too few to share among threads,
  /// it also cuts the sums into segments, and adds up what `compute` gives for each.
  template <class Compute>
  void by_segments(std::int64_t width, const Compute& compute) const {
    const std::int64_t bytes = k_ * n_ * size_;
    if (bytes < 2 * kLeastTaskBytes) return compute(output_, 0, n_, 0, k_);
    const std::int64_t strips = ceil_div(n_, width);
    const std::int64_t wanted = ceil_div(std::min(kTasks, bytes / kLeastTaskBytes), strips);
    const std::int64_t length = round_up(ceil_div(k_, wanted), kLeastSegment);
    const std::int64_t segments = ceil_div(k_, length);
    const std::int64_t results = m_ * n_;
    std::optional<Memory> partials;
    std::byte* const sums =
        segments == 1
            ? output_
            : partials.emplace(queue_, UsmKind::device, segments * results * size_).impl().data;
    for_each_item(queue_, strips * segments, bytes / (strips * segments), [&](std::int64_t task) {
      const std::int64_t column = task % strips * width;
      const std::int64_t segment = task / strips;
      compute(sums + segment * results * size_, column, std::min(width, n_ - column),
              segment * length, std::min(length, k_ - segment * length));
    });
    if (segments != 1) add_segments(type_, output_, sums, segments, results);
  }

  const Queue& queue_;
  const DType type_;
  const std::int64_t size_;
  const ThinProductLoops& loops_;
  const ThinProductLoops::Dots dots_;
  Patch weights_;
  Patch matrix_;
  std::byte* const output_;
  std::int64_t m_;
  const std::int64_t k_;
  std::int64_t n_;
};

/// A stack of dot products, none of which is worth sharing among threads.
void short_dots(const Queue& queue, const ProductPlan& plan) {
  const ThinProductLoops& loops = thin_product_loops()[index_of(plan.type)];
  const std::int64_t size = size_of(plan.type);
  // The loop groups a lone row's sum differently, so the shapes alone must decide the runs.
  const std::int64_t run = ceil_div(kLeastTaskBytes / 4, plan.k * size);
  for_each_item(queue, ceil_div(plan.batch, run), 2 * run * plan.k * size, [&](std::int64_t task) {
    const std::int64_t begin = task * run;
    const std::int64_t end = std::min(begin + run, plan.batch);
    const auto rows = [&](const Factor& x, std::int64_t stride) {
      return Patch{const_cast<std::byte*>(x.data) + begin * x.batch_stride * size, x.batch_stride,
                   stride};
    };
    (plan.conjugates_a ? loops.conjugate_dots : loops.dots)(
        plan.c + begin * size, rows(plan.a, plan.a.column_stride()),
        rows(plan.b, plan.b.row_stride()), end - begin, plan.k);
  });
}

}  // namespace

bool is_thin(const ProductPlan& plan) {
  const std::int64_t most_rows = is_complex(plan.type) ? 2 : kMostRows;
  return plan.m == 1 || plan.n == 1 ||
         (plan.m <= most_rows && plan.n >= kLeastColumns && !plan.b.is_transposed);
}

bool has_long_rows(const ProductPlan& plan) {
  // From here on, vectors gain more than the loops take to start.
  constexpr std::int64_t kLeastLength = 16;
  if (plan.m == 1 && plan.n == 1) return plan.k >= kLeastLength;
  if (plan.m == 1) return plan.b.is_transposed ? plan.k >= kLeastLength : plan.n >= kLeastLength;
  return plan.n == 1 && (plan.a.is_transposed ? plan.m : plan.k) >= kLeastLength;
}

void add_segments(DType type, std::byte* output, std::byte* sums, std::int64_t segments,
                  std::int64_t results) {
  const Loop add = op_loops().apply[static_cast<std::size_t>(Op::add)][index_of(type)];
  while (segments > 1) {
    const std::int64_t pairs = segments / 2;
    segments -= pairs;
    add(segments == 1 ? output : sums, sums, sums + segments * results * size_of(type), nullptr,
        pairs * results);
  }
}

void thin_product(const Queue& queue, const ProductPlan& plan) {
  const auto multiply = [&](std::int64_t item) { ThinProduct(queue, plan, item).run(); };
  // The threads share either the items or each item.
  const std::int64_t bytes = std::max(plan.m, plan.n) * plan.k * size_of(plan.type);
  if (bytes < 2 * kLeastTaskBytes) {
    if (plan.m == 1 && plan.n == 1) return short_dots(queue, plan);
    return for_each_item(queue, plan.batch, bytes, multiply);
  }
  for (std::int64_t item = 0; item < plan.batch; ++item) multiply(item);
}

}  // namespace hetra::engine::host
