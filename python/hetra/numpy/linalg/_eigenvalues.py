"""Eigenvalues and eigenvectors."""

import functools

import numpy as np

from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy.linalg._matrices import Precision, adjoint, as_square_matrices, attempt
from hetra.numpy.linalg._results import EighResult, EigResult

__all__ = ["eig", "eigh", "eigvals", "eigvalsh"]

_FAILURE = "Eigenvalues did not converge"


def _in_lower_triangle(a: ArrayLike, triangle: str) -> ndarray:
    """Return Hermitian matrices whose lower triangles say what this triangle of `a` does."""
    if triangle.upper() not in ("L", "U"):
        raise ValueError(f"UPLO argument must be 'L' or 'U', not {triangle!r}")
    x = as_square_matrices(a)
    return x if triangle.upper() == "L" else adjoint(x)


@implements(np.linalg.eigh)
def eigh(a: ArrayLike, UPLO: str = "L") -> Result:
    x = _in_lower_triangle(a, UPLO)
    precision = Precision(x)
    found = attempt(_FAILURE, primitives.linalg.eigh, precision.widen(x))
    return EighResult(*map(precision.narrow, found))


@implements(np.linalg.eigvalsh)
def eigvalsh(a: ArrayLike, UPLO: str = "L") -> Result:
    x = _in_lower_triangle(a, UPLO)
    precision = Precision(x)
    return precision.narrow(attempt(_FAILURE, primitives.linalg.eigvalsh, precision.widen(x)))


@functools.cache
def _real_spectra_are_real() -> bool:
    """Before NumPy 2.5, the results' type depends on their values."""
    return np.linalg.eigvals([[1.0]]).dtype.kind == "f"


def _general(a: ArrayLike, with_vectors: bool) -> list[ndarray]:
    """Return the eigenvalues, and perhaps the eigenvectors."""
    x = as_square_matrices(a)
    precision = Precision(x)
    x = precision.widen(x)
    try:
        found = primitives.linalg.eig(x) if with_vectors else [primitives.linalg.eigvals(x)]
    except np.linalg.LinAlgError as error:
        is_finite = primitives.all(primitives.isfinite(x))
        message = f"{_FAILURE}: {error}" if is_finite else "Array must not contain infs or NaNs"
        raise np.linalg.LinAlgError(message) from None
    if x.dtype.kind == "f" and _real_spectra_are_real() and not primitives.any(found[0].imag):
        found = [part.real for part in found]
    return [precision.narrow(part) for part in found]


@implements(np.linalg.eig)
def eig(a: ArrayLike) -> Result:
    return EigResult(*_general(a, with_vectors=True))


@implements(np.linalg.eigvals)
def eigvals(a: ArrayLike) -> Result:
    return _general(a, with_vectors=False)[0]
