"""Matrices of covariances and of correlation coefficients."""

from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import element_type
from hetra.numpy._base.typing import ArrayLike, DTypeLike, Result
from hetra.numpy._statistics.reducing import NO_FREEDOM, summing_type, warn_unless_positive

__all__ = ["corrcoef", "cov"]


def _variables(data: ArrayLike, name: str, rowvar: bool) -> ndarray:
    """Return a matrix with a row for each variable."""
    x = as_array(data)
    if x.ndim > 2:
        raise ValueError(f"{name} has more than 2 dimensions: its shape is {x.shape}")
    if x.ndim < 2:
        return as_array(x.reshape(1, x.size))
    # NumPy takes a `y` of one row for one variable, whatever `rowvar` says.
    return x if rowvar or (name == "y" and len(x) == 1) else x.T


def _weights(given: ArrayLike, name: str, observations: int) -> ndarray:
    weights = as_array(given, np.float64)
    if name == "fweights" and (weights != hnp.rint(weights)).any():
        raise TypeError("fweights must be integer")
    if weights.ndim > 1:
        raise RuntimeError(f"cannot handle multidimensional {name}")
    if weights.shape != (observations,):
        raise RuntimeError(
            f"incompatible numbers of samples and {name}: {observations} and {weights.size}"
        )
    if (weights < 0).any():
        raise ValueError(f"{name} cannot be negative")
    return weights


@implements(np.cov)
def cov(
    m: ArrayLike,
    y: ArrayLike = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike = None,
    aweights: ArrayLike = None,
    *,
    dtype: DTypeLike = None,
) -> ndarray:
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"ddof must be integer, not {ddof}")
    ddof = int(not bias if ddof is None else ddof)
    parts = [_variables(m, "m", rowvar), *([] if y is None else [_variables(y, "y", rowvar)])]
    if dtype is None:
        dtype = np.result_type(np.float64, *(part.dtype for part in parts))
    dtype = element_type(dtype)
    if dtype.kind not in "fc":
        raise TypeError(f"a covariance is not a whole number, so dtype cannot be {dtype}")
    if len(parts[0]) == 0:
        return as_array(hnp.empty((0, 0)))
    x = as_array(parts[0] if y is None else hnp.concatenate(parts), summing_type(dtype))

    observations = x.shape[1]
    freedom: Any = observations - ddof
    if fweights is None and aweights is None:
        weighted = deviations = x - hnp.mean(x, 1, keepdims=True)
    else:
        frequency = 1 if fweights is None else _weights(fweights, "fweights", observations)
        importance = 1 if aweights is None else _weights(aweights, "aweights", observations)
        weights = as_array(frequency * importance)
        deviations = x - as_array(hnp.average(x, 1, weights, keepdims=True), x.dtype)
        weighted = deviations * as_array(weights, x.real.dtype)
        total = weights.sum()
        freedom = total - ddof * ((weights * importance).sum() / total)
    warn_unless_positive(freedom, NO_FREEDOM)
    products = deviations @ (hnp.conjugate(weighted) if dtype.kind == "c" else weighted).T
    products /= hnp.maximum(freedom, 0)
    return as_array(primitives.squeeze(products), dtype)


@implements(np.corrcoef)
def corrcoef(
    x: ArrayLike, y: ArrayLike = None, rowvar: bool = True, *, dtype: DTypeLike = None
) -> Result:
    matrix = cov(x, y, rowvar, dtype=dtype)
    if matrix.ndim == 0:
        return matrix / matrix
    spread = hnp.sqrt(hnp.diagonal(matrix).real)
    matrix = matrix / spread[:, None] / spread
    # Rounding can take a coefficient just past 1.
    parts = matrix.view(spread.dtype)
    hnp.clip(parts, -1, 1, out=parts)
    return matrix
