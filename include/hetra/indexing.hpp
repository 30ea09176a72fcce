#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "hetra/array.hpp"
#include "hetra/detail/op.hpp"
#include "hetra/optional_dims.hpp"

namespace hetra {

/// Python's `start:stop:step`.
struct Slice {
  /// The first position, which counts from the end if negative; by default an end of the axis.
  std::optional<std::int64_t> start = std::nullopt;
  /// The position before which it ends, likewise.
  std::optional<std::int64_t> stop = std::nullopt;
  /// The distance between positions, which is negative to go backwards.
  std::int64_t step = 1;
};
/// Inserts an axis of length one.
struct NewAxis {};
/// Stands for all the axes that no other index takes.
struct Ellipsis {};
/// Python's `None` as an index: `x(Slice{}, newaxis)`.
inline constexpr NewAxis newaxis;
/// Python's `...` as an index: `x(ellipsis, 0)`.
inline constexpr Ellipsis ellipsis;

/// One entry of an index. An array, which must outlive the call, holds integers or is a mask.
using Index = std::variant<std::int64_t, Slice, NewAxis, Ellipsis, const Array*>;

/// Whether an array is among the indices, so that `index` gives a copy.
inline bool has_arrays(std::span<const Index> indices) {
  return std::ranges::any_of(
      indices, [](const Index& index) { return std::holds_alternative<const Array*>(index); });
}

/// `x[indices]` by NumPy's rules: a view, or with arrays among the indices a copy. Those are
/// checked, which waits for the queue. Throws `Errc::index` for one that is out of range.
HETRA_API Array index(const Array& x, std::span<const Index> indices);
/// `index` for a braced list: `index(x, {0, Slice{.stop = 2}})`.
inline Array index(const Array& x, std::initializer_list<Index> indices) {
  return index(x, std::span(indices.begin(), indices.size()));
}

/// `x[indices] = value`. If an element is named twice, which value it gets is unspecified.
HETRA_API void assign_at(const Array& x, std::span<const Index> indices, const Operand& value);

/// What `x[key]` and `x(keys...)` give: the array that `index` does, with one more power. Assigning
/// to the expression itself, as in `x[0] = y` or `x[mask] += 1`, writes to `x`. Once it has a name,
/// as after `auto y = x[0]`, it is an Array like any other, and `y = z` makes `y` a view of `z`.
///
/// A mask or an array of indices is read even for an assignment. `assign_at` saves that.
class HETRA_API Indexed : public Array {
 public:
  /// `index(x, indices)`.
  Indexed(const Array& x, std::span<const Index> indices);
  /// Another view of the same elements.
  Indexed(const Indexed& other) : Array(other) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method, bugprone-unhandled-self-assignment)
  /// Makes this variable a view of `other`, as for any Array.
  Indexed& operator=(const Array& other) & {
    Array::operator=(other);
    origin_ = nullptr;
    return *this;
  }
  /// Makes this variable a view of `other`, as for any Array.
  Indexed& operator=(const Indexed& other) & { return *this = static_cast<const Array&>(other); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method, bugprone-unhandled-self-assignment)

  /// Writes an array or a number to the indexed elements, and throws as `assign` does.
  void operator=(const Operand& value) && { write(value); }
  /// Writes the numbers of a braced list to them: `x[0] = {1, 2, 3}`.
  void operator=(std::initializer_list<NestedList> list) &&;

#define HETRA_ASSIGNING_OPERATOR(symbol, name)                                                \
  /** Changes the indexed elements. One that is named twice changes once; see `reduce_at`. */ \
  void operator symbol(const Operand& value) && { update(Op::name, value); }
  HETRA_ASSIGNING_OPERATOR(+=, add)
  HETRA_ASSIGNING_OPERATOR(-=, subtract)
  HETRA_ASSIGNING_OPERATOR(*=, multiply)
  HETRA_ASSIGNING_OPERATOR(/=, divide)
  HETRA_ASSIGNING_OPERATOR(%=, remainder)
  HETRA_ASSIGNING_OPERATOR(&=, bitwise_and)
  HETRA_ASSIGNING_OPERATOR(|=, bitwise_or)
  HETRA_ASSIGNING_OPERATOR(^=, bitwise_xor)
  HETRA_ASSIGNING_OPERATOR(<<=, bitwise_left_shift)
  HETRA_ASSIGNING_OPERATOR(>>=, bitwise_right_shift)
#undef HETRA_ASSIGNING_OPERATOR

