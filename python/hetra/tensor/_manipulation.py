"""Functions that give arrays another shape, and that join and repeat them."""

from collections.abc import Sequence

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import Axes, Shape

__all__ = [
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "squeeze",
    "stack",
    "swapaxes",
    "tile",
    "unstack",
]


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """Return the shape to which all of these broadcast.

    Parameters
    ----------
    *shapes
        The shapes. A number is the shape of a vector.

    Returns
    -------
    tuple
        The common shape.

    Raises
    ------
    ValueError
        If two lengths of an axis differ, and neither is 1.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.broadcast_shapes((5, 1), (3,), ())
    (5, 3)
    """
    return _core.broadcast_shapes(shapes)


def broadcast_arrays(*arrays: usm_ndarray) -> tuple[usm_ndarray, ...]:
    """Return views of the arrays that all have the shape to which they broadcast.

    Parameters
    ----------
    *arrays
        The arrays.

    Returns
    -------
    tuple
        A view of each. One that repeats elements is read-only.

    Raises
    ------
    ValueError
        If the shapes do not broadcast.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> rows, columns = ht.broadcast_arrays(ht.arange(2)[:, None], ht.arange(3))
    >>> print(rows)
    [[0 0 0]
     [1 1 1]]
    """
    return tuple(_core.broadcast_arrays(arrays))


def broadcast_to(x: usm_ndarray, /, shape: Shape) -> usm_ndarray:
    """Return a view with the given shape, which repeats the elements without copying them.

    Parameters
    ----------
    x
        The array.
    shape
        The new shape. It may add axes in front, and stretch those of length one.

    Returns
    -------
    usm_ndarray
        A view of `x`. It is read-only if it repeats elements.

    Raises
    ------
    ValueError
        If `x` does not broadcast to `shape`.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.broadcast_to(ht.arange(3), (2, 3))
    >>> print(x)
    [[0 1 2]
     [0 1 2]]
    >>> x.strides, x.flags.writable
    ((0, 1), False)
    """
    return _core.broadcast_to(x, shape)


def permute_dims(x: usm_ndarray, /, axes: Sequence[int]) -> usm_ndarray:
    """Return a view whose axis i is axis `axes[i]` of `x`.

    Parameters
    ----------
    x
        The array.
    axes
        Each axis of `x`, in the new order.

    Returns
    -------
    usm_ndarray
        A view of `x`.

    Raises
    ------
    ValueError
        If `axes` does not name each axis once.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.permute_dims(ht.zeros((2, 3, 4)), (2, 0, 1)).shape
    (4, 2, 3)
    """
    return _core.permute_dims(x, axes)


def matrix_transpose(x: usm_ndarray, /) -> usm_ndarray:
    """Return a view with the last two axes swapped.

    Parameters
    ----------
    x
        A matrix, or a stack of them.

    Returns
    -------
    usm_ndarray
        A view of `x`, the same as `x.mT`. Complex numbers are not conjugated.

    Raises
    ------
    ValueError
        If `x` has fewer than two axes.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.matrix_transpose(ht.zeros((5, 2, 3))).shape
    (5, 3, 2)
    """
    return _core.matrix_transpose(x)


def reshape(
    x: usm_ndarray, /, shape: Shape, *, order: str = "C", copy: bool | None = None
) -> usm_ndarray:
    """Return the same elements in a new shape.

    Parameters
    ----------
    x
        The array.
    shape
        The new shape. One length may be -1, and is then worked out from the others.
    order
        The order in which the elements are read and placed: "C" by rows, or "F" by columns.
    copy
        True always copies, False never does, and None copies where it must.

    Returns
    -------
    usm_ndarray
        A view of `x` where its strides allow one, and otherwise a copy.

    Raises
    ------
    ValueError
        If the number of elements would change, or `copy` is False and a copy is needed.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.reshape(ht.arange(6), (2, -1)))
    [[0 1 2]
     [3 4 5]]
    >>> print(ht.reshape(ht.arange(6), (2, 3), order="F"))
    [[0 2 4]
     [1 3 5]]
    """
    return _core.reshape(x, shape, order, copy)


@fill_doc
def expand_dims(x: usm_ndarray, /, axis: int | Sequence[int] = 0) -> usm_ndarray:
    """Return a view with new axes of length one.

    Parameters
    ----------
    x
        The array.
    axis
        The position of each new axis in the result.

    Returns
    -------
    usm_ndarray
        A view of `x`.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.expand_dims(ht.zeros((2, 3)), (0, -1)).shape
    (1, 2, 3, 1)
    """
    return _core.expand_dims(x, axis)


@fill_doc
def squeeze(x: usm_ndarray, /, axis: Axes = None) -> usm_ndarray:
    """Return a view without axes of length one.

    Parameters
    ----------
    x
        The array.
    axis
        The axis or axes to remove, or None for all that have length one.

    Returns
    -------
    usm_ndarray
        A view of `x`.

    Raises
    ------
    ValueError
        If one of these axes has another length.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.zeros((1, 3, 1))
    >>> ht.squeeze(x).shape, ht.squeeze(x, 0).shape
    ((3,), (3, 1))
    """
    return _core.squeeze(x, axis)


@fill_doc
def flip(x: usm_ndarray, /, *, axis: Axes = None) -> usm_ndarray:
    """Return a view with the elements in reverse order along some axes.

    Parameters
    ----------
    x
        The array.
    axis
        The axis or axes to reverse, or None for all.

    Returns
    -------
    usm_ndarray
        A view of `x`, with negative strides.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.flip(ht.asarray([[1, 2], [3, 4]]), axis=1))
    [[2 1]
     [4 3]]
    """
    return _core.flip(x, axis)


