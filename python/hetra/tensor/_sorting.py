"""Sorting, which is always stable."""

from typing import Literal, NamedTuple, TypeAlias

from hetra import _core
from hetra._core import usm_ndarray
from hetra.tensor._docs import fill_doc

__all__ = ["argsort", "sort", "top_k"]

Kind: TypeAlias = Literal["stable", "mergesort", "radixsort"] | None


class TopKResult(NamedTuple):
    """What `top_k` gives."""

    values: usm_ndarray
    indices: usm_ndarray


def _check_kind(kind: Kind) -> None:
    if kind not in (None, "stable", "mergesort", "radixsort"):
        raise ValueError(f"kind must be None, 'stable', 'mergesort' or 'radixsort', not {kind!r}")


@fill_doc
def sort(
    x: usm_ndarray,
    /,
    *,
    axis: int = -1,
    descending: bool = False,
    stable: bool = True,
    kind: Kind = None,
) -> usm_ndarray:
    """Return a copy sorted along an axis.

    Parameters
    ----------
    x
        The array. NaN counts as greatest, and complex numbers go by real part first.
    {sorting}

    Returns
    -------
    usm_ndarray
        A new array with the shape and type of `x`.

    Raises
    ------
    ValueError
        If `kind` is unknown.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([2, ht.nan, 1])
    >>> print(ht.sort(x), ht.sort(x, descending=True))
    [ 1.  2. nan] [nan  2.  1.]
    """
    _check_kind(kind)
    return _core.sort(x, axis, descending)


@fill_doc
def argsort(
    x: usm_ndarray,
    /,
    axis: int = -1,
    descending: bool = False,
    stable: bool = True,
    kind: Kind = None,
) -> usm_ndarray:
    """Return the indices that sort along an axis.

    Parameters
    ----------
    x
        The array, which is ordered as in `sort`.
    {sorting}

    Returns
    -------
    usm_ndarray
        An int64 array with the shape of `x`, which `take_along_axis` takes.

    Raises
    ------
    ValueError
        If `kind` is unknown.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> x = ht.asarray([30, 10, 30, 20])
    >>> print(ht.argsort(x), ht.argsort(x, descending=True))
    [1 3 0 2] [0 2 3 1]
    """
    _check_kind(kind)
    return _core.argsort(x, axis, descending)


@fill_doc
def top_k(
    x: usm_ndarray,
    k: int,
    /,
    *,
    axis: int | None = None,
    mode: Literal["largest", "smallest"] = "largest",
) -> TopKResult:
    """Return the `k` largest or smallest elements, and their positions.

    Parameters
    ----------
    x
        The array, which is ordered as in `sort`.
    k
        How many elements to pick.
    {flat_axis}
    mode
        Whether to pick the "largest" or the "smallest".

    Returns
    -------
    TopKResult
        A named tuple of `values` and int64 `indices`, with the most extreme first.

    Raises
    ------
    ValueError
        If `k` is negative or more than the axis is long, or `mode` is unknown.
    {bad_axis}

    Examples
    --------
    >>> import hetra.tensor as ht
    >>> values, indices = ht.top_k(ht.asarray([3, 9, 1, 8]), 2)
    >>> print(values, indices)
    [9 8] [1 3]
    """
    if mode not in ("largest", "smallest"):
        raise ValueError(f"mode must be 'largest' or 'smallest', not {mode!r}")
    return TopKResult(*_core.top_k(x, k, axis, mode == "largest"))
