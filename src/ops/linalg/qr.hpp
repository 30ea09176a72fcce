#pragma once

#include "hetra/linalg.hpp"

namespace hetra::linalg {

/// Which orthogonal factors a decomposition gives: none, their leading columns, or square ones.
enum class Factors : std::uint8_t { none, reduced, full };

/// The QR decomposition, of any size, of matrices that `SolverBatch::prepared` gave. With no
/// factors, `q` means nothing.
Qr factorize(const Array& x, Factors factors);

/// A matrix with the same singular values and right singular vectors. If `x` is tall and thin it
/// has far fewer rows: the triangular factors of blocks of `x`, one above the other.
Array without_spare_rows(const Array& x);

}  // namespace hetra::linalg
