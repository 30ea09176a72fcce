#pragma once

// A queue holds array operations back until something could see them, and then runs them fused.

#include "hetra/export.hpp"

namespace hetra {

/// Sets whether this thread's operations may be held back, and returns whether they could before.
/// They may to begin with, unless `HETRA_DEFER` is 0. Turning it off issues what is pending.
HETRA_API bool set_deferring(bool defers);

/// Calls `set_deferring` for the length of a scope.
class Deferring {
 public:
  /// Turns this thread's deferral on or off.
  explicit Deferring(bool defers) : outer_(set_deferring(defers)) {}
  Deferring(const Deferring&) = delete;
  Deferring& operator=(const Deferring&) = delete;
  /// Restores the earlier choice.
  HETRA_API ~Deferring();

 private:
  bool outer_;
};

}  // namespace hetra
