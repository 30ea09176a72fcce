"""Cholesky, QR and singular value decompositions, and determinants."""

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy.linalg._eigenvalues import eigh, eigvalsh
from hetra.numpy.linalg._matrices import (
    Precision,
    adjoint,
    as_matrices,
    as_square_matrices,
    attempt,
)
from hetra.numpy.linalg._results import QRResult, SlogdetResult, SVDResult

__all__ = ["cholesky", "det", "qr", "slogdet", "svd", "svdvals"]

_DEPRECATED_MODES = {"full": "reduced", "f": "reduced", "economic": "economic", "e": "economic"}
SVD_FAILURE = "SVD did not converge"
# From this ratio of columns to rows, the primitive decomposes the transpose.
_WIDE = 2


@implements(np.linalg.cholesky)
def cholesky(a: ArrayLike, /, *, upper: bool = False) -> Result:
    x = as_square_matrices(a)
    precision = Precision(x)
    failure = "Matrix is not positive definite"
    factor = attempt(failure, primitives.linalg.cholesky, precision.widen(x), upper=bool(upper))
    return precision.narrow(factor)


def _reflectors(q: ndarray) -> tuple[ndarray, ndarray]:
    """Return the Householder vectors whose product is `q`, without their ones, and their scales.

    They are the lower factor, and the pivots, of an LU decomposition of `I - q` with no exchanges.
    """
    work = hnp.eye(q.shape[-2], q.shape[-1], dtype=q.dtype) - q
    for j in range(q.shape[-1]):
        pivot, vector = work[..., j, j, None, None], work[..., j + 1 :, j, None]
        # A true scale has a real part between 1 and 2, or is zero where nothing is reflected.
        reflects = pivot.real > 0.5
        vector[...] = hnp.where(reflects, vector / pivot, 0)
        pivot[...] = hnp.where(reflects, pivot, 0)
        work[..., j + 1 :, j + 1 :] -= vector * work[..., j, None, j + 1 :]
    return primitives.tril(work, k=-1), primitives.linalg.diagonal(work).copy()


def triangular_factor(x: ndarray, *, any_signs: bool = False) -> ndarray:
    """Return the R of a QR decomposition. It is quicker if its rows may have `any_signs`."""
    return native.adopted(_core.triangular_factor(x, any_signs), x)  # type: ignore[no-any-return]


@implements(np.linalg.qr)
def qr(a: ArrayLike, mode: str = "reduced") -> Result:
    if mode in _DEPRECATED_MODES:
        warn(f"The {mode!r} option is deprecated; use 'reduced' or 'raw'", DeprecationWarning)
        mode = _DEPRECATED_MODES[mode]
    elif mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"Unrecognized mode {mode!r}: use 'reduced', 'complete', 'r' or 'raw'")
    x = as_matrices(a)
    precision = Precision(x)
    if mode == "r":
        return precision.narrow(triangular_factor(precision.widen(x)))
    size = "complete" if mode == "complete" else "reduced"
    q, r = primitives.linalg.qr(precision.widen(x), mode=size)
    if mode == size:
        return QRResult(precision.narrow(q), precision.narrow(r))
    vectors, scales = _reflectors(q)
    packed = hnp.zeros(x.shape, r.dtype)
    packed[..., : r.shape[-2], :] = r
    packed[..., : q.shape[-1]] += vectors
    packed = precision.narrow(packed)
    return packed if mode == "economic" else (packed.mT, precision.narrow(scales))


def _hermitian_svd(x: ndarray) -> SVDResult:
    values, vectors = eigh(x)
    order = primitives.argsort(abs(values))[..., ::-1]
    values = primitives.take_along_axis(values, order, axis=-1)
    columns = primitives.broadcast_to(order[..., None, :], vectors.shape)
    u = primitives.take_along_axis(vectors, columns, axis=-1)
    return SVDResult(u, abs(values), adjoint(hnp.where(values[..., None, :] < 0, -u, u)))


def _factors(x: ndarray, full_matrices: bool) -> tuple[ndarray, ...]:
    """Return U, S and Vh. Like LAPACK, start a wide matrix with LQ, which settles the signs."""
    rows, columns = x.shape[-2:]
    if rows == 0 or rows >= columns or columns < _WIDE * rows:
        return primitives.linalg.svd(x, full_matrices=full_matrices)  # type: ignore[no-any-return]
    if not primitives.all(primitives.isfinite(x)):  # A vendor's QR may drop NaN.
        raise np.linalg.LinAlgError("there is an infinity or a NaN")
    q, r = primitives.linalg.qr(adjoint(x), mode="complete" if full_matrices else "reduced")
    u, s, rotation = primitives.linalg.svd(adjoint(r[..., :rows, :]))
    vh = adjoint(q)
    vh[..., :rows, :] = rotation @ vh[..., :rows, :]
    return u, s, vh


@implements(np.linalg.svd)
def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Result:
    x = as_matrices(a)
    if hermitian:
        return (
            _hermitian_svd(x) if compute_uv else primitives.sort(abs(eigvalsh(x)), descending=True)
        )
    precision = Precision(x)
    x = precision.widen(x)
    if not compute_uv:
        return precision.narrow(attempt(SVD_FAILURE, primitives.linalg.svdvals, x))
    factors = attempt(SVD_FAILURE, _factors, x, bool(full_matrices))
    return SVDResult(*map(precision.narrow, factors))


@implements(np.linalg.svdvals)
def svdvals(x: ArrayLike, /) -> Result:
    return svd(x, compute_uv=False)


@implements(np.linalg.slogdet)
def slogdet(a: ArrayLike) -> Result:
    x = as_square_matrices(a)
    precision = Precision(x)
    return SlogdetResult(*map(precision.narrow, primitives.linalg.slogdet(precision.widen(x))))


@implements(np.linalg.det)
def det(a: ArrayLike) -> Result:
    x = as_square_matrices(a)
    precision = Precision(x)
    return precision.narrow(primitives.linalg.det(precision.widen(x)))
