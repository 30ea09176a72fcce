#pragma once

#include "engine/plans.hpp"
#include "hetra/queue.hpp"

namespace hetra::engine::host {

/// Whether a factor is a vector or a few rows. Reading the other then takes longer than the
/// arithmetic, and packing it first, as BLAS does, would read it twice.
bool is_thin(const ProductPlan& plan);

/// The shapes alone decide how the sums are grouped.
void thin_product(const Queue& queue, const ProductPlan& plan);

}  // namespace hetra::engine::host
