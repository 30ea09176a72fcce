#pragma once

// For hetra.numpy. It is no part of the stable interface.

#include "hetra/array.hpp"

namespace hetra::linalg {

/// The R of a reduced QR decomposition. With `any_signs` its rows may be the negatives of LAPACK's,
/// and a tall matrix is then cut into blocks that are decomposed together.
HETRA_API Array triangular_factor(const Array& x, bool any_signs);

}  // namespace hetra::linalg
