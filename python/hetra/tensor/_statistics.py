"""Reductions and scans."""

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import Axes, DTypeLike, Operand

__all__ = [
    "all",
    "any",
    "cumulative_logsumexp",
    "cumulative_prod",
    "cumulative_sum",
    "diff",
    "logsumexp",
    "max",
    "mean",
    "min",
    "prod",
    "reduce_hypot",
    "std",
    "sum",
    "var",
]


@fill_doc
def sum(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the sum of the elements.

    Floating-point numbers are summed pairwise along every axis, which keeps the error small.

    Parameters
    ----------
    x
        The array.
    {axis}
    {sum_dtype}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An array without the reduced axes. The sum of no elements is 0.

    Raises
    ------
    {bad_out}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[100, 100], [1, 2]], dtype="int8")
    >>> ht.sum(x)
    usm_ndarray(203)
    >>> print(ht.sum(x, axis=1))
    [200   3]
    """
    return _core.sum(x, axis, keepdims, out, dtype)


@fill_doc
def prod(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the product of the elements.

    Integers wrap around. A floating-point product overflows only if its result does.

    Parameters
    ----------
    x
        The array.
    {axis}
    {sum_dtype}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An array without the reduced axes. The product of no elements is 1.

    Raises
    ------
    {bad_out}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.prod(ht.asarray([[1, 2], [3, 4]]), axis=0))
    [3 8]
    """
    return _core.prod(x, axis, keepdims, out, dtype)


@fill_doc
def min(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the least element, or NaN if there is a NaN.

    Parameters
    ----------
    x
        The array. Complex numbers go by real part first.
    {axis}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An array of the type of `x`, without the reduced axes.

    Raises
    ------
    ValueError
        If a reduced axis is empty, or `out` does not suit the result.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[3, 9, 1], [8, 2, 5]])
    >>> print(ht.min(x), ht.min(x, axis=0))
    1 [3 2 1]
    """
    return _core.min(x, axis, keepdims, out)


@fill_doc
def max(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the greatest element, or NaN if there is a NaN.

    Parameters
    ----------
    x
        The array. Complex numbers go by real part first.
    {axis}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An array of the type of `x`, without the reduced axes.

    Raises
    ------
    ValueError
        If a reduced axis is empty, or `out` does not suit the result.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[3, 9, 1], [8, 2, 5]])
    >>> print(x - ht.max(x, axis=1, keepdims=True))
    [[-6  0 -8]
     [ 0 -6 -3]]
    """
    return _core.max(x, axis, keepdims, out)


@fill_doc
def mean(x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False) -> usm_ndarray:
    """Return the arithmetic mean.

    Parameters
    ----------
    x
        The array.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        An array without the reduced axes. Integers give the device's widest real type, and no
        elements give NaN.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([[1, 2], [3, 4]])
    >>> print(ht.mean(x), ht.mean(x, axis=0))
    2.5 [2. 3.]
    """
    return _core.mean(x, axis, keepdims, None)


