#pragma once

#include <cstdint>

namespace hetra::engine::host {

/// A thread's share of a `ProductPlan`: the same rows of some of its products.
struct ProductPart {
  std::int64_t first_item;
  std::int64_t end_item;
  std::int64_t first_row;
  std::int64_t end_row;
};

}  // namespace hetra::engine::host
