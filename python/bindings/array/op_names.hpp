#pragma once

#include "bindings.hpp"
#include "hetra/detail/op.hpp"

namespace hetra::python {

/// The row of ops.def with this name, public or not.
Op op_named(nb::handle name);

}  // namespace hetra::python
