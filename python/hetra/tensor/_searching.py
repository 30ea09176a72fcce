"""Functions that find and pick elements."""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import Axes

__all__ = ["argmax", "argmin", "where"]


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
    x1: usm_ndarray | complex,
    x2: usm_ndarray | complex,
    /,
    *,
    order: str = "K",
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return `x1` where `condition` is non-zero, and `x2` elsewhere. All three broadcast."""
    return _core.where(condition, x1, x2, out, order)
