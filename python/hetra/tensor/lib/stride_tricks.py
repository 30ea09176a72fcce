"""Views whose elements overlap."""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._typing import Axes, Shape

__all__ = ["sliding_window_view"]


def sliding_window_view(x: usm_ndarray, /, window_shape: Shape, axis: Axes = None) -> usm_ndarray:
    """Return a read-only view of each window along these axes, or all. Its axes come last."""
    axes = range(getattr(x, "ndim", 0)) if axis is None else axis
    return _core.sliding_window_view(x, window_shape, axes)
