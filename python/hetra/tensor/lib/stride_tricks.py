"""Views whose elements overlap."""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import Axes, Shape

__all__ = ["sliding_window_view"]


@fill_doc
def sliding_window_view(x: usm_ndarray, /, window_shape: Shape, axis: Axes = None) -> usm_ndarray:
    """Return a view of every window that fits in the array.

    Parameters
    ----------
    x
        The array.
    window_shape
        The window's length along each of the axes.
    axis
        The axis or axes along which the window slides, or None for all.

    Returns
    -------
    usm_ndarray
        A read-only view, whose first axes say where a window is, and whose last ones are the
        window's.

    Raises
    ------
    ValueError
        If there is not one length for each axis, or the window is longer than an axis.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> windows = ht.lib.stride_tricks.sliding_window_view(ht.asarray([1, 2, 4, 8]), 2)
    >>> print(windows)
    [[1 2]
     [2 4]
     [4 8]]
    >>> print(ht.mean(windows, axis=-1))
    [1.5 3.  6. ]
    """
    axes = range(getattr(x, "ndim", 0)) if axis is None else axis
    return _core.sliding_window_view(x, window_shape, axes)
