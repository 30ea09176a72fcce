#pragma once

// Runs a program of array functions in as few passes over memory as it can.

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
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
    virtual std::string describe(std::size_t place) const = 0;

   protected:
    ~Locator() = default;
  };

  explicit Trace(Locator* locator = nullptr);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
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

/// Calls `function`, which gives an array or a range of them, under a trace.
template <class Function, class... Arguments>
auto call_fused(const Function& function, Arguments&&... arguments) {
  Trace trace;
  auto result = function(std::forward<Arguments>(arguments)...);
  SmallVector<Array*, 4> arrays;
  if constexpr (std::same_as<decltype(result), Array>) {
    arrays.push_back(&result);
  } else {
    for (Array& array : result) arrays.push_back(&array);
  }
  trace.finish(arrays);
  return result;
}

}  // namespace hetra
