"""Sums of products."""

from collections.abc import Sequence

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import DTypeLike

__all__ = ["matmul", "tensordot", "vecdot"]


def matmul(
    x1: usm_ndarray,
    x2: usm_ndarray,
    /,
    out: usm_ndarray | None = None,
    dtype: DTypeLike = None,
    order: str = "K",
) -> usm_ndarray:
    """Return the products of two stacks of matrices, which broadcast.

    A vector stands for a row on the left and for a column on the right. With `dtype`, the factors
    are converted to it first.
    """
    return _core.matmul(x1, x2, out, dtype, order)


def tensordot(
    x1: usm_ndarray, x2: usm_ndarray, /, axes: int | Sequence[Sequence[int]] = 2
) -> usm_ndarray:
    """Return the sums of products over two lists of axes.

    A number stands for so many last axes of `x1` and first axes of `x2`.
    """
    return _core.tensordot(x1, x2, axes)


def vecdot(x1: usm_ndarray, x2: usm_ndarray, /, axis: int = -1) -> usm_ndarray:
    """Return the sums of `conj(x1) * x2` along an axis, which counts from the end."""
    return _core.vecdot(x1, x2, axis)
