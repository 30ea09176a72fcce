#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace hetra {

/// For `a >= 0` and `b > 0`.
template <std::integral T>
constexpr T ceil_div(T a, std::type_identity_t<T> b) {
  return a <= b ? T{a != 0} : (a - 1) / b + 1;  // Small work, the commonest, skips the division.
}

template <std::integral T>
constexpr T round_up(T a, std::type_identity_t<T> multiple) {
  return (a + multiple - 1) / multiple * multiple;
}

inline bool is_aligned(const void* pointer, std::int64_t alignment) {
  return (reinterpret_cast<std::intptr_t>(pointer) & (alignment - 1)) == 0;
}

}  // namespace hetra
