"""NumPy's functions that the standard lacks, and that SciPy, xarray and Dask call."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._numpy import asnumpy
from hetra.tensor._typing import Axes, DTypeLike, NumPyArray
from hetra.tensor.linalg import cross

__all__ = [
    "cross",
    "cumprod",
    "cumsum",
    "diag",
    "einsum",
    "gradient",
    "median",
    "pad",
    "quantile",
    "transpose",
]

Fractions: TypeAlias = float | Sequence[float] | NumPyArray | usm_ndarray
Method: TypeAlias = Literal["linear", "lower", "higher", "nearest", "midpoint"]


def _rank(x: object) -> int:
    """Return the rank, and leave it to the core to refuse what is no array."""
    return x.ndim if isinstance(x, usm_ndarray) else 0


def transpose(x: usm_ndarray, /, axes: Sequence[int] | None = None) -> usm_ndarray:
    """Return a view with the axes in this order, or reversed.

    Parameters
    ----------
    x
        The array.
    axes
        The axis of `x` that each axis of the result is. None reverses them all.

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
    >>> x = ht.zeros((2, 3, 4))
    >>> ht.transpose(x).shape, ht.transpose(x, (1, 0, 2)).shape
    ((4, 3, 2), (3, 2, 4))
    """
    return _core.transpose(x, axes)


def diag(x: usm_ndarray, /, k: int = 0) -> usm_ndarray:
    """Return a diagonal of a matrix, or a matrix with a vector on a diagonal.

    Parameters
    ----------
    x
        A matrix or a vector.
    k
        The diagonal: 0 is the main one, and positive ones are above it.

    Returns
    -------
    usm_ndarray
        For a matrix, a view, which unlike NumPy's is writable. For a vector, a new square matrix.

    Raises
    ------
    ValueError
        If `x` is neither a matrix nor a vector.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> matrix = ht.diag(ht.asarray([1, 2]))
    >>> print(matrix)
    [[1 0]
     [0 2]]
    >>> print(ht.diag(matrix))
    [1 2]
    """
    return _core.diag(x, k)


@fill_doc
def cumsum(x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None) -> usm_ndarray:
    """Return the running sums along an axis, or of the flattened array.

    Parameters
    ----------
    x
        The array.
    {flat_axis}
    {sum_dtype}

    Returns
    -------
    usm_ndarray
        A new array with the shape of `x`, or a vector if that was flattened.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]])
    >>> print(ht.cumsum(x))
    [ 1  3  6 10]
    >>> print(ht.cumsum(x, 1))
    [[1 3]
     [3 7]]
    """
    return _core.cumsum(x, axis, dtype)


@fill_doc
def cumprod(x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None) -> usm_ndarray:
    """Return the running products along an axis, or of the flattened array.

    Parameters
    ----------
    x
        The array.
    {flat_axis}
    {sum_dtype}

    Returns
    -------
    usm_ndarray
        A new array with the shape of `x`, or a vector if that was flattened.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.cumprod(ht.asarray([[1, 2], [3, 4]])))
    [ 1  2  6 24]
    """
    return _core.cumprod(x, axis, dtype)


def quantiles(
    function: Callable[..., usm_ndarray],
    x: usm_ndarray,
    q: Fractions,
    axis: Axes,
    method: Method,
    keepdims: bool,
) -> usm_ndarray:
    """Call one of the core's functions, which take a list, for a `q` of any shape."""
    fractions = asnumpy(q) if isinstance(q, usm_ndarray) else np.asarray(q)
    result = function(x, fractions.ravel().tolist(), axis, False, method)
    shape = result.shape[1:]
    if keepdims:
        reduced = normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)
        shape = tuple(1 if i in reduced else extent for i, extent in enumerate(x.shape))
    return result.reshape(fractions.shape + shape)


