#pragma once

#include "hetra/linalg.hpp"

namespace hetra::linalg {

/// The reduced decomposition by the quickest route, for a caller who hides the vectors' signs.
Svd svd_with_any_signs(const Array& x);

}  // namespace hetra::linalg