 private:
  struct Origin;

  void write(const Operand& value) const;
  void update(Op op, const Operand& value) const;

  /// What a copy was gathered from; null for a view.
  std::shared_ptr<const Origin> origin_;
};

namespace detail {

template <class Key>
Index index_from(const Key& key) {
  if constexpr (std::derived_from<Key, Array>) {
    return static_cast<const Array*>(&key);
  } else if constexpr (Integral<Key>) {
    // A huge unsigned index must not count from the end.
    const auto at = static_cast<std::int64_t>(key);
    return std::unsigned_integral<Key> && at < 0 ? INT64_MAX : at;
  } else {
    static_assert(std::is_class_v<Key> && std::convertible_to<Key, Index>,
                  "an index is an integer, a Slice, newaxis, ellipsis or an Array");
    return key;
  }
}

}  // namespace detail

template <class Key>
Indexed Array::operator[](const Key& key) const {
  return (*this)(key);
}

template <class... Keys>
Indexed Array::operator()(const Keys&... keys) const {
  return {*this, std::array<Index, sizeof...(Keys)>{detail::index_from(keys)...}};
}

/// Scatter-reduce: `x[indices] op= value`, in which every repeat of an index counts, as in NumPy's
/// `ufunc.at`. Throws `Errc::index` for one that is out of range, which waits for the queue.
///
/// `op` is add, multiply, minimum, maximum, fmin, fmax, hypot, logaddexp, or a logical or bitwise
/// and, or or xor. The values are first converted to the type of `x`, within their kind; float16 is
/// merged in float32. They are grouped by the shapes and the device alone, so results repeat bit
/// for bit.
HETRA_API void reduce_at(Op op, const Array& x, std::span<const Index> indices,
                         const Operand& value);
/// `reduce_at` for a braced list: `reduce_at(Op::add, x, {&rows, &columns}, 1)`.
inline void reduce_at(Op op, const Array& x, std::initializer_list<Index> indices,
                      const Operand& value) {
  reduce_at(op, x, std::span(indices.begin(), indices.size()), value);
}

/// What becomes of an index outside its axis. No mode waits for the queue.
enum class IndexMode : std::uint8_t {
  wrap,  ///< It is held within `-n` to `n - 1`, and if negative counts from the end.
  clip,  ///< It is held within 0 to `n - 1`.
};

/// The spelling of each IndexMode.
template <>
inline constexpr auto kNames<IndexMode> =
    std::to_array<Named<IndexMode>>({{"wrap", IndexMode::wrap}, {"clip", IndexMode::clip}});

/// The elements at a vector of positions along `axis`, which may be left out if `x` is a vector.
HETRA_API Array take(const Array& x, const Array& indices, std::optional<std::int64_t> axis = {},
                     IndexMode mode = IndexMode::wrap, const Array* out = nullptr);
/// Sets the elements that `take` reads to `values`. A position that is given twice gets the later
/// value.
HETRA_API void put(const Array& x, const Array& indices, const Operand& values,
                   std::optional<std::int64_t> axis = {}, IndexMode mode = IndexMode::wrap);
/// Like `put`, but merges the values into the elements as `reduce_at` does.
HETRA_API void put_reduce(Op op, const Array& x, const Array& indices, const Operand& values,
                          std::optional<std::int64_t> axis = {}, IndexMode mode = IndexMode::wrap);

/// The elements at positions along `axis` that differ from row to row. `indices` has the rank of
/// `x`, and its other axes broadcast with those of `x`.
HETRA_API Array take_along_axis(const Array& x, const Array& indices, std::int64_t axis = -1,
                                IndexMode mode = IndexMode::wrap);
/// Sets the elements that `take_along_axis` reads to `values`.
HETRA_API void put_along_axis(const Array& x, const Array& indices, const Operand& values,
                              std::int64_t axis = -1, IndexMode mode = IndexMode::wrap);

}  // namespace hetra
