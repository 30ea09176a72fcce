#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "hetra/dims.hpp"

namespace hetra {
namespace detail {

template <class T>
concept Integral = std::integral<T> && !std::same_as<T, bool>;

/// Any integer. Unlike `std::int64_t`, neither `true` nor `{}` makes one.
struct Integer {
  template <Integral T>
  // NOLINTNEXTLINE(google-explicit-constructor): an integer stands for one.
  Integer(T given) : value(static_cast<std::int64_t>(given)) {}

  std::int64_t value;
};

}  // namespace detail

/// A `std::optional<Dims>` that a braced list also makes, as in `{.axes = {0, 1}}`. Empty braces
/// leave it without a value; `Dims{}` is a list of no axes.
class OptionalDims : public std::optional<Dims> {
 public:
  using std::optional<Dims>::optional;
  /// Has no value.
  OptionalDims() = default;
  // NOLINTBEGIN(google-explicit-constructor): these stand for the same list.
  /// Has the value of `dims`, if that has one.
  OptionalDims(const std::optional<Dims>& dims) : std::optional<Dims>(dims) {}
  /// Has these integers, unless there are none.
  OptionalDims(std::initializer_list<detail::Integer> list) {
    if (list.size() == 0) return;
    Dims& dims = emplace();
    for (const detail::Integer entry : list) dims.push_back(entry.value);
  }
  // NOLINTEND(google-explicit-constructor)

  // The standard's comparisons would take this class for a value, and not for an optional.

  /// Compares as optionals do.
  friend bool operator==(const OptionalDims& a, const std::optional<Dims>& b) {
    return static_cast<const std::optional<Dims>&>(a) == b;
  }
  /// Compares as optionals do.
  friend bool operator==(const OptionalDims& a, const OptionalDims& b) {
    return a == static_cast<const std::optional<Dims>&>(b);
  }
  /// Whether it has this value.
  friend bool operator==(const OptionalDims& a, const Dims& b) { return a && *a == b; }
  /// Whether it has no value.
  friend bool operator==(const OptionalDims& a, std::nullopt_t) { return !a; }
};

}  // namespace hetra
