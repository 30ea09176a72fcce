#pragma once

// The types of the parameters in short_forms.hpp. A program never names them.

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "hetra/array.hpp"
#include "hetra/optional_dims.hpp"

namespace hetra::detail {

// NOLINTBEGIN(google-explicit-constructor): converting is what these are for.

/// A shape or some axes: an integer, several in braces, or a range of them.
struct Integers {
  Integers() = default;
  template <Integral... More>
  Integers(Integral auto first, More... more) : given{first, more...} {}
  template <std::ranges::input_range Range>
    requires Integral<std::ranges::range_value_t<Range>>
  Integers(const Range& range) {
    Dims& dims = given.emplace();
    for (const Integer entry : range) dims.push_back(entry.value);
  }

  Dims dims() const { return given.value_or(Dims()); }

  /// Has no value for `{}`.
  OptionalDims given;
};

/// `true` or `false`, and no other number.
struct Flag {
  Flag(std::same_as<bool> auto given) : value(given) {}

  bool value;
};

/// One fraction, or a list or range of them.
struct Fractions {
  Fractions(double fraction) : values{fraction}, is_single(true) {}
  Fractions(std::initializer_list<double> list) : values(list) {}
  template <std::convertible_to<std::span<const double>> Range>
  Fractions(const Range& range) : values(std::ranges::begin(range), std::ranges::end(range)) {}

  std::vector<double> values;
  bool is_single = false;
};

/// The widths of margins: one, a pair for before and after, or such a pair for each axis.
struct Widths {
  using Pair = std::pair<std::int64_t, std::int64_t>;

  Widths(Integral auto all) : Widths(all, all) {}
  Widths(Integer before, Integer after) : pairs{{before.value, after.value}} {}
  Widths(std::initializer_list<Pair> list) : pairs(list) {}

  std::vector<Pair> pairs;
};

// NOLINTEND(google-explicit-constructor)

inline void set_option(ArrayOptions& options, DType dtype) { options.dtype = dtype; }
inline void set_option(ArrayOptions& options, const Queue& queue) { options.queue = queue; }
inline void set_option(ArrayOptions& options, Device device) {
  options.queue = Queue::cached(device);
}
inline void set_option(ArrayOptions& options, UsmKind kind) { options.usm_kind = kind; }
inline void set_option(ArrayOptions& options, Order order) { options.order = order; }

/// What sets one field of ArrayOptions.
template <class T>
concept Option = requires(ArrayOptions options, const T& option) { set_option(options, option); };

template <Option... Options>
ArrayOptions options_of(const Options&... given) {
  ArrayOptions options;
  (set_option(options, given), ...);
  return options;
}

}  // namespace hetra::detail
