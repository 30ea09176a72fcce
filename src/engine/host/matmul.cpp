// Matrix products on the host: OpenBLAS, or hetra's own loops for integers and for small or
// thin matrices.

#include <algorithm>

#include "base/blocking.hpp"
#include "engine/host/loops.hpp"
#include "engine/host/primitives.hpp"
#include "engine/host/tasks.hpp"
#include "engine/host/thin_product.hpp"
#include "engine/vendor/openblas.hpp"

namespace hetra::engine::host {
namespace {

using vendor::OpenBlas;

/// Up to this many multiplications, calling OpenBLAS costs more than it saves.
constexpr std::int64_t kSmallProduct = 1024;
constexpr std::int64_t kRowsAtOnce = 16;

// From cblas.h.
constexpr int kRowMajor = 101;
constexpr int kAsItIs = 111;
constexpr int kTransposed = 112;
constexpr int kLower = 122;

/// Whether it is a matrix times its own transpose, which is symmetric.
bool is_gram(const ProductPlan& plan) {
  return plan.a.data == plan.b.data && plan.a.is_transposed != plan.b.is_transposed &&
         plan.a.pitch == plan.b.pitch && plan.a.batch_stride == plan.b.batch_stride &&
         plan.m == plan.n;
}

/// Copies the lower triangle of a square matrix to the upper.
void mirror(const Queue& queue, DType type, std::byte* matrix, std::int64_t side) {
  constexpr std::int64_t kBand = 32;
  const std::int64_t size = size_of(type);
  const Copy copy = move_loops().copy[size_class(type)];
  const auto transpose = [&](std::int64_t row, std::int64_t column, std::int64_t rows,
                             std::int64_t columns) {
    if (columns == 0) return;
    copy({matrix + (row * side + column) * size, side, 1},
         {matrix + (column * side + row) * size, 1, side}, rows, columns);
  };
  for_each_item(queue, ceil_div(side, kBand), kBand * side * size, [&](std::int64_t band) {
    const std::int64_t first = band * kBand;
    const std::int64_t end = std::min(first + kBand, side);
    for (std::int64_t row = first; row < end; ++row) transpose(row, row + 1, 1, end - row - 1);
    transpose(first, end, end - first, side - end);
  });
}

void call_blas(const OpenBlas& blas, const ProductPlan& plan, std::int64_t item) {
  const std::int64_t size = size_of(plan.type);
  const auto call = [&](auto one, auto zero) {
    if (is_gram(plan)) {
      blas.call("cblas_?syrk", plan.type, kRowMajor, kLower,
                plan.a.is_transposed ? kTransposed : kAsItIs, static_cast<int>(plan.n),
                static_cast<int>(plan.k), one, plan.a.data + item * plan.a.batch_stride * size,
                static_cast<int>(plan.a.pitch), zero, plan.c + item * plan.m * plan.n * size,
                static_cast<int>(plan.n));
      return;
    }
    blas.call("cblas_?gemm", plan.type, kRowMajor, plan.a.is_transposed ? kTransposed : kAsItIs,
              plan.b.is_transposed ? kTransposed : kAsItIs, static_cast<int>(plan.m),
              static_cast<int>(plan.n), static_cast<int>(plan.k), one,
              plan.a.data + item * plan.a.batch_stride * size, static_cast<int>(plan.a.pitch),
              plan.b.data + item * plan.b.batch_stride * size, static_cast<int>(plan.b.pitch), zero,
              plan.c + item * plan.m * plan.n * size, static_cast<int>(plan.n));
  };
  if (plan.type == DType::float32) return call(1.0F, 0.0F);
  if (plan.type == DType::float64) return call(1.0, 0.0);
  const Element one = Scalar(1).to(plan.type);
  const Element zero;
  call(&one, &zero);
}

}  // namespace

void matmul(const Queue& queue, const ProductPlan& plan) {
  if (is_thin(plan)) return thin_product(queue, plan);
  const bool is_small = plan.m * plan.n <= kSmallProduct / plan.k;
  if (const OpenBlas* blas = plan.suits_blas() && !is_small ? OpenBlas::blas() : nullptr) {
    {
      const BlockingScope blocking;
      for (std::int64_t item = 0; item < plan.batch; ++item) call_blas(*blas, plan, item);
    }
    for (std::int64_t item = 0; item < plan.batch && is_gram(plan); ++item) {
      mirror(queue, plan.type, plan.c + item * plan.m * plan.n * size_of(plan.type), plan.n);
    }
    return;
  }
  const auto multiply = op_loops().product[index_of(plan.type)];
  const std::int64_t blocks = ceil_div(plan.m, kRowsAtOnce);
  const std::int64_t cost = std::min(plan.m, kRowsAtOnce) * plan.n * plan.k * size_of(plan.type);
  for_each_item(queue, plan.batch * blocks, cost, [&](std::int64_t item) {
    const std::int64_t first = item % blocks * kRowsAtOnce;
    multiply(plan, item / blocks, first, std::min(first + kRowsAtOnce, plan.m));
  });
}

}  // namespace hetra::engine::host
