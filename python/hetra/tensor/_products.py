"""Sums of products."""

from collections.abc import Sequence

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import DTypeLike

__all__ = ["matmul", "tensordot", "vecdot"]


@fill_doc
def matmul(
    x1: usm_ndarray,
    x2: usm_ndarray,
    /,
    out: usm_ndarray | None = None,
    dtype: DTypeLike = None,
    order: str = "K",
) -> usm_ndarray:
    """Return the matrix product `x1 @ x2`.

    Parameters
    ----------
    x1, x2
        Matrices, or stacks of them that broadcast. A vector stands for a row on the left and for a
        column on the right.
    {out}
    dtype
        A type to which the factors are converted first. By default it is the one to which they
        promote.
    {order_like}

    Returns
    -------
    usm_ndarray
        The products, without the axis that was added to a vector.

    Raises
    ------
    ValueError
        If `x1` has not as many columns as `x2` has rows, or `out` does not suit the result.
    TypeError
        If `dtype` is of a lower kind than a factor.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]])
    >>> print(ht.matmul(x, x))
    [[ 7 10]
     [15 22]]
    >>> print(x @ ht.asarray([1, 1]))
    [3 7]
    """
    return _core.matmul(x1, x2, out, dtype, order)


@fill_doc
def tensordot(
    x1: usm_ndarray, x2: usm_ndarray, /, axes: int | Sequence[Sequence[int]] = 2
) -> usm_ndarray:
    """Return the sums of products over pairs of axes.

    Parameters
    ----------
    x1, x2
        The arrays.
    axes
        A list of axes of `x1` and a list of axes of `x2`. A number stands for so many last axes of
        `x1` and first axes of `x2`.

    Returns
    -------
    usm_ndarray
        An array with the other axes of `x1`, and then those of `x2`.

    Raises
    ------
    ValueError
        If the axes do not pair up with equal lengths.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x, y = ht.ones((2, 3, 4)), ht.ones((3, 4, 5))
    >>> ht.tensordot(x, y).shape
    (2, 5)
    >>> ht.tensordot(x, y, axes=([1], [0])).shape
    (2, 4, 4, 5)
    """
    return _core.tensordot(x1, x2, axes)


@fill_doc
def vecdot(x1: usm_ndarray, x2: usm_ndarray, /, axis: int = -1) -> usm_ndarray:
    """Return the sums of `conj(x1) * x2` along an axis.

    Parameters
    ----------
    x1, x2
        Arrays that are equally long along `axis`. Their other axes broadcast.
    axis
        The axis to sum along. It must be negative, and counts from the end.

    Returns
    -------
    usm_ndarray
        An array without that axis.

    Raises
    ------
    ValueError
        If `axis` is not negative, or the lengths along it differ.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.vecdot(ht.asarray([[1, 2], [3, 4]]), ht.asarray([10, 1])))
    [12 34]
    """
    return _core.vecdot(x1, x2, axis)
