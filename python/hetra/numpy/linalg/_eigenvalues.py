"""Eigenvalues and eigenvectors."""

import functools
import math

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._dispatch import implements
from hetra.numpy._ndarray import ndarray
from hetra.numpy._primitives import primitives
from hetra.numpy._typing import ArrayLike, Result
from hetra.numpy.linalg._matrices import Precision, adjoint, as_square_matrices, attempt
from hetra.numpy.linalg._results import EighResult, EigResult

__all__ = ["eig", "eigh", "eigvals", "eigvalsh"]

_FAILURE = "Eigenvalues did not converge"
# How many times nearer to an eigenvalue's conjugate one eigenvalue must be than any other, to be
# taken for it. Those of a cluster are left as they were found.
_SEPARATION = 1000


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


class _Symmetry:
    """Restores what solving a real matrix in complex arithmetic blurs.

    An eigenvalue is real, or has its exact conjugate just after it, and so do the vectors.
    """

    def __init__(self, values: ndarray) -> None:
        own = hnp.arange(values.shape[-1])
        distances = abs(values[..., None].conj() - values[..., None, :])
        partner = primitives.argmin(distances, axis=-1)
        nearest = primitives.min(distances, axis=-1)
        second = primitives.min(hnp.where(partner[..., None] == own, math.inf, distances), axis=-1)
        partner = hnp.where(nearest * _SEPARATION < second, partner, -1)
        is_paired = (partner >= 0) & (primitives.take_along_axis(partner, partner, axis=-1) == own)
        is_second = is_paired & (partner != own) & (values.imag < 0)
        place = hnp.where(is_paired, hnp.minimum(own, partner), own)
        order = primitives.argsort(2 * place + is_second)
        self._source, self._is_real, self._is_second = (
            primitives.take_along_axis(x, order, axis=-1)[..., None, :]
            for x in (hnp.where(is_second, partner, own), partner == own, is_second)
        )

    def impose(self, columns: ndarray) -> ndarray:
        """Return matrices with a column for each eigenvalue, made symmetric."""
        source = primitives.broadcast_to(self._source, columns.shape)
        columns = primitives.take_along_axis(columns, source, axis=-1)
        columns = hnp.where(self._is_second, columns.conj(), columns)
        return hnp.where(self._is_real, columns.real, columns)  # type: ignore[no-any-return]


@functools.cache
def _real_spectra_are_real() -> bool:
    """Before NumPy 2.5, the results' type depends on their values."""
    return np.linalg.eigvals([[1.0]]).dtype.kind == "f"


def _general(a: ArrayLike, with_vectors: bool) -> list[ndarray]:
    """Return the eigenvalues, and perhaps the eigenvectors."""
    x = as_square_matrices(a)
    precision = Precision(x)
    x = precision.widen(x)
    if not primitives.all(primitives.isfinite(x)):
        raise np.linalg.LinAlgError("Array must not contain infs or NaNs")
    if with_vectors:
        values, *vectors = attempt(_FAILURE, primitives.linalg.eig, x)
    else:
        values, vectors = attempt(_FAILURE, primitives.linalg.eigvals, x), []
    found = [values, *vectors]
    if x.dtype.kind == "f":
        if primitives.any(values.imag):
            symmetry = _Symmetry(values)
            found = [
                symmetry.impose(values[..., None, :])[..., 0, :],
                *map(symmetry.impose, vectors),
            ]
        if _real_spectra_are_real() and not primitives.any(found[0].imag):
            found = [part.real for part in found]
    return [precision.narrow(part) for part in found]


@implements(np.linalg.eig)
def eig(a: ArrayLike) -> Result:
    return EigResult(*_general(a, with_vectors=True))


@implements(np.linalg.eigvals)
def eigvals(a: ArrayLike) -> Result:
    return _general(a, with_vectors=False)[0]
