#pragma once

// A composed function spends some microseconds in Python before it computes anything, and on a few
// elements NumPy has finished by then. So on the host, such a call is delegated: NumPy's own
// function runs on views of the arrays, and its results are copied into hetra's.

#include "numpy/dispatcher.hpp"

namespace hetra::python::numpy {

/// Gives no object if the call is too large, is not for the host, or has an argument that is not
/// plain; if NumPy refuses it; or if its result is a new view. Nothing has been written then.
nb::object delegate(const Delegation& delegation, const Call& call);

}  // namespace hetra::python::numpy
