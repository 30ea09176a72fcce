"""Functions that find and pick elements."""

from typing import Literal

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import Axes, Operand

__all__ = ["argmax", "argmin", "count_nonzero", "nonzero", "searchsorted", "where"]


@fill_doc
def argmin(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the position of the first least element, or of the first NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An int64 array without the reduced axes. Over several axes, positions count those in C
        order.

    Raises
    ------
    ValueError
        If a reduced axis is empty, or `out` does not suit the result.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[3, 9, 1], [8, 0, 5]])
    >>> print(ht.argmin(x), ht.argmin(x, axis=1))
    4 [2 1]
    """
    return _core.argmin(x, axis, keepdims, out)


@fill_doc
def argmax(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the position of the first greatest element, or of the first NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An int64 array without the reduced axes. Over several axes, positions count those in C
        order.

    Raises
    ------
    ValueError
        If a reduced axis is empty, or `out` does not suit the result.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[3, 9, 9], [8, 0, 5]])
    >>> print(ht.argmax(x), ht.argmax(x, axis=1))
    1 [1 0]
    """
    return _core.argmax(x, axis, keepdims, out)


@fill_doc
def where(
    condition: usm_ndarray,
    x1: Operand,
    x2: Operand,
    /,
    *,
    order: str = "K",
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return `x1` where `condition` is not zero, and `x2` elsewhere.

    Parameters
    ----------
    condition
        An array of any type.
    x1, x2
        Arrays or numbers. They broadcast with each other and with `condition`.
    {order_like}
    {out}

    Returns
    -------
    usm_ndarray
        An array of the type to which `x1` and `x2` promote.

    Raises
    ------
    ValueError
        If the shapes do not broadcast, or `out` does not suit the result.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([-2, 5, -1])
    >>> print(ht.where(x > 0, x, 0))
    [0 5 0]
    """
    return _core.where(condition, x1, x2, out, order)


@fill_doc
def count_nonzero(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return how many elements are not zero.

    Parameters
    ----------
    x
        The array. NaN is not zero.
    {axis}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An int64 array without the reduced axes.

    Raises
    ------
    {bad_out}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.count_nonzero(ht.asarray([[0, 7, 0], [1, 2, 0]]), axis=1))
    [1 2]
    """
    return _core.count_nonzero(x, axis, keepdims, out)


def nonzero(x: usm_ndarray, /) -> tuple[usm_ndarray, ...]:
    """Return the indices of the elements that are not zero. This waits for the queue.

    Parameters
    ----------
    x
        The array.

    Returns
    -------
    tuple
        An int64 vector for each axis. The elements come in C order, and `x[nonzero(x)]` gives them.

    Raises
    ------
    ValueError
        If `x` has no axes.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> rows, columns = ht.nonzero(ht.asarray([[0, 7, 0], [1, 0, 2]]))
    >>> print(rows, columns)
    [0 1 1] [1 0 2]
    """
    return tuple(_core.nonzero(x))


@fill_doc
def searchsorted(
    x1: usm_ndarray,
    x2: Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the positions at which the elements of `x2` would go in the sorted vector `x1`.

    Parameters
    ----------
    x1
        A vector in ascending order. That is not checked.
    x2
        An array or a number.
    side
        Whether an element goes to the "left" or to the "right" of those that equal it.
    sorter
        If `x1` is not sorted, the indices that sort it.

    Returns
    -------
    usm_ndarray
        An int64 array with the shape of `x2`.

    Raises
    ------
    ValueError
        If `x1` is not a vector, or `sorter` is not integers of its shape.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> edges, x = ht.asarray([10, 20, 30]), ht.asarray([5, 20, 99])
    >>> print(ht.searchsorted(edges, x), ht.searchsorted(edges, x, side="right"))
    [0 1 3] [0 2 3]
    """
    return _core.searchsorted(x1, x2, side, sorter)
