#pragma once

// The C++ type that holds an element of each DType.

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "hetra/dtype.hpp"

namespace hetra {

/// A byte that is 0 or 1. Loops over `bool` do not vectorise, and `uint8_t` is taken.
using Bool = char8_t;

enum class Half : std::uint16_t {};

template <class Part>
struct Complex {
  Part re;
  Part im;
};

using ElementTypes = std::tuple<Bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                                std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, Half,
                                float, double, Complex<float>, Complex<double>>;

template <DType Type>
using TypeOf = std::tuple_element_t<index_of(Type), ElementTypes>;

template <class T, std::size_t Index = 0>
consteval DType dtype_of() {
  if constexpr (std::is_same_v<T, std::tuple_element_t<Index, ElementTypes>>) {
    return static_cast<DType>(Index);
  } else {
    return dtype_of<T, Index + 1>();
  }
}

/// Calls `visit.operator()<T>()` for each element type.
template <class Visit>
constexpr void for_each_type(const Visit& visit) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (visit.template operator()<std::tuple_element_t<Index, ElementTypes>>(), ...);
  }(std::make_index_sequence<kDTypes.size()>());
}

/// Calls `visit.operator()<T>()` for the element type of `dtype`.
template <class Visit>
void with_type(DType dtype, const Visit& visit) {
  for_each_type([&]<class T>() {
    if (dtype == dtype_of<T>()) visit.template operator()<T>();
  });
}

}  // namespace hetra
