#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <variant>

#include "hetra/array.hpp"

namespace hetra {

/// Python's `start:stop:step`.
struct Slice {
  std::optional<std::int64_t> start = std::nullopt;
  std::optional<std::int64_t> stop = std::nullopt;
  std::int64_t step = 1;
};
/// Inserts an axis of length one.
struct NewAxis {};
/// Stands for all the axes that no other index takes.
struct Ellipsis {};

using Index = std::variant<std::int64_t, Slice, NewAxis, Ellipsis>;

/// The view `x[indices]`.
HETRA_API Array index(const Array& x, std::span<const Index> indices);
inline Array index(const Array& x, std::initializer_list<Index> indices) {
  return index(x, std::span(indices.begin(), indices.size()));
}

/// `target[...] = value`, with broadcasting and conversion. The two may overlap, but must be on
/// one queue.
HETRA_API void assign(const Array& target, const Operand& value);

/// Like `assign`, between any two devices. Host memory may be touched again once it returns.
HETRA_API void transfer(const Array& target, const Array& source);

}  // namespace hetra
