#pragma once

// Arrays, shapes, types and devices as text.

#include <concepts>
#include <cstdint>
#include <ostream>
#include <string>

#include "hetra/array.hpp"

namespace hetra {

/// How arrays are printed. The fields mean what they do in `numpy.set_printoptions`.
struct PrintOptions {
  /// The characters in a line, after which a row is wrapped.
  std::int64_t linewidth = 75;
  /// How many elements a summary shows at each end of an axis.
  std::int64_t edgeitems = 3;
  /// An array of more elements than this is summarised.
  std::int64_t threshold = 1000;
  /// The most digits after the point.
  std::int64_t precision = 8;
  /// Whether small numbers are rounded to zero, and not given an exponent.
  bool suppress = false;
};

/// The options that hold now, for every thread. Python's are separate.
HETRA_API PrintOptions get_print_options();
/// Replaces them: `set_print_options({.precision = 3})`. Throws `Errc::value` for a negative one.
HETRA_API void set_print_options(const PrintOptions& options);

/// The elements as NumPy prints them, once the queue has computed them. Only those that show are
/// downloaded. Throws `Errc::value` for a negative option.
HETRA_API std::string to_string(const Array& x, const PrintOptions& options = get_print_options());

namespace detail {

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

template <class T>
concept Printable =
    std::derived_from<T, Array> || OneOf<T, Dims, DType, Scalar, Device, Queue> || NamedEnum<T>;

/// As NumPy prints a number: with the fewest digits that tell it from the others of its type.
HETRA_API std::string printed(const Scalar& number);

}  // namespace detail

/// Writes an array, shape, data type or scalar as NumPy does, or the name of a device, queue or
/// enumerator. An operator that a program defines for one of them is preferred to this.
template <detail::Printable T>
std::ostream& operator<<(std::ostream& stream, const T& value) {
  if constexpr (std::same_as<T, Scalar>) {
    return stream << detail::printed(value);
  } else {
    return stream << to_string(value);
  }
}

}  // namespace hetra
