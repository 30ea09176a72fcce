#pragma once

#include "hetra/linalg.hpp"

namespace hetra::linalg {

/// Which orthogonal factors a decomposition gives: none, their leading columns, or square ones.
enum class Factors : std::uint8_t { none, reduced, full };

/// The QR decomposition, of any size, of matrices that `SolverBatch::prepared` gave. With no
/// factors, `q` means nothing.
Qr factorize(const Array& x, Factors factors);

}  // namespace hetra::linalg
