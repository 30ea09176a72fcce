#pragma once

#include "hetra/dtype.hpp"

namespace hetra {

/// The type in which the engines sort and search elements of `type`: one of 4 bytes or more.
constexpr DType sorted_as(DType type) {
  return size_of(type) >= 4 ? type : is_inexact(type) ? DType::float32 : DType::int32;
}

}  // namespace hetra
