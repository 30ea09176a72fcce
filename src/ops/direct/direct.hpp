#pragma once

#include <cstdint>

#include "array/access.hpp"

namespace hetra::direct {

/// From here on, a planned pass gains more from fusion and threads than its planning costs.
inline constexpr std::int64_t kMostElements = 4096;

/// Whether work on the queue may go round its engine.
bool is_allowed(const Queue& queue);

/// The address of the first element, once all earlier work on the memory has been done.
inline std::byte* claim(const Array& x) {
  runtime::Block& block = x.memory().impl();
  block.claim(x.queue().impl());
  return block.data + x.layout().offset * size_of(x.dtype());
}

/// A new array in C order that has its memory already.
Array allocate(const Queue& queue, UsmKind kind, DType type, const Dims& shape);

}  // namespace hetra::direct
