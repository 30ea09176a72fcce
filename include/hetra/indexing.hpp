#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <variant>

#include "hetra/array.hpp"
#include "hetra/detail/op.hpp"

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

/// An array, which must outlive the call, holds integers or is a mask.
using Index = std::variant<std::int64_t, Slice, NewAxis, Ellipsis, const Array*>;

inline bool has_arrays(std::span<const Index> indices) {
  return std::ranges::any_of(
      indices, [](const Index& index) { return std::holds_alternative<const Array*>(index); });
}

/// `x[indices]` by NumPy's rules: a view, or with arrays among the indices a copy. Those are
/// checked, which waits for the queue.
HETRA_API Array index(const Array& x, std::span<const Index> indices);
inline Array index(const Array& x, std::initializer_list<Index> indices) {
  return index(x, std::span(indices.begin(), indices.size()));
}

/// `x[indices] = value`. If an element is named twice, which value it gets is unspecified.
HETRA_API void assign_at(const Array& x, std::span<const Index> indices, const Operand& value);

/// `x[indices] op= value`, in which every repeat of an index counts, as in NumPy's `ufunc.at`.
///
/// `op` is add, multiply, minimum, maximum, fmin, fmax, hypot, logaddexp, or a logical or bitwise
/// and, or or xor. The values are first converted to the type of `x`, within their kind; float16 is
/// merged in float32. They are grouped by the shapes and the device alone, so results repeat bit
/// for bit.
HETRA_API void reduce_at(Op op, const Array& x, std::span<const Index> indices,
                         const Operand& value);
inline void reduce_at(Op op, const Array& x, std::initializer_list<Index> indices,
                      const Operand& value) {
  reduce_at(op, x, std::span(indices.begin(), indices.size()), value);
}

/// What becomes of an index outside its axis. No mode waits for the queue.
enum class IndexMode : std::uint8_t {
  wrap,  ///< It is held within `-n` to `n - 1`, and if negative counts from the end.
  clip,  ///< It is held within 0 to `n - 1`.
};

template <>
inline constexpr auto kNames<IndexMode> =
    std::to_array<Named<IndexMode>>({{"wrap", IndexMode::wrap}, {"clip", IndexMode::clip}});

// `indices` is a vector of positions along `axis`, which may be left out if `x` is a vector.
HETRA_API Array take(const Array& x, const Array& indices, std::optional<std::int64_t> axis = {},
                     IndexMode mode = IndexMode::wrap, const Array* out = nullptr);
HETRA_API void put(const Array& x, const Array& indices, const Operand& values,
                   std::optional<std::int64_t> axis = {}, IndexMode mode = IndexMode::wrap);
/// Like `put`, but merges the values into the elements as `reduce_at` does.
HETRA_API void put_reduce(Op op, const Array& x, const Array& indices, const Operand& values,
                          std::optional<std::int64_t> axis = {}, IndexMode mode = IndexMode::wrap);

// `indices` has the rank of `x`, and its other axes broadcast with those of `x`.
HETRA_API Array take_along_axis(const Array& x, const Array& indices, std::int64_t axis = -1,
                                IndexMode mode = IndexMode::wrap);
HETRA_API void put_along_axis(const Array& x, const Array& indices, const Operand& values,
                              std::int64_t axis = -1, IndexMode mode = IndexMode::wrap);

}  // namespace hetra
