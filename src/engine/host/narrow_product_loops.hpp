#pragma once

#include <cstdint>

#include "engine/host/product_part.hpp"
#include "engine/plans.hpp"

namespace hetra::engine::host {

/// The rows and the columns of a result that one pass of `multiply_narrow` keeps in registers.
inline constexpr std::int64_t kNarrowSide = 4;

/// Computes a part of a product whose rows or sums are too short to fill vectors. It takes any
/// strides, and adds each result's terms in their order.
void multiply_narrow(const ProductPlan& plan, const ProductPart& part);

}  // namespace hetra::engine::host
