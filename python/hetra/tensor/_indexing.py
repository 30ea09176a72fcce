"""Functions that read and write the elements that indices or a mask pick."""

from typing import Any, Literal, TypeAlias

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import Operand

__all__ = ["extract", "place", "put", "put_along_axis", "take", "take_along_axis"]

Mode: TypeAlias = Literal["wrap", "clip"]


def _values_for(x: usm_ndarray, values: Any) -> Any:
    if isinstance(values, usm_ndarray | int | float | complex) or not isinstance(x, usm_ndarray):
        return values
    return asarray(values, dtype=x.dtype, device=x.device)


@fill_doc
def take(
    x: usm_ndarray,
    indices: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    out: usm_ndarray | None = None,
    mode: Mode = "wrap",
) -> usm_ndarray:
    """Return the elements at a vector of positions along an axis.

    An index that is out of range is clamped, so that the call need not wait for the queue.
    `x[indices]` raises IndexError instead.

    Parameters
    ----------
    x
        The array.
    indices
        A vector of integers.
    {one_axis}
    {out}
    {mode}

    Returns
    -------
    usm_ndarray
        A copy of those elements, in which `axis` is as long as `indices`.

    Raises
    ------
    IndexError
        If `indices` are not integers, or the axis is empty.
    ValueError
        If `indices` is not a vector, `axis` is needed, or `out` does not suit the result.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([10, 20, 30])
    >>> indices = ht.asarray([0, -1, 99])
    >>> print(ht.take(x, indices))
    [10 30 30]
    >>> print(ht.take(x, indices, mode="clip"))
    [10 10 30]
    """
    return _core.take(x, indices, axis, mode, out)


@fill_doc
def put(
    x: usm_ndarray,
    indices: usm_ndarray,
    vals: Operand,
    /,
    *,
    axis: int | None = None,
    mode: Mode = "wrap",
) -> None:
    """Set the elements at a vector of positions along an axis to `vals`.

    An index that is out of range is clamped, as in `take`. If a position is given twice, it gets
    the later value.

    Parameters
    ----------
    x
        The array to change.
    indices
        A vector of integers.
    vals
        A number, or a list or array that broadcasts to what `take` would give. It is converted to
        the type of `x`.
    {one_axis}
    {mode}

    Raises
    ------
    IndexError
        If `indices` are not integers.
    ValueError
        If `x` is read-only, `axis` is needed, or `vals` does not broadcast.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([10, 20, 30])
    >>> ht.put(x, ht.asarray([0, 99]), [-1, -2])
    >>> print(x)
    [-1 20 -2]
    """
    _core.put(x, indices, _values_for(x, vals), axis, mode)


@fill_doc
def take_along_axis(
    x: usm_ndarray, indices: usm_ndarray, /, *, axis: int = -1, mode: Mode = "wrap"
) -> usm_ndarray:
    """Return the elements at positions along an axis that differ from row to row.

    Parameters
    ----------
    x
        The array.
    indices
        Integers, such as `argsort` gives, with as many axes as `x`. The other axes broadcast.
    axis
        The axis that the indices count along.
    {mode}

    Returns
    -------
    usm_ndarray
        A copy of those elements, in which `axis` is as long as in `indices`.

    Raises
    ------
    IndexError
        If `indices` are not integers.
    ValueError
        If `indices` has another number of axes than `x`.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[3, 9, 1], [8, 2, 5]])
    >>> print(ht.take_along_axis(x, ht.argmax(x, axis=1, keepdims=True)))
    [[9]
     [8]]
    """
    return _core.take_along_axis(x, indices, axis, mode)


@fill_doc
def put_along_axis(
    x: usm_ndarray, indices: usm_ndarray, /, values: Operand, *, axis: int = -1, mode: Mode = "wrap"
) -> None:
    """Set the elements at positions along an axis, which differ from row to row, to `values`.

    Parameters
    ----------
    x
        The array to change.
    indices
        Integers, with as many axes as `x`. The other axes broadcast.
    values
        A number, or a list or array that broadcasts to what `take_along_axis` would give.
    axis
        The axis that the indices count along.
    {mode}

    Raises
    ------
    IndexError
        If `indices` are not integers.
    ValueError
        If `x` is read-only, or `indices` has another number of axes.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[3, 9, 1], [8, 2, 5]])
    >>> ht.put_along_axis(x, ht.argmax(x, axis=1, keepdims=True), 0)
    >>> print(x)
    [[3 0 1]
     [0 2 5]]
    """
    _core.put_along_axis(x, indices, _values_for(x, values), axis, mode)


@fill_doc
def extract(condition: usm_ndarray, arr: usm_ndarray) -> usm_ndarray:
    """Return the elements where `condition` is not zero. This waits for the queue.

    Parameters
    ----------
    condition
        An array with the shape of `arr`.
    arr
        The array to pick from.

    Returns
    -------
    usm_ndarray
        A new vector, in C order.

    Raises
    ------
    ValueError
        If the shapes differ.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]])
    >>> print(ht.extract(x % 2 == 0, x))
    [2 4]
    """
    return _core.extract(condition, arr)


@fill_doc
def place(arr: usm_ndarray, mask: usm_ndarray, vals: usm_ndarray) -> None:
    """Set the elements of `arr` where `mask` is true, in C order, to those of the vector `vals`.

    Parameters
    ----------
    arr
        The array to change.
    mask
        An array with the shape of `arr`.
    vals
        A vector of values. If it runs out, it starts again.

    Raises
    ------
    ValueError
        If the shapes differ, `arr` is read-only, or `vals` is not a vector or is empty when there
        are elements to set.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([0, 5, 0, 0])
    >>> ht.place(x, x == 0, ht.asarray([1, 2]))
    >>> print(x)
    [1 5 2 1]
    """
    _core.place(arr, mask, vals)
