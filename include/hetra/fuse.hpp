#pragma once

// Runs a program of array functions in as few passes over memory as it can.

#include <concepts>
#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "hetra/array.hpp"
#include "hetra/transcript.hpp"

namespace hetra {

/// While a Trace lives, this thread's element-wise functions and reductions only build a graph, and
/// their results stand for values yet to be computed. Any other use of such an array computes it on
/// the spot. Once the trace has ended, using one throws.
///
/// A trace that starts within another joins it, and does nothing of its own.
class HETRA_API Trace {
 public:
  /// Lets errors say where in the caller's program an array was made.
  class Locator {
   public:
    /// A number for the place that is running now.
    virtual std::size_t here() = 0;
    /// Names a place that `here` gave, such as "model.py:12".
    virtual std::string describe(std::size_t place) const = 0;

   protected:
    ~Locator() = default;
  };

  /// Starts the trace. `locator`, if given, must outlive it.
  explicit Trace(Locator* locator = nullptr);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  /// Ends it, and issues the writes that were made during it.
  ~Trace();

  /// `x` as an array of this trace. Other arrays can be used just as well, and stay usable.
  Array enter(const Array& x);
  /// Computes these arrays together, and makes each an ordinary one.
  void finish(std::span<Array* const> results);

  /// Whether `x` belongs to the trace that this thread is running.
  static bool is_traced(const Array& x);

 private:
  class State;
  std::unique_ptr<State> state_;
};

namespace detail {

template <class T>
concept TupleLike = requires { typename std::tuple_size<T>::type; };

template <class T>
concept Iterable = requires(T& range) { range.begin() != range.end(); } || std::ranges::range<T>;

/// Adds the address of each array within `result`.
template <class T>
void find_arrays(T& result, SmallVector<Array*, 4>& arrays) {
  if constexpr (std::convertible_to<T&, Array&>) {
    Array& array = result;
    if (array.has_value()) arrays.push_back(&array);
  } else if constexpr (Iterable<T>) {
    for (auto&& part : result) detail::find_arrays(part, arrays);
  } else if constexpr (TupleLike<T>) {
    std::apply([&](auto&... parts) { (detail::find_arrays(parts, arrays), ...); }, result);
  } else if constexpr (requires {
                         result.has_value();
                         *result;
                       }) {
    if (result.has_value()) detail::find_arrays(*result, arrays);
  }
}

}  // namespace detail

/// Calls `function` under a Trace, as Python's `fuse` does, and gives its result. That is nothing,
/// an array, or arrays in pairs, tuples, ranges and optionals, where other values may stand beside
/// them. Any other array that the call made throws `Errc::trace` if it is used later.
template <class Function, class... Arguments>
auto call_fused(const Function& function, Arguments&&... arguments) {
  Trace trace;
  if constexpr (std::is_void_v<std::invoke_result_t<const Function&, Arguments...>>) {
    function(std::forward<Arguments>(arguments)...);
    trace.finish({});
  } else {
    auto result = function(std::forward<Arguments>(arguments)...);
    SmallVector<Array*, 4> arrays;
    detail::find_arrays(result, arrays);
    trace.finish(arrays);
    return result;
  }
}

}  // namespace hetra