@fill_doc
def var(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> usm_ndarray:
    """Return the variance: the sum of squared deviations from the mean, over `n - correction`.

    Parameters
    ----------
    x
        The array.
    {axis}
    {correction}
    {keepdims}
    ddof
        NumPy's name for `correction`, whose place it takes if given.

    Returns
    -------
    usm_ndarray
        A floating-point array without the reduced axes.

    Raises
    ------
    {complex}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1, 3])
    >>> print(ht.var(x), ht.var(x, correction=1))
    1. 2.
    """
    return _core.var(x, axis, keepdims, None, correction if ddof is None else ddof)


@fill_doc
def std(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> usm_ndarray:
    """Return the standard deviation: the square root of `var`.

    Parameters
    ----------
    x
        The array.
    {axis}
    {correction}
    {keepdims}
    ddof
        NumPy's name for `correction`, whose place it takes if given.

    Returns
    -------
    usm_ndarray
        A floating-point array without the reduced axes.

    Raises
    ------
    {complex}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.std(ht.asarray([[1, 5], [2, 2]]), axis=1))
    [2. 0.]
    """
    return _core.std(x, axis, keepdims, None, correction if ddof is None else ddof)


@fill_doc
def all(x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False) -> usm_ndarray:
    """Return whether every element is non-zero.

    Parameters
    ----------
    x
        The array. NaN is not zero.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        A bool array without the reduced axes. No elements give True.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.all(ht.asarray([[1, 2], [0, 4]]), axis=1))
    [ True False]
    """
    return _core.all(x, axis, keepdims, None)


@fill_doc
def any(x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False) -> usm_ndarray:
    """Return whether some element is non-zero.

    Parameters
    ----------
    x
        The array. NaN is not zero.
    {axis}
    {keepdims}

    Returns
    -------
    usm_ndarray
        A bool array without the reduced axes. No elements give False.

    Raises
    ------
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> bool(ht.any(ht.isnan(ht.asarray([1, ht.nan]))))
    True
    """
    return _core.any(x, axis, keepdims, None)


@fill_doc
def logsumexp(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return `log(sum(exp(x)))`, without needless overflow.

    Parameters
    ----------
    x
        The array.
    {axis}
    {real_dtype}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An array without the reduced axes. No elements give minus infinity.

    Raises
    ------
    {complex}
    {bad_out}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1000.0, 1000.0])
    >>> print(f"{ht.logsumexp(x):.2f}", ht.log(ht.sum(ht.exp(x))))
    1000.69 inf
    """
    return _core.logsumexp(x, axis, keepdims, out, dtype)


@fill_doc
def reduce_hypot(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return `sqrt(sum(x * x))`, without needless overflow.

    Parameters
    ----------
    x
        The array.
    {axis}
    {real_dtype}
    {keepdims}
    {out}

    Returns
    -------
    usm_ndarray
        An array without the reduced axes. No elements give 0.

    Raises
    ------
    {complex}
    {bad_out}
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([3e30, 4e30], dtype="float32")
    >>> print(f"{ht.reduce_hypot(x):.0e}", ht.sqrt(ht.sum(x * x)))
    5e+30 inf
    """
    return _core.reduce_hypot(x, axis, keepdims, out, dtype)


@fill_doc
def cumulative_sum(
    x: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    include_initial: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the running sums along an axis.

    Parameters
    ----------
    x
        The array.
    {one_axis}
    {sum_dtype}
    include_initial
        Whether a 0 comes first, which makes the axis longer by one.
    {out}

    Returns
    -------
    usm_ndarray
        An array whose element i is the sum of those up to i.

    Raises
    ------
    ValueError
        If `axis` is needed, or `out` does not suit the result.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1, 2, 3])
    >>> print(ht.cumulative_sum(x), ht.cumulative_sum(x, include_initial=True))
    [1 3 6] [0 1 3 6]
    """
    return _core.cumulative_sum(x, axis, dtype, include_initial, out)


@fill_doc
def cumulative_prod(
    x: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    include_initial: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the running products along an axis.

    Parameters
    ----------
    x
        The array.
    {one_axis}
    {sum_dtype}
    include_initial
        Whether a 1 comes first, which makes the axis longer by one.
    {out}

    Returns
    -------
    usm_ndarray
        An array whose element i is the product of those up to i.

    Raises
    ------
    ValueError
        If `axis` is needed, or `out` does not suit the result.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.cumulative_prod(ht.arange(1, 6)))
    [  1   2   6  24 120]
    """
    return _core.cumulative_prod(x, axis, dtype, include_initial, out)


@fill_doc
def cumulative_logsumexp(
    x: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    include_initial: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the running `logsumexp` along an axis.

    Parameters
    ----------
    x
        The array.
    {one_axis}
    {real_dtype}
    include_initial
        Whether minus infinity comes first, which makes the axis longer by one.
    {out}

    Returns
    -------
    usm_ndarray
        An array whose element i is the `logsumexp` of those up to i.

    Raises
    ------
    {complex}
    ValueError
        If `axis` is needed, or `out` does not suit the result.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> logs = ht.log(ht.asarray([0.5, 0.25, 0.25]))
    >>> print(ht.exp(ht.cumulative_logsumexp(logs)).round(4))
    [0.5  0.75 1.  ]
    """
    return _core.cumulative_logsumexp(x, axis, dtype, include_initial, out)


@fill_doc
def diff(
    x: usm_ndarray,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> usm_ndarray:
    """Return the differences of neighbours along an axis.

    Parameters
    ----------
    x
        The array. For bool, a difference is whether the two differ.
    axis
        The axis to work along.
    n
        How many times to take differences.
    prepend, append
        Numbers or arrays that are joined on before and after `x` first.

    Returns
    -------
    usm_ndarray
        An array in which the axis is shorter by `n`, and longer by what was joined on.

    Raises
    ------
    ValueError
        If `n` is negative, or the ends do not fit the other axes of `x`.
    {bad_axis}
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([1, 4, 9, 16])
    >>> print(ht.diff(x), ht.diff(x, n=2), ht.diff(x, prepend=0))
    [3 5 7] [2 2] [1 3 5 7]
    """
    return _core.diff(x, axis, n, prepend, append)
