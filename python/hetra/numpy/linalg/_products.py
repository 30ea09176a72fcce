"""Chains of matrix products, and the forms that the Array API gives NumPy's other products."""

import functools
import itertools
import operator
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, deliver
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, DTypeLike, Result
from hetra.numpy.linalg._matrices import as_square_matrices
from hetra.numpy.linalg._solving import inv

__all__ = [
    "cross",
    "diagonal",
    "matmul",
    "matrix_power",
    "matrix_transpose",
    "multi_dot",
    "outer",
    "tensordot",
    "trace",
    "vecdot",
]


def _power(x: ndarray, n: int) -> Result:
    if n <= sys.maxsize:
        return primitives.linalg.matrix_power(x, n)
    high, low = divmod(n, sys.maxsize)  # The primitive's exponent has 64 bits.
    return _power(_power(x, sys.maxsize), high) @ _power(x, low)


@implements(np.linalg.matrix_power)
def matrix_power(a: ArrayLike, n: int) -> Result:
    x = as_square_matrices(a)
    if not hasattr(n, "__index__"):
        raise TypeError(f"exponent must be an integer, not {n!r}")
    n = operator.index(n)
    return _power(inv(x) if n < 0 else x, abs(n))


@functools.lru_cache(256)
def _cheapest_splits(*sides: int) -> dict[tuple[int, int], int]:
    """Return where to split each run `[i:j]` of a chain, whose matrix `i` has `sides[i]` rows."""
    count = len(sides) - 1
    costs = {(i, i + 1): 0 for i in range(count)}
    splits = {}
    for i, j in sorted(
        itertools.combinations(range(count + 1), 2), key=lambda run: run[1] - run[0]
    ):
        if j - i > 1:
            costs[i, j], splits[i, j] = min(
                (costs[i, k] + costs[k, j] + sides[i] * sides[k] * sides[j], k)
                for k in range(i + 1, j)
            )
    return splits


@implements(np.linalg.multi_dot)
def multi_dot(arrays: Sequence[ArrayLike], *, out: Any = None) -> Result:
    factors = [as_any_array(x) for x in arrays]
    if len(factors) < 2:
        raise ValueError(f"Expecting at least two arrays, not {len(factors)}")
    if len(factors) == 2:
        return hnp.dot(factors[0], factors[1], out=out)
    first, *middle, last = factors
    chain = [first[None] if first.ndim == 1 else first, *middle]
    chain.append(last[:, None] if last.ndim == 1 else last)
    for x in chain:
        if x.ndim != 2:
            raise LinAlgError(f"{x.ndim}-dimensional array given. Array must be two-dimensional")
    splits = _cheapest_splits(*map(len, chain), chain[-1].shape[1])

    def product(i: int, j: int, target: Any = None) -> Any:
        if j - i == 1:
            return chain[i]
        return hnp.dot(product(i, splits[i, j]), product(splits[i, j], j), target)

    shape = first.shape[:-1] + last.shape[1:]
    if len(shape) == 2:
        return product(0, len(chain), out)
    # For a vector at either end, `out` may or may not have an axis of length one.
    result = product(0, len(chain))
    if out is not None:
        deliver(result if out.ndim == 2 else result.reshape(shape), out, "no")
    return deliver(result.reshape(shape))


@implements(np.linalg.cross)
def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Result:
    a, b = as_any_array(x1), as_any_array(x2)
    if a.shape[axis] != 3 or b.shape[axis] != 3:
        raise ValueError(
            "Both input arrays must be (arrays of) 3-dimensional vectors, but along axis "
            f"{axis} they have lengths {a.shape[axis]} and {b.shape[axis]}"
        )
    return hnp.cross(a, b, axis=axis)


@implements(np.linalg.outer)
def outer(x1: ArrayLike, x2: ArrayLike, /) -> Result:
    a, b = as_any_array(x1), as_any_array(x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(
            f"Input arrays must be one-dimensional, but they have shapes {a.shape} and {b.shape}"
        )
    return hnp.outer(a, b)


@implements(np.linalg.diagonal)
def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Result:
    return hnp.diagonal(x, offset, -2, -1)


@implements(np.linalg.trace)
def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike = None) -> Result:
    return hnp.trace(x, offset, -2, -1, dtype)


@implements(np.linalg.matmul)
def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Result:
    return hnp.matmul(x1, x2)


@implements(np.linalg.matrix_transpose)
def matrix_transpose(x: ArrayLike, /) -> Result:
    return hnp.matrix_transpose(x)


@implements(np.linalg.tensordot)
def tensordot(x1: ArrayLike, x2: ArrayLike, /, *, axes: Any = 2) -> Result:
    return hnp.tensordot(x1, x2, axes)


@implements(np.linalg.vecdot)
def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Result:
    return hnp.vecdot(x1, x2, axis=axis)
