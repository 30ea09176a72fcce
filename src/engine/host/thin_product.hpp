#pragma once

#include "engine/plans.hpp"
#include "hetra/queue.hpp"

namespace hetra::engine::host {

/// Whether a factor is a vector or a few rows. Reading the other then takes longer than the
/// arithmetic, and packing it first, as BLAS does, would read it twice.
bool is_thin(const ProductPlan& plan);

/// Whether a factor is a vector, and the other is contiguous for long enough to fill vector lanes.
bool has_long_rows(const ProductPlan& plan);

/// Adds up two or more `segments`, of `results` elements each, pairwise. It overwrites them.
void add_segments(DType type, std::byte* output, std::byte* sums, std::int64_t segments,
                  std::int64_t results);

/// The shapes alone decide how the sums are grouped.
void thin_product(const Queue& queue, const ProductPlan& plan);

}  // namespace hetra::engine::host