@fill_doc
def moveaxis(
    x: usm_ndarray, source: int | Sequence[int], destination: int | Sequence[int], /
) -> usm_ndarray:
    """Return a view with some axes moved, and the others in their order.

    Parameters
    ----------
    x
        The array.
    source
        The axis or axes to move.
    destination
        The position of each in the result.

    Returns
    -------
    usm_ndarray
        A view of `x`.

    Raises
    ------
    ValueError
        If `source` and `destination` are not equally long, or repeat an axis.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.moveaxis(ht.zeros((2, 3, 4)), 0, -1).shape
    (3, 4, 2)
    """
    return _core.moveaxis(x, source, destination)


@fill_doc
def swapaxes(x: usm_ndarray, /, axis1: int, axis2: int) -> usm_ndarray:
    """Return a view with two axes swapped.

    Parameters
    ----------
    x
        The array.
    axis1, axis2
        The axes to swap.

    Returns
    -------
    usm_ndarray
        A view of `x`.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> ht.swapaxes(ht.zeros((2, 3, 4)), 0, 2).shape
    (4, 3, 2)
    """
    return _core.swapaxes(x, axis1, axis2)


@fill_doc
def unstack(x: usm_ndarray, /, *, axis: int = 0) -> tuple[usm_ndarray, ...]:
    """Return a view of `x` at each position along an axis.

    Parameters
    ----------
    x
        The array.
    axis
        The axis to split along.

    Returns
    -------
    tuple
        As many views as the axis is long, each without that axis.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> left, right = ht.unstack(ht.asarray([[1, 2], [3, 4]]), axis=1)
    >>> print(left, right)
    [1 3] [2 4]
    """
    return tuple(_core.unstack(x, axis))


@fill_doc
def concat(arrays: Sequence[usm_ndarray], /, *, axis: int | None = 0) -> usm_ndarray:
    """Return the arrays joined along an axis that they have.

    Parameters
    ----------
    arrays
        A list or tuple of arrays, whose shapes differ only along `axis`.
    axis
        The axis to join along. With None, the arrays are flattened first.

    Returns
    -------
    usm_ndarray
        A new array, of the type to which the inputs promote.

    Raises
    ------
    ValueError
        If there are no arrays, or their shapes do not fit.
    {bad_axis}
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.concat([ht.asarray([1, 2]), ht.asarray([0.5])]))
    [1.  2.  0.5]
    """
    return _core.concat(arrays, axis)


@fill_doc
def stack(arrays: Sequence[usm_ndarray], /, *, axis: int = 0) -> usm_ndarray:
    """Return arrays of one shape joined along a new axis.

    Parameters
    ----------
    arrays
        A list or tuple of arrays.
    axis
        The position of the new axis in the result.

    Returns
    -------
    usm_ndarray
        A new array, of the type to which the inputs promote.

    Raises
    ------
    ValueError
        If there are no arrays, or their shapes differ.
    {bad_axis}
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.arange(3)
    >>> print(ht.stack([x, 10 * x], axis=1))
    [[ 0  0]
     [ 1 10]
     [ 2 20]]
    """
    return _core.stack(arrays, axis)


@fill_doc
def roll(x: usm_ndarray, /, shift: int | Sequence[int], *, axis: Axes = None) -> usm_ndarray:
    """Return the elements shifted, with those that fall off one end coming in at the other.

    Parameters
    ----------
    x
        The array.
    shift
        How many places to move towards the end: one number, or one for each of the axes.
    axis
        The axis or axes to shift along. With None, the elements move in C order.

    Returns
    -------
    usm_ndarray
        A new array with the shape and type of `x`.

    Raises
    ------
    ValueError
        If there are several shifts, and not one for each axis.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.arange(5)
    >>> print(ht.roll(x, 2), ht.roll(x, -1))
    [3 4 0 1 2] [1 2 3 4 0]
    """
    return _core.roll(x, shift, axis)


def tile(x: usm_ndarray, repetitions: Shape, /) -> usm_ndarray:
    """Return copies of `x` side by side.

    Parameters
    ----------
    x
        The array.
    repetitions
        How many copies lie along each of the last axes. More numbers than `x` has axes add axes in
        front.

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    ValueError
        If a number is negative.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.tile(ht.asarray([1, 2]), (2, 3)))
    [[1 2 1 2 1 2]
     [1 2 1 2 1 2]]
    """
    return _core.tile(x, repetitions)


@fill_doc
def repeat(
    x: usm_ndarray, repeats: int | Sequence[int] | usm_ndarray, /, *, axis: int | None = None
) -> usm_ndarray:
    """Return each element several times in a row.

    Parameters
    ----------
    x
        The array.
    repeats
        One count for all, or one for each position along the axis. With several counts the call
        waits for the queue.
    {flat_axis}

    Returns
    -------
    usm_ndarray
        A new array.

    Raises
    ------
    ValueError
        If a count is negative, or there is not one for each position.
    TypeError
        If the counts are not integers.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([7, 8, 9])
    >>> print(ht.repeat(x, 2), ht.repeat(x, [1, 0, 3]))
    [7 7 8 8 9 9] [7 9 9 9]
    """
    if isinstance(repeats, list | tuple | range) and isinstance(x, usm_ndarray):
        dtype = None if repeats else "int64"
        repeats = asarray(repeats, dtype=dtype, device=x.device, usm_type=x.usm_type)
    return _core.repeat(x, repeats, axis)
