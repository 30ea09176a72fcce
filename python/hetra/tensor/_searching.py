"""Functions that find and pick elements."""

from typing import Literal

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import Axes, Operand

__all__ = ["argmax", "argmin", "count_nonzero", "nonzero", "searchsorted", "where"]


def argmin(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the position of the first least element, or of the first NaN.

    Over several axes, positions count those axes in C order.
    """
    return _core.argmin(x, axis, keepdims, out)


def argmax(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the position of the first greatest element, or of the first NaN.

    Over several axes, positions count those axes in C order.
    """
    return _core.argmax(x, axis, keepdims, out)


def where(
    condition: usm_ndarray,
    x1: Operand,
    x2: Operand,
    /,
    *,
    order: str = "K",
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return `x1` where `condition` is non-zero, and `x2` elsewhere. All three broadcast."""
    return _core.where(condition, x1, x2, out, order)


def count_nonzero(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return how many elements are not zero."""
    return _core.count_nonzero(x, axis, keepdims, out)


def nonzero(x: usm_ndarray, /) -> tuple[usm_ndarray, ...]:
    """Return, for each axis, the indices of the elements that are not zero, in C order."""
    return tuple(_core.nonzero(x))


def searchsorted(
    x1: usm_ndarray,
    x2: Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the positions at which the elements of `x2` would go in the sorted vector `x1`.

    `side` says whether an element goes to the left or to the right of those that equal it.
    If `x1` is not sorted, `sorter` gives the indices that sort it.
    """
    return _core.searchsorted(x1, x2, side, sorter)
