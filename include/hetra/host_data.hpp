#pragma once

// Numbers in the program's own variables, from which arrays are made.

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

#include "hetra/dims.hpp"
#include "hetra/dtype.hpp"
#include "hetra/export.hpp"
#include "hetra/scalar.hpp"

namespace hetra {

class Array;
struct ArrayOptions;

namespace detail {

template <class T>
constexpr bool is_of_kind(Kind kind) {
  switch (kind) {
    case Kind::boolean:
      return std::same_as<T, bool>;
    case Kind::unsigned_integer:
      return std::unsigned_integral<T> && !std::same_as<T, char>;
    case Kind::signed_integer:
      return std::signed_integral<T> && !std::same_as<T, char>;
    case Kind::real:
      return std::same_as<T, float> || std::same_as<T, double>;
    case Kind::complex:
      return std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;
  }
  return false;
}

/// The row of `kDTypes` for `T`, or the number of rows if it has none.
template <class T>
constexpr std::size_t row_of() {
  if constexpr (requires { sizeof(T); }) {
    for (std::size_t row = 0; row < kDTypes.size(); ++row) {
      if (is_of_kind<T>(kDTypes[row].kind) && kDTypes[row].size == sizeof(T)) return row;
    }
  }
  return kDTypes.size();
}

}  // namespace detail

/// A C++ type that has a DType: `bool`, an integer other than plain `char`, `float`, `double`, or
/// a `std::complex` of one of those two.
template <class T>
concept HasDType = (detail::row_of<std::remove_cv_t<T>>() < kDTypes.size());

/// The DType of a C++ type: `kDTypeOf<float>` is `DType::float32`.
template <HasDType T>
inline constexpr auto kDTypeOf = static_cast<DType>(detail::row_of<std::remove_cv_t<T>>());

/// An entry of a braced list such as `{{1, 2}, {3, 4}}`: a number, or another list. It is for
/// arguments only, since it does not keep an inner list alive.
class NestedList {
 public:
  // NOLINTBEGIN(google-explicit-constructor): braces stand for these.
  /// A number.
  template <HasDType T>
  NestedList(T number) : number_(Scalar::load(kDTypeOf<T>, &number)) {}
  /// A list.
  NestedList(std::initializer_list<NestedList> entries) : entries_(entries) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class HostData;

  std::optional<Scalar> number_;
  std::initializer_list<NestedList> entries_;
};

namespace detail {

/// How deep ranges of numbers nest in `T`; negative if it holds anything else. The limit is for
/// types such as a path, which is a range of itself.
template <class T, int kLimit = 8>
constexpr int nesting_of() {
  if constexpr (HasDType<T>) {
    return 0;
  } else if constexpr (kLimit > 0 && std::ranges::forward_range<const T>) {
    constexpr int kInner = nesting_of<std::ranges::range_value_t<const T>, kLimit - 1>();
    return kInner < 0 ? kInner : kInner + 1;
  } else {
    return -1;
  }
}

}  // namespace detail

/// An argument that gives the elements of a new array. Its C++ type decides the DType, so an `int`
/// gives int32 and a `float` float32. Like a `string_view`, it may point into its source.
class HETRA_API HostData {
 public:
  // NOLINTBEGIN(google-explicit-constructor): each of these stands for its numbers.

  /// A braced list, with a level of braces for each axis. Of mixed types the widest is taken, and
  /// among floating-point numbers integers do not count. Throws `Errc::value` if it is ragged.
  HostData(std::initializer_list<NestedList> list);

  /// A number, or a range of them such as a `std::vector`, `std::array` or `std::span`, or a range
  /// of such ranges. Throws `Errc::value` if it is ragged.
  template <class T>
    requires(detail::nesting_of<T>() >= 0)
  HostData(const T& numbers) : shape_(Dims(detail::nesting_of<T>(), -1)) {
    if constexpr (detail::nesting_of<T>() == 1 && std::ranges::contiguous_range<const T>) {
      first_ = std::ranges::data(numbers);
      dtype_ = kDTypeOf<std::ranges::range_value_t<const T>>;
      shape_[0] = std::ranges::distance(numbers);
    } else {
      gather(&numbers, 0);
    }
  }

  /// A pointer to numbers in C order, which needs a shape beside it.
  template <class Pointer>
    requires std::is_pointer_v<Pointer> && HasDType<std::remove_pointer_t<Pointer>>
  HostData(const Pointer& first)
      : first_(first), dtype_(kDTypeOf<std::remove_pointer_t<Pointer>>), is_pointer_(true) {}

  // NOLINTEND(google-explicit-constructor)

  /// A new array with a copy of the numbers, converted as by `astype`: what `asarray` calls.
  Array to_array(const std::optional<Dims>& shape, const ArrayOptions& options) const;

 private:
  /// Copies `*part`, which starts at `axis`. A null one only gives its type and extents of zero.
  template <class T>
  void gather(const T* part, std::size_t axis) {
    if constexpr (HasDType<T>) {
      dtype_ = kDTypeOf<T>;
      if (part != nullptr) append(part);
    } else {
      using Item = std::ranges::range_value_t<const T>;
      const std::int64_t count = part != nullptr ? std::ranges::distance(*part) : 0;
      note_extent(axis, count);
      if (count == 0) return gather<Item>(nullptr, axis + 1);
      for (const Item& item : *part) gather(&item, axis + 1);
    }
  }
  void gather_list(std::initializer_list<NestedList> list, std::size_t axis,
                   std::vector<Scalar>& numbers);
  /// Throws if an earlier row along `axis` had another length.
  void note_extent(std::size_t axis, std::int64_t extent);
  void append(const void* element);

  /// Null if the numbers are in `copied_`.
  const void* first_ = nullptr;
  std::vector<std::byte> copied_;
  Dims shape_;
  DType dtype_ = DType::float64;
  bool is_pointer_ = false;
};

}  // namespace hetra
