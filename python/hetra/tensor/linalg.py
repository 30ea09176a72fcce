"""Linear algebra on stacks of matrices, which are the last two axes.

Decompositions take floating-point types. Those that can fail wait for the queue, and raise
LinAlgError.
"""

from typing import Literal, NamedTuple

from numpy.linalg import LinAlgError

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._manipulation import matrix_transpose
from hetra.tensor._products import matmul, tensordot, vecdot
from hetra.tensor._typing import Axes, DTypeLike

__all__ = [
    "LinAlgError",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


class EigResult(NamedTuple):
    """What `eig` and `eigh` give. The vectors are columns."""

    eigenvalues: usm_ndarray
    eigenvectors: usm_ndarray


class QRResult(NamedTuple):
    """What `qr` gives."""

    Q: usm_ndarray
    R: usm_ndarray


class SlogdetResult(NamedTuple):
    """What `slogdet` gives."""

    sign: usm_ndarray
    logabsdet: usm_ndarray


class SVDResult(NamedTuple):
    """What `svd` gives."""

    U: usm_ndarray
    S: usm_ndarray
    Vh: usm_ndarray


def cholesky(x: usm_ndarray, /, *, upper: bool = False) -> usm_ndarray:
    """Return the lower, or upper, Cholesky factor of a positive definite matrix."""
    return _core.cholesky(x, upper)


def qr(x: usm_ndarray, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Return an orthonormal and an upper triangular factor. "complete" makes the first square."""
    if mode not in ("reduced", "complete"):
        raise ValueError(f"mode must be 'reduced' or 'complete', not {mode!r}")
    return QRResult(*_core.qr(x, mode == "complete"))


def svd(x: usm_ndarray, /, *, full_matrices: bool = True) -> SVDResult:
    """Return the singular value decomposition. `full_matrices` makes both factors square."""
    return SVDResult(*_core.svd(x, full_matrices))


def svdvals(x: usm_ndarray, /) -> usm_ndarray:
    """Return the singular values, the largest first."""
    return _core.svdvals(x)


def eigh(x: usm_ndarray, /) -> EigResult:
    """Return the ascending eigenvalues of a Hermitian matrix, and its eigenvectors.

    Only the lower triangle is read.
    """
    return EigResult(*_core.eigh(x))


def eigvalsh(x: usm_ndarray, /) -> usm_ndarray:
    """Return the eigenvalues that `eigh` gives."""
    return _core.eigvalsh(x)


def eig(x: usm_ndarray, /) -> EigResult:
    """Return the complex eigenvalues and eigenvectors of any square matrix, found on the host."""
    return EigResult(*_core.eig(x))


def eigvals(x: usm_ndarray, /) -> usm_ndarray:
    """Return the eigenvalues that `eig` gives."""
    return _core.eigvals(x)


def det(x: usm_ndarray, /) -> usm_ndarray:
    """Return the determinant."""
    return _core.det(x)


def slogdet(x: usm_ndarray, /) -> SlogdetResult:
    """Return the determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*_core.slogdet(x))


def solve(x1: usm_ndarray, x2: usm_ndarray, /) -> usm_ndarray:
    """Return the `x` for which `x1 @ x == x2`. `x2` is one vector, or a stack of matrices."""
    return _core.solve(x1, x2)


def inv(x: usm_ndarray, /) -> usm_ndarray:
    """Return the inverse."""
    return _core.inv(x)


def pinv(x: usm_ndarray, /, *, rtol: float | usm_ndarray | None = None) -> usm_ndarray:
    """Return the pseudo-inverse, leaving out the singular values that `matrix_rank` does."""
    return _core.pinv(x, rtol)


def matrix_rank(x: usm_ndarray, /, *, rtol: float | usm_ndarray | None = None) -> usm_ndarray:
    """Return how many singular values exceed `rtol` times the largest.

    By default `rtol` is the type's epsilon times the longer side.
    """
    return _core.matrix_rank(x, rtol)


def matrix_power(x: usm_ndarray, n: int, /) -> usm_ndarray:
    """Return the product of `n` copies of a square matrix, or of its inverse if `n` is negative."""
    return _core.matrix_power(x, n)


def diagonal(x: usm_ndarray, /, *, offset: int = 0) -> usm_ndarray:
    """Return a view of a diagonal, which is above the main one if `offset` is positive."""
    return _core.diagonal(x, offset)


def trace(x: usm_ndarray, /, *, offset: int = 0, dtype: DTypeLike = None) -> usm_ndarray:
    """Return the sum of a diagonal."""
    return _core.trace(x, offset, dtype)


def outer(x1: usm_ndarray, x2: usm_ndarray, /) -> usm_ndarray:
    """Return the matrix of the products of two vectors' elements."""
    return _core.outer(x1, x2)


def cross(x1: usm_ndarray, x2: usm_ndarray, /, *, axis: int = -1) -> usm_ndarray:
    """Return the cross products of vectors of three along an axis, which counts from the end."""
    return _core.cross(x1, x2, axis)


def vector_norm(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2
) -> usm_ndarray:
    """Return `sum(abs(x) ** ord) ** (1 / ord)`, or its limit; 0 counts the non-zero elements."""
    return _core.vector_norm(x, axis, keepdims, ord)


def matrix_norm(
    x: usm_ndarray, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] = "fro"
) -> usm_ndarray:
    """Return the Frobenius or nuclear norm, or the one that 1, 2 or inf induces.

    A negative `ord` takes the least column sum, singular value or row sum instead of the greatest.
    """
    return _core.matrix_norm(x, keepdims, ord)
