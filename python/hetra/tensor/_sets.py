"""Arrays as sets."""

from typing import NamedTuple

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc
from hetra.tensor._typing import Operand

__all__ = ["isin", "unique_all", "unique_counts", "unique_inverse", "unique_values"]


class UniqueAllResult(NamedTuple):
    """What `unique_all` gives. `indices` are first occurrences in the flattened input."""

    values: usm_ndarray
    indices: usm_ndarray
    inverse_indices: usm_ndarray
    counts: usm_ndarray


class UniqueCountsResult(NamedTuple):
    """What `unique_counts` gives."""

    values: usm_ndarray
    counts: usm_ndarray


class UniqueInverseResult(NamedTuple):
    """What `unique_inverse` gives: `values[inverse_indices]` is the input."""

    values: usm_ndarray
    inverse_indices: usm_ndarray


@fill_doc
def unique_values(x: usm_ndarray, /) -> usm_ndarray:
    """Return the distinct elements. This waits for the queue.

    Every NaN differs from every other, and -0.0 equals 0.0.

    Parameters
    ----------
    x
        An array of any shape.

    Returns
    -------
    usm_ndarray
        A sorted vector.

    Raises
    ------
    {not_array}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.unique_values(ht.asarray([3, ht.nan, 1, 3, ht.nan])))
    [ 1.  3. nan nan]
    """
    return _core.unique(x, False, False, False)[0]


@fill_doc
def unique_counts(x: usm_ndarray, /) -> UniqueCountsResult:
    """Return `unique_values`, and how often each occurs.

    Parameters
    ----------
    x
        An array of any shape.

    Returns
    -------
    UniqueCountsResult
        A named tuple of the vectors `values` and `counts`.

    Raises
    ------
    {not_array}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> values, counts = ht.unique_counts(ht.asarray([30, 10, 30, 30]))
    >>> print(values, counts)
    [10 30] [1 3]
    """
    return UniqueCountsResult(*_core.unique(x, False, False, True))


@fill_doc
def unique_inverse(x: usm_ndarray, /) -> UniqueInverseResult:
    """Return `unique_values`, and each element's position among them.

    Parameters
    ----------
    x
        An array of any shape.

    Returns
    -------
    UniqueInverseResult
        A named tuple of the vector `values`, and `inverse_indices` with the shape of `x`.

    Raises
    ------
    {not_array}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> values, inverse = ht.unique_inverse(ht.asarray([30, 10, 30]))
    >>> print(values, inverse, values[inverse])
    [10 30] [1 0 1] [30 10 30]
    """
    return UniqueInverseResult(*_core.unique(x, False, True, False))


@fill_doc
def unique_all(x: usm_ndarray, /) -> UniqueAllResult:
    """Return `unique_values` with their first positions, their inverse and their counts.

    Parameters
    ----------
    x
        An array of any shape.

    Returns
    -------
    UniqueAllResult
        A named tuple of `values`, the `indices` of their first occurrences in the flattened array,
        `inverse_indices` as from `unique_inverse`, and `counts`.

    Raises
    ------
    {not_array}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> found = ht.unique_all(ht.asarray([30, 10, 30]))
    >>> print(found.values, found.indices, found.inverse_indices, found.counts)
    [10 30] [1 0] [1 0 1] [1 2]
    """
    return UniqueAllResult(*_core.unique(x, True, True, True))


@fill_doc
def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> usm_ndarray:
    """Return whether each element of `x1` equals some element of `x2`.

    Parameters
    ----------
    x1
        The array or number to look for. NaN is never found.
    x2
        The array, of any shape, or the number to look among. At least one of the two is an array.
    invert
        Whether to give the opposite answer.

    Returns
    -------
    usm_ndarray
        A bool array with the shape of `x1`.

    Raises
    ------
    {two_queues}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> print(ht.isin(ht.arange(4), ht.asarray([3, 1])))
    [False  True False  True]
    """
    return _core.isin(x1, x2, invert)
