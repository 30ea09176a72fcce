"""Norms of vectors and matrices, and condition numbers."""

import contextlib
import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.linalg import LinAlgError

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Axes, Result
from hetra.numpy.linalg._decompositions import svdvals
from hetra.numpy.linalg._matrices import Precision, as_matrices, as_square_matrices
from hetra.numpy.linalg._solving import inv

__all__ = ["cond", "matrix_norm", "norm", "vector_norm"]

_FROBENIUS = (None, "fro", "f")


def _inexact(x: ndarray) -> ndarray:
    return x if x.dtype.kind in "fc" else as_any_array(x, np.float64)


def _euclidean(x: ndarray, axes: tuple[int, ...]) -> Result:
    """Sum the squares along one axis in a single pass, and then along the others."""
    if not axes:
        return abs(x)
    if len(axes) == x.ndim > 1 and (x.flags.c_contiguous or x.flags.f_contiguous):
        x, axes = x.ravel("K"), (0,)
    last = max(axes)
    squares = primitives.vecdot(x, x, axis=last - x.ndim)
    if x.dtype.kind == "c":
        squares = squares.real
    if len(axes) > 1:
        squares = primitives.sum(squares, axis=tuple(axis for axis in axes if axis != last))
    return hnp.sqrt(squares)


def _of_vectors(x: ndarray, order: Any, axes: tuple[int, ...]) -> Result:
    if isinstance(order, str):
        raise ValueError(f"Invalid norm order '{order}' for vectors")
    if order is None or order == 2:
        return _euclidean(x, axes)
    return deliver(primitives.linalg.vector_norm(x, axis=axes, ord=float(order)))


def _of_matrices(x: ndarray, order: Any, axes: tuple[int, ...]) -> Result:
    if axes[0] == axes[1]:
        raise ValueError(f"Duplicate axes given: a matrix needs two, not {axes}")
    if order in _FROBENIUS:
        return _euclidean(x, axes)
    x = primitives.moveaxis(x, axes, (-2, -1))
    if order in ("nuc", 2, -2):
        return _of_vectors(svdvals(x), 1 if order == "nuc" else order * math.inf, (x.ndim - 2,))
    if order in (1, -1, math.inf, -math.inf):
        return deliver(primitives.linalg.matrix_norm(x, ord=float(order)))
    raise ValueError(
        f"Invalid norm order for matrices: {order!r}; use 'fro', 'nuc', 1, -1, 2, -2, inf or -inf"
    )


def _with_axes(norms: Result, x: ndarray, axes: tuple[int, ...]) -> Result:
    """Put back the axes of `x` that were reduced, with length one."""
    shape = [1 if axis in axes else extent for axis, extent in enumerate(x.shape)]
    return deliver(as_any_array(norms).reshape(shape))


def _chosen_axes(axis: Any, ndim: int) -> tuple[int, ...]:
    if not isinstance(axis, tuple):
        try:
            axis = (int(axis),)
        except (TypeError, ValueError):
            message = f"'axis' must be None, an integer or a tuple of integers, not {axis!r}"
            raise TypeError(message) from None
    if len(axis) not in (1, 2):
        raise ValueError(
            f"Improper number of dimensions to norm: it takes one axis or two, not {len(axis)}"
        )
    return tuple(normalize_axis_index(one, ndim) for one in axis)


@implements(np.linalg.norm)
def norm(x: ArrayLike, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Result:
    array = _inexact(as_array(x))
    axes = tuple(range(array.ndim))
    if axis is None and ord is None:
        norms = _euclidean(array, axes)
    else:
        axes = _chosen_axes(axes if axis is None else axis, array.ndim)
        norms = (_of_vectors if len(axes) == 1 else _of_matrices)(array, ord, axes)
    return _with_axes(norms, array, axes) if keepdims else norms


@implements(np.linalg.vector_norm)
def vector_norm(
    x: ArrayLike, /, *, axis: Axes = None, keepdims: bool = False, ord: Any = 2
) -> Result:
    array = _inexact(as_array(x))
    axes = normalize_axis_tuple(range(array.ndim) if axis is None else axis, array.ndim)
    norms = _of_vectors(array, ord, axes)
    return _with_axes(norms, array, axes) if keepdims else norms


@implements(np.linalg.matrix_norm)
def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: Any = "fro") -> Result:
    return norm(x, ord, (-2, -1), keepdims)


def _replaced(x: ndarray, which: ArrayLike) -> ndarray:
    """Return a stack with the identity in place of some matrices, which a solver would refuse."""
    identity = hnp.eye(x.shape[-2], x.shape[-1], dtype=x.dtype)
    return hnp.where(as_array(which)[..., None, None], identity, x)  # type: ignore[no-any-return]


def _spread(x: ndarray, p: Any) -> ndarray:
    """Return the ratios of the extreme singular values: infinity for a matrix of zeros."""
    s = primitives.linalg.svdvals(x)
    largest, least = s[..., 0], s[..., -1]
    return hnp.where(largest == 0, math.inf, least / largest if p == -2 else largest / least)  # type: ignore[no-any-return]


@implements(np.linalg.cond)
def cond(x: ArrayLike, p: Any = None) -> Result:
    by_singular_values = p in (None, 2, -2)
    given = as_array(as_matrices(x) if by_singular_values else as_square_matrices(x))
    if 0 in given.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    precision = Precision(given)
    if by_singular_values:
        with contextlib.suppress(LinAlgError):  # Some element is not finite.
            return precision.narrow(_spread(precision.widen(given), p))
    is_unbounded = ~primitives.all(primitives.isfinite(given), axis=(-2, -1))
    matrices = _replaced(precision.widen(given), is_unbounded)
    if by_singular_values:
        ratios = _spread(matrices, p)
    else:
        is_unbounded = is_unbounded | (primitives.linalg.slogdet(matrices)[0] == 0)
        matrices = _replaced(matrices, is_unbounded)
        ratios = matrix_norm(matrices, ord=p) * matrix_norm(inv(matrices), ord=p)
    ratios = hnp.where(is_unbounded | hnp.isnan(ratios), math.inf, ratios)
    has_nan = primitives.any(primitives.isnan(given), axis=(-2, -1))
    return precision.narrow(hnp.where(has_nan, math.nan, ratios))
