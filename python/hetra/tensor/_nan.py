"""Reductions and scans that leave NaN out, with NumPy's names and keywords."""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._creation import asarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._extras import Fractions, Method, quantiles
from hetra.tensor._typing import Axes, DTypeLike

__all__ = [
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanprod",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
]


def _along_one_axis(x: usm_ndarray, axis: int | None) -> usm_ndarray:
    """Return `x`, flattened if there is no axis."""
    return _core.reshape(x, -1, "C", None) if axis is None else x


def _as(x: usm_ndarray, dtype: DTypeLike) -> usm_ndarray:
    return x if dtype is None else asarray(x, dtype=dtype)


@fill_doc
def nansum(
    x: usm_ndarray, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> usm_ndarray:
    """Return the sum of the elements that are not NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {sum_dtype}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An array without the reduced axes. It is 0 where all is NaN.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.nansum(ht.asarray([[1, ht.nan, 3], [ht.nan] * 3]), axis=1))
    [4. 0.]
    """
    return _core.nansum(x, axis, keepdims, None, dtype)


@fill_doc
def nanprod(
    x: usm_ndarray, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> usm_ndarray:
    """Return the product of the elements that are not NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {sum_dtype}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An array without the reduced axes. It is 1 where all is NaN.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.nanprod(ht.asarray([2, ht.nan, 3])))
    6.
    """
    return _core.nanprod(x, axis, keepdims, None, dtype)


@fill_doc
def nanmin(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the least element that is not NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An array of the type of `x`, without the reduced axes. It is NaN where all is NaN.

    Raises
    ------
    {no_elements}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([2, ht.nan, 1])
    >>> print(ht.nanmin(x), ht.min(x))
    1. nan
    """
    return _core.nanmin(x, axis, keepdims, None)


@fill_doc
def nanmax(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the greatest element that is not NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An array of the type of `x`, without the reduced axes. It is NaN where all is NaN.

    Raises
    ------
    {no_elements}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.nanmax(ht.asarray([[2, ht.nan, 1], [ht.nan] * 3]), axis=1))
    [ 2. nan]
    """
    return _core.nanmax(x, axis, keepdims, None)


@fill_doc
def nanargmin(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the position of `nanmin`. This waits for the queue.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An int64 array without the reduced axes, whose positions count as in `argmin`.

    Raises
    ------
    ValueError
        If all is NaN somewhere, or a reduced axis is empty.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([2, ht.nan, 1])
    >>> print(ht.nanargmin(x), ht.argmin(x))
    2 1
    """
    return _core.nanargmin(x, axis, keepdims, None)


@fill_doc
def nanargmax(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the position of `nanmax`. This waits for the queue.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An int64 array without the reduced axes, whose positions count as in `argmax`.

    Raises
    ------
    ValueError
        If all is NaN somewhere, or a reduced axis is empty.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([2, ht.nan, 1])
    >>> print(ht.nanargmax(x), ht.argmax(x))
    0 1
    """
    return _core.nanargmax(x, axis, keepdims, None)


@fill_doc
def nanmean(
    x: usm_ndarray, /, axis: Axes = None, *, dtype: DTypeLike = None, keepdims: bool = False
) -> usm_ndarray:
    """Return the mean of the elements that are not NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {nan_dtype}
    {keepdims}

    Returns
    -------
    usm_ndarray
        A floating-point array without the reduced axes. It is NaN where all is NaN.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.nanmean(ht.asarray([1, ht.nan, 4])))
    2.5
    """
    return _core.nanmean(_as(x, dtype), axis, keepdims, None)


@fill_doc
def nanvar(
    x: usm_ndarray,
    /,
    axis: Axes = None,
    *,
    dtype: DTypeLike = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the variance of the n elements that are not NaN, dividing by `n - ddof`.

    Parameters
    ----------
    x
        The array. Unlike in `var` and `std`, it may be complex.
    {axis}
    {nan_dtype}
    {ddof}
    {keepdims}

    Returns
    -------
    usm_ndarray
        A real array without the reduced axes. It is NaN unless `n - ddof` is positive.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1, ht.nan, 3])
    >>> print(ht.nanvar(x), ht.nanvar(x, ddof=1))
    1. 2.
    """
    return _core.nanvar(_as(x, dtype), axis, keepdims, None, ddof)


@fill_doc
def nanstd(
    x: usm_ndarray,
    /,
    axis: Axes = None,
    *,
    dtype: DTypeLike = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the standard deviation of the n elements that are not NaN: the root of `nanvar`.

    Parameters
    ----------
    x
        The array. Unlike in `var` and `std`, it may be complex.
    {axis}
    {nan_dtype}
    {ddof}
    {keepdims}

    Returns
    -------
    usm_ndarray
        A real array without the reduced axes. It is NaN unless `n - ddof` is positive.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.nanstd(ht.asarray([1, ht.nan, 5])))
    2.
    """
    return _core.nanstd(_as(x, dtype), axis, keepdims, None, ddof)


@fill_doc
def nancumsum(
    x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None
) -> usm_ndarray:
    """Return the running sums, with NaN counted as 0.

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
    >>> print(ht.nancumsum(ht.asarray([1, ht.nan, 3])))
    [1. 1. 4.]
    """
    return _core.nancumsum(_along_one_axis(x, axis), axis, dtype, False, None)


@fill_doc
def nancumprod(
    x: usm_ndarray, /, axis: int | None = None, *, dtype: DTypeLike = None
) -> usm_ndarray:
    """Return the running products, with NaN counted as 1.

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
    >>> print(ht.nancumprod(ht.asarray([2, ht.nan, 3])))
    [2. 2. 6.]
    """
    return _core.nancumprod(_along_one_axis(x, axis), axis, dtype, False, None)


@fill_doc
def nanquantile(
    x: usm_ndarray,
    /,
    q: Fractions,
    axis: Axes = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> usm_ndarray:
    """Return the `quantile` of the elements that are not NaN.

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
        An array with the axes of `q` first, and then those of `x` that are left. It is NaN where
        all is NaN.

    Raises
    ------
    ValueError
        If a fraction is not from 0 to 1, or `method` is unknown.
    {complex}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.nanquantile(ht.asarray([1, ht.nan, 5]), [0, 0.25, 1]))
    [1. 2. 5.]
    """
    return quantiles(_core.nanquantile, x, q, axis, method, keepdims)


@fill_doc
def nanmedian(x: usm_ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> usm_ndarray:
    """Return the median of the elements that are not NaN.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        A floating-point array without the reduced axes. It is NaN where all is NaN.

    Raises
    ------
    {complex}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.nanmedian(ht.asarray([9, ht.nan, 1, 2])))
    2.
    """
    return _core.nanmedian(x, axis, keepdims)
