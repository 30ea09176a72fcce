"""Linear systems, least squares and inverses."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, Result
from hetra.numpy.linalg._decompositions import SVD_FAILURE, svd, triangular_factor
from hetra.numpy.linalg._matrices import (
    Precision,
    adjoint,
    as_matrices,
    as_square_matrices,
    attempt,
)

__all__ = ["inv", "lstsq", "matrix_rank", "pinv", "solve", "tensorinv", "tensorsolve"]

_SINGULAR = "Singular matrix"
# From this ratio of rows to columns, least squares start with a QR decomposition.
_TALL = 2


@implements(np.linalg.solve)
def solve(a: ArrayLike, b: ArrayLike) -> Result:
    matrices, sides = as_square_matrices(a), as_any_array(b)
    if sides.ndim == 0:
        raise ValueError("solve needs a vector or matrices on the right-hand side, not a number")
    precision = Precision(matrices, sides)
    operands = as_array(matrices, precision.working), precision.widen(sides)
    solution = precision.narrow(attempt(_SINGULAR, primitives.linalg.solve, *operands))
    return solution if type(sides) is ndarray else solution.view(type(sides))


@implements(np.linalg.inv)
def inv(a: ArrayLike) -> Result:
    x = as_square_matrices(a)
    precision = Precision(x)
    return precision.narrow(attempt(_SINGULAR, primitives.linalg.inv, precision.widen(x)))


@implements(np.linalg.tensorsolve)
def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Sequence[int] | None = None) -> Result:
    x, sides = as_any_array(a), as_array(b)
    if axes is not None:
        x = primitives.moveaxis(x, tuple(axes), tuple(range(-len(axes), 0)))
    shape = x.shape[sides.ndim :]
    unknowns = math.prod(shape)
    if x.size != unknowns**2:
        raise LinAlgError(
            f"tensorsolve needs as many equations as unknowns, but axes {shape} of {x.shape} give "
            f"{unknowns} unknowns"
        )
    return solve(x.reshape(unknowns, unknowns), sides.reshape(-1)).reshape(shape)


@implements(np.linalg.tensorinv)
def tensorinv(a: ArrayLike, ind: int = 2) -> Result:
    x = as_array(a)
    if ind <= 0:
        raise ValueError(f"Invalid ind argument: it counts leading axes, and cannot be {ind}")
    leading, trailing = x.shape[:ind], x.shape[ind:]
    return inv(x.reshape(math.prod(leading), math.prod(trailing))).reshape(trailing + leading)


def _noise_level(x: ndarray, singular_values: ndarray) -> float:
    """Return the share of the largest singular value that rounding alone can leave."""
    return float(max(x.shape[-2:]) * np.finfo(singular_values.dtype).eps)


def _exceed(singular_values: ndarray, share: ArrayLike) -> ndarray:
    """Return which are more than `share` of the largest. Each matrix may have its own share."""
    share = share if isinstance(share, float) else as_array(share)[..., None]
    return singular_values > share * singular_values[..., :1]  # type: ignore[no-any-return]


@implements(np.linalg.matrix_rank)
def matrix_rank(
    A: ArrayLike, tol: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = None
) -> Result:
    if tol is not None and rtol is not None:
        raise ValueError("`tol` and `rtol` can't be both set; pass one of them")
    x = as_array(A)
    if x.ndim < 2:
        return int(bool(primitives.any(x)))
    s = svd(x, compute_uv=False, hermitian=hermitian)
    if tol is not None:
        return hnp.sum(s > as_array(tol)[..., None], -1)
    return hnp.sum(_exceed(s, _noise_level(x, s) if rtol is None else rtol), -1)


@implements(np.linalg.pinv)
def pinv(
    a: ArrayLike, rcond: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = NO_VALUE
) -> Result:
    if rcond is not None and rtol is not NO_VALUE:
        raise ValueError("`rtol` and `rcond` can't be both set; pass one of them")
    x = as_matrices(a)
    share = rtol if rcond is None else rcond
    if share is NO_VALUE:  # NumPy's default suits only work in double precision.
        share = 1e-15 if x.sycl_device.has_aspect_fp64 else None
    if isinstance(share, float) and not hermitian:
        precision = Precision(x)
        inverse = attempt(SVD_FAILURE, primitives.linalg.pinv, precision.widen(x), rtol=share)
        return precision.narrow(inverse)
    u, s, vh = svd(x, full_matrices=False, hermitian=hermitian)
    counts = _exceed(s, _noise_level(x, s) if share is None else share)
    return (adjoint(vh) * hnp.where(counts, 1 / s, 0)[..., None, :]) @ adjoint(u)


def _fewer_equations(matrix: ndarray, sides: ndarray) -> tuple[ndarray, ndarray]:
    """Return a system with the same solutions, residuals and singular values, shorter if it can be.

    That is the triangular factor of the two together, so no tall orthogonal one is ever formed.
    """
    rows, columns = matrix.shape
    if rows < _TALL * (columns + sides.shape[1]) or sides.shape[1] > columns:
        return matrix, sides
    both = hnp.concatenate([matrix, sides], 1)
    # A vendor's QR may drop NaN, and any would spread it from one right-hand side to the next.
    if not primitives.all(primitives.isfinite(both)):
        return matrix, sides
    r = triangular_factor(both, any_signs=True)
    return r[:, :columns], r[:, columns:]


@implements(np.linalg.lstsq)
def lstsq(a: ArrayLike, b: ArrayLike, rcond: Any = None) -> Result:
    matrix, given = as_array(a), as_any_array(b)
    sides = given[:, None] if given.ndim == 1 else given
    if matrix.ndim != 2 or sides.ndim != 2 or len(matrix) != len(sides):
        raise LinAlgError(
            "Incompatible dimensions: lstsq takes a matrix, and a vector or matrix with as many "
            f"rows, not shapes {matrix.shape} and {given.shape}"
        )
    precision = Precision(matrix, sides)
    system, sides = _fewer_equations(precision.widen(matrix), precision.widen(sides))
    u, s, vh = attempt(SVD_FAILURE, primitives.linalg.svd, system, full_matrices=False)
    if rcond is None:
        rcond = _noise_level(matrix, s)
    elif not 0 < rcond < 1:  # LAPACK's rule.
        rcond = np.finfo(s.dtype).epsneg
    counts = _exceed(s, float(rcond))
    rank = hnp.sum(counts, dtype=np.int32)
    coordinates = adjoint(u) @ sides
    solution = adjoint(vh) @ (coordinates * hnp.where(counts, 1 / s, 0)[:, None])

    rows, columns = matrix.shape
    has_residuals = rows > columns and rank == columns
    misses = sides - u @ coordinates if has_residuals else sides[:, :0]
    residuals = primitives.vecdot(misses, misses, axis=-2).real
    solution = solution[:, 0] if given.ndim == 1 else solution
    return precision.narrow(solution), precision.narrow(residuals), rank, precision.narrow(s)
