"""Functions that give an array another shape."""

from collections.abc import Sequence

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import Shape

__all__ = ["broadcast_to", "matrix_transpose", "permute_dims", "reshape"]


def broadcast_to(x: usm_ndarray, /, shape: Shape) -> usm_ndarray:
    """Return a view with the given shape. It is read-only if it repeats elements."""
    return _core.broadcast_to(x, shape)


def permute_dims(x: usm_ndarray, /, axes: Sequence[int]) -> usm_ndarray:
    """Return a view whose axis i is axis `axes[i]` of `x`."""
    return _core.permute_dims(x, axes)


def matrix_transpose(x: usm_ndarray, /) -> usm_ndarray:
    """Return a view with the last two axes swapped."""
    return _core.matrix_transpose(x)


def reshape(
    x: usm_ndarray, /, shape: Shape, *, order: str = "C", copy: bool | None = None
) -> usm_ndarray:
    """Return the elements, taken in `order`, in a new shape. One extent may be -1.

    The result is a view where it can be, unless `copy` is True. With `copy=False`, needing a copy
    is an error.
    """
    return _core.reshape(x, shape, order, copy)
