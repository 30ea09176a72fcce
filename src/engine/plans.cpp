#include "engine/plans.hpp"

#include <algorithm>

namespace hetra::engine {

std::uint64_t SortPlan::infinity() const {
  return type == DType::float32 ? 0x7F800000 : type == DType::float64 ? 0x7FF0000000000000 : 0;
}

std::uint64_t SortPlan::flipped_bits() const {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(type) - 1);
  return (kind_of(type) == Kind::signed_integer ? sign : 0) ^ (descending ? 2 * sign - 1 : 0);
}

bool ProductPlan::suits_blas() const {
  return is_inexact(type) &&
         std::max({batch, m, n, k, a.pitch, b.pitch}) <= std::numeric_limits<int>::max();
}

}  // namespace hetra::engine
