#pragma once

#include <string>

namespace hetra::python {

/// The example of a docstring that comes from a table.
struct Example {
  const char* data;        ///< The arguments of `asarray` that make `x`.
  const char* expression;  ///< The arguments of `print`.
  const char* output;

  std::string section() const {
    return std::string("Examples\n--------\n>>> import hetra.tensor as ht\n>>> x = ht.asarray(") +
           data + ")\n>>> print(" + expression + ")\n" + output + "\n";
  }
};

}  // namespace hetra::python
