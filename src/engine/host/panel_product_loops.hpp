#pragma once

// The loop of matrix products that keeps a tile of the result in vector registers. It serves
// integers, which BLAS lacks, and matrices too small to repay its packing and its locks. As in
// BLAS, a multiplication and an addition are fused where the CPU can do that.

#include "engine/host/loops.hpp"
#include "engine/host/product_part.hpp"
#include "engine/plans.hpp"

namespace hetra::engine::host {

/// With `lower_only`, the results above the diagonal may be left unset.
using PanelProduct = void (*)(const ProductPlan& plan, const ProductPart& part, bool lower_only);

/// For the types of a `ProductPlan` that are not complex.
const PerType<PanelProduct>& panel_product_loops();

}  // namespace hetra::engine::host
