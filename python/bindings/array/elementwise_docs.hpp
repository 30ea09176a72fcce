#pragma once

#include <string>

#include "hetra/detail/op.hpp"

namespace hetra::python {

/// The docstring of an operation that has a function in `hetra.tensor`.
std::string docstring_of(Op op);

}  // namespace hetra::python