@fill_doc
def quantile(
    x: usm_ndarray,
    /,
    q: Fractions,
    axis: Axes = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the values below which the fractions `q` of the elements lie.

    Parameters
    ----------
    x
        The array.
    {q}
    {axis}
    {method}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An array with the axes of `q` first, and then those of `x` that are left. It is NaN where an
        element is.

    Raises
    ------
    ValueError
        If a fraction is not from 0 to 1, or `method` is unknown.
    {complex}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([4.0, 1.0, 3.0, 2.0])
    >>> print(ht.quantile(x, [0.25, 0.5]))
    [1.75 2.5 ]
    >>> print(ht.quantile(x, 0.5, method="lower"))
    2.
    """
    return quantiles(_core.quantile, x, q, axis, method, keepdims)


@fill_doc
def median(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the middle element, or the mean of the middle two.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        A floating-point array without the reduced axes. It is NaN where an element is.

    Raises
    ------
    {complex}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 9, 2], [7, 3, 5]])
    >>> print(ht.median(x), ht.median(x, axis=1))
    4. [2. 5.]
    """
    return _core.median(x, axis, keepdims)


def _two_for_each_axis(given: Any, rank: int, name: str) -> list[Any]:
    try:
        return list(np.broadcast_to(np.asarray(given, object), (rank, 2)).flat)
    except ValueError:
        raise ValueError(
            f"{name} must be a number, a pair, or {rank} pairs, not {given!r}"
        ) from None


def pad(
    x: usm_ndarray,
    /,
    pad_width: Any,
    mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
    *,
    constant_values: Any = False,
) -> usm_ndarray:
    """Return a copy with margins.

    Parameters
    ----------
    x
        The array.
    pad_width
        The widths of the margins: a number, a pair for before and after, or such a pair for each
        axis.
    mode
        What fills them: a "constant", the element at the "edge", the mirror image without that
        element ("reflect") or with it ("symmetric"), or the other end ("wrap").
    constant_values
        The constants, in the same forms as `pad_width`. By default they are zero.

    Returns
    -------
    usm_ndarray
        A new array of the type of `x`.

    Raises
    ------
    ValueError
        If a width is negative, `mode` is unknown, or an empty axis is to be padded with anything
        but a constant.

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1, 2, 3])
    >>> print(ht.pad(x, (1, 2)))
    [0 1 2 3 0 0]
    >>> print(ht.pad(x, 2, "reflect"))
    [3 2 1 2 3 2 1]
    """
    widths = _two_for_each_axis(pad_width, _rank(x), "pad_width")
    values = _two_for_each_axis(constant_values, _rank(x), "constant_values")
    return _core.pad(x, widths, values, mode)


@fill_doc
def einsum(
    subscripts: str, /, *operands: usm_ndarray, dtype: DTypeLike = None, optimize: object = True
) -> usm_ndarray:
    """Return the sums of products that subscripts such as "ij,jk->ik" describe.

    Parameters
    ----------
    subscripts
        A letter for each axis of each operand, in NumPy's notation. Letters that the output lacks
        are summed over, and "..." stands for axes that broadcast.
    *operands
        The arrays.
    dtype
        A type to which the operands are converted first.
    optimize
        This changes nothing. Two operands are always multiplied at a time, the pair with the
        smallest product first.

    Returns
    -------
    usm_ndarray
        A new array, or a view if there is one operand and nothing to sum.

    Raises
    ------
    ValueError
        If the subscripts are malformed, or do not suit the operands' shapes.
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]])
    >>> print(ht.einsum("ii", x))
    5
    >>> print(ht.einsum("ij,ij->i", x, x))
    [ 5 25]
    """
    return _core.einsum(subscripts, operands, dtype)


@fill_doc
def gradient(f: usm_ndarray, /, *spacings: Any, axis: Axes = None, edge_order: int = 1) -> Any:
    """Return the derivative along each axis, by central differences.

    Parameters
    ----------
    f
        The samples of a function.
    *spacings
        A step or a vector of coordinates: one for each axis, or one for all. By default the step is
        1.
    axis
        The axis or axes to differentiate along, or None for all.
    edge_order
        The order of the one-sided differences at the ends: 1 or 2.

    Returns
    -------
    usm_ndarray or tuple
        A floating-point array with the shape of `f`, or for several axes a tuple of them.

    Raises
    ------
    ValueError
        If an axis has no more than `edge_order` elements, or not as many as its coordinates.
    TypeError
        If there are several spacings, and not one for each axis.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> squares = ht.asarray([0, 1, 4, 9])
    >>> print(ht.gradient(squares))
    [1. 2. 4. 5.]
    >>> print(ht.gradient(squares, 0.5, edge_order=2))
    [ 0.  4.  8. 12.]
    """
    axes = range(_rank(f)) if axis is None else np.atleast_1d(axis).tolist()
    if len(spacings) <= 1:
        spacings = (spacings or (1,)) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"{len(axes)} axes need one spacing or as many, not {len(spacings)}")
    device = getattr(f, "device", None)
    results = tuple(
        _core.gradient(f, along, asarray(spacing, device=device), edge_order)
        for along, spacing in zip(axes, spacings, strict=True)
    )
    return results[0] if len(results) == 1 else results
