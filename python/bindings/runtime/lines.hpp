#pragma once

// Where the user's program is, for errors and profiles.

#include <string>

#include "bindings.hpp"

namespace hetra::python {

/// A place in Python code, which is cheap to take and spelled out only if need be.
class Line {
 public:
  /// The innermost that is not the package's own. It is empty if this thread runs no Python now.
  static Line current();

  /// Such as "/home/me/model.py:12", or nothing if it is empty.
  std::string text() const;

 private:
  nb::object code_;
  int instruction_ = 0;
};

void bind_lines(nb::module_& module);

}  // namespace hetra::python
