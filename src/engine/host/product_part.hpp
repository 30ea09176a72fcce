#pragma once

// What the loops of products share.

#include <cstdint>
#include <type_traits>

namespace hetra::engine::host {

/// A thread's share of a `ProductPlan`: the same rows of some of its products.
struct ProductPart {
  std::int64_t first_item;
  std::int64_t end_item;
  std::int64_t first_row;
  std::int64_t end_row;
};

/// What the loops compute a `T` in. Unsigned integers give the same bits, and GCC 12 vectorises
/// running sums wrongly if each step converts them to unsigned and back.
template <class T>
using SummedAs =
    std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::type_identity<T>>::type;

}  // namespace hetra::engine::host
