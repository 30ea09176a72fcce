"""Matrices with a pattern, and the diagonals and triangles of others."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, DeviceLike, DTypeLike, Result
from hetra.numpy._creation.filled import new_array, new_array_options

__all__ = [
    "diag",
    "diag_indices",
    "diag_indices_from",
    "diagflat",
    "diagonal",
    "eye",
    "fill_diagonal",
    "identity",
    "mask_indices",
    "trace",
    "tri",
    "tril",
    "tril_indices",
    "tril_indices_from",
    "triu",
    "triu_indices",
    "triu_indices_from",
    "vander",
]

Indices = tuple[ndarray, ...]


@implements(np.eye)
def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = float,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    rows, columns, k = map(operator.index, (N, N if M is None else M, k))
    return new_array(_core.eye(rows, columns, k, new_array_options(dtype, order)))


@implements(np.identity)
def identity(
    n: int, dtype: DTypeLike = None, *, device: DeviceLike = None, like: ArrayLike = None
) -> ndarray:
    return eye(n, dtype=dtype)


@implements(np.vander)
def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> ndarray:
    x = as_array(x)
    if x.ndim != 1:
        raise ValueError(f"x must be a one-dimensional array or sequence, not of shape {x.shape}")
    matrix = hnp.ones((len(x), len(x) if N is None else N), np.promote_types(x.dtype, int))
    powers = (matrix if increasing else matrix[:, ::-1])[:, 1:]
    factors = primitives.broadcast_to(x[:, None], powers.shape)
    powers[...] = primitives.cumulative_prod(factors, axis=1, dtype=matrix.dtype)
    return matrix


# Diagonals


@implements(np.diagonal)
def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    x = as_any_array(a)
    if x.ndim < 2:
        raise ValueError(f"diag requires an array of at least two dimensions, not shape {x.shape}")
    axes = (
        normalize_axis_index(axis1, x.ndim, "axis1"),
        normalize_axis_index(axis2, x.ndim, "axis2"),
    )
    if axes[0] == axes[1]:
        raise ValueError("axis1 and axis2 cannot be the same")
    matrices = primitives.moveaxis(x, axes, (-2, -1))
    view: ndarray = primitives.linalg.diagonal(matrices, offset=operator.index(offset))
    view.flags.writeable = False
    return view


@implements(np.trace)
def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike = None,
    out: Any = None,
) -> Result:
    return hnp.sum(diagonal(a, offset, axis1, axis2), -1, dtype, out)


@implements(np.diag)
def diag(v: ArrayLike, k: int = 0) -> ndarray:
    x, k = as_any_array(v), operator.index(k)
    if x.ndim == 2:
        return diagonal(x, k)
    if x.ndim != 1:
        raise ValueError(
            f"Input must be 1- or 2-d, not of shape {x.shape}; use diagflat or diagonal"
        )
    matrix = hnp.zeros((len(x) + abs(k),) * 2, x.dtype)
    primitives.linalg.diagonal(matrix, offset=k)[...] = x
    return matrix


@implements(np.diagflat)
def diagflat(v: ArrayLike, k: int = 0) -> Result:
    x = as_any_array(v)
    return x.__array_wrap__(diag(as_array(x).reshape(-1), k))


def _side_of(x: ndarray) -> int:
    if len(set(x.shape)) > 1:
        raise ValueError(f"All dimensions of input must be of equal length, not {x.shape}")
    return len(x)


@implements(np.fill_diagonal, writes=True)
def fill_diagonal(a: ArrayLike, val: ArrayLike, wrap: bool = False) -> None:
    if a.ndim < 2:
        raise ValueError(f"array must be at least 2-d, not of shape {a.shape}")
    x = as_array(a)
    if x.ndim > 2:
        _side_of(x)
    elif wrap and len(x) > x.shape[1]:
        x.flat[:: x.shape[1] + 1] = val
        return
    while x.ndim > 1:
        x = primitives.linalg.diagonal(x)
    if np.ndim(val):  # The values repeat if they are too few.
        x.flat = val
    else:
        x[...] = val


@implements(np.diag_indices)
def diag_indices(n: int, ndim: int = 2, *, device: DeviceLike = None) -> Indices:
    return (hnp.arange(n),) * ndim


@implements(np.diag_indices_from)
def diag_indices_from(arr: ArrayLike) -> Indices:
    if arr.ndim < 2:
        raise ValueError(f"input array must be at least 2-d, not of shape {arr.shape}")
    return diag_indices(_side_of(arr), arr.ndim)


# Triangles


@implements(np.tri)
def tri(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = float,
    *,
    device: DeviceLike = None,
    like: ArrayLike = None,
) -> ndarray:
    rows, columns = hnp.arange(N), hnp.arange(N if M is None else M)
    return as_array(rows[:, None] >= columns - operator.index(k), np.dtype(dtype))


def _triangle(keep: Callable[..., ndarray], m: ArrayLike, k: int) -> ndarray:
    x = as_array(m)
    if x.ndim == 0:
        raise TypeError("a triangle is taken from a matrix or a vector, not from one number")
    if x.ndim == 1:  # A vector stands for each row of a square.
        x = primitives.broadcast_to(x, x.shape * 2)
    return keep(x, k=operator.index(k))


@implements(np.tril)
def tril(m: ArrayLike, k: int = 0) -> ndarray:
    return _triangle(primitives.tril, m, k)


@implements(np.triu)
def triu(m: ArrayLike, k: int = 0) -> ndarray:
    return _triangle(primitives.triu, m, k)


@implements(np.mask_indices)
def mask_indices(
    n: int, mask_func: Callable[..., Any], k: Any = 0, *, device: DeviceLike = None
) -> Indices:
    indices: Indices = hnp.nonzero(mask_func(hnp.ones((n, n), int), k))
    return indices


@implements(np.tril_indices)
def tril_indices(n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None) -> Indices:
    indices: Indices = primitives.nonzero(tri(n, m, k, bool))
    return indices


@implements(np.triu_indices)
def triu_indices(n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None) -> Indices:
    indices: Indices = primitives.nonzero(~tri(n, m, operator.index(k) - 1, bool))
    return indices


def _matrix_shape(x: ArrayLike) -> tuple[int, int]:
    if x.ndim != 2:
        raise ValueError(f"input array must be 2-d, not of shape {x.shape}")
    return x.shape[0], x.shape[1]


@implements(np.tril_indices_from)
def tril_indices_from(arr: ArrayLike, k: int = 0) -> Indices:
    rows, columns = _matrix_shape(arr)
    return tril_indices(rows, k, columns)


@implements(np.triu_indices_from)
def triu_indices_from(arr: ArrayLike, k: int = 0) -> Indices:
    rows, columns = _matrix_shape(arr)
    return triu_indices(rows, k, columns)
