"""Arrays as sets."""

import functools
import operator
from typing import Any, Literal

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy._selection.taking import extremes

__all__ = [
    "intersect1d",
    "isin",
    "setdiff1d",
    "setxor1d",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]

# NumPy's named tuples, which have no public names.
_AllResult = type(np.unique_all(0))
_CountsResult = type(np.unique_counts(0))
_InverseResult = type(np.unique_inverse(0))

_WORD_BITS = 64
# For `isin`: up to this many values are compared one by one, which beats a binary search.
_FEW_VALUES = 16
# Fewer elements than this are searched for, on the host and elsewhere: that takes the fewest calls,
# and no wait for the range of the values.
_MANY_ON_HOST, _MANY_ELSEWHERE = 1 << 12, 1 << 21
# A table has a byte for each integer of the range, and at most this many for each element.
_TABLE_BYTES = 8


def _distinct(x: ndarray, *wanted: bool) -> list[Any]:
    """Return the values, first indices, inverse and counts, with None for what is not wanted.

    Every NaN is a value of its own, and they come last.
    """
    values, *rest = _core.unique(x, *wanted)
    extras = iter(native.adopted(tuple(rest), None))
    return [native.adopted(values, x), *(next(extras) if want else None for want in wanted)]


def _merge_nans(values: ndarray, indices: Any, inverse: Any, counts: Any) -> list[Any]:
    if values.size < 2 or not np.isnan(values.item(-2)):
        return [values, indices, inverse, counts]
    nans = int(primitives.count_nonzero(primitives.isnan(values)))
    first = values.size - nans
    if inverse is not None:
        inverse = hnp.minimum(inverse, first)
    if counts is not None:
        counts[first] = nans
        counts = counts[: first + 1]
    return [values[: first + 1], None if indices is None else indices[: first + 1], inverse, counts]


def _ranks(rows: ndarray) -> ndarray:
    """Number the distinct values of each row from 0 upwards. All NaNs get one number."""
    order = primitives.argsort(rows)
    ordered = primitives.take_along_axis(rows, order)
    rises = hnp.zeros(rows.shape, bool)
    rises[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    if rows.dtype.kind in "fc":
        rises[:, 1:] &= ~primitives.isnan(ordered[:, :-1])
    ranks: ndarray = hnp.empty(rows.shape, np.uint64)
    primitives.put_along_axis(ranks, order, primitives.cumulative_sum(rises, axis=1))
    return ranks


def _distances(x: ndarray, least: int) -> ndarray:
    """Return how far each integer is above `least`. One that is below comes out very large."""
    return as_array(x, np.uint64) - least % (1 << _WORD_BITS)


def _digits(columns: ndarray) -> ndarray:
    """Return small unsigned numbers that compare within each row of `columns` as its values do."""
    if columns.dtype.kind in "biu":
        least, greatest = extremes(columns)
        if greatest - least < 2 ** (_WORD_BITS // 2):
            return _distances(columns, least)
    return _ranks(columns)


def _row_codes(rows: ndarray) -> ndarray:
    """Return an integer for each row of a matrix, which sorts and compares as the row does.

    Each round packs the digits of several columns into one word, so wide rows take few rounds.
    """
    count = len(rows)
    if rows.size == 0:
        return as_array(hnp.zeros(count, np.uint64))
    words = _digits(rows.T)
    if rows.dtype.kind in "fc":  # A last digit makes a row with a NaN differ from every other.
        serial = hnp.arange(count, dtype=np.uint64) * primitives.isnan(rows).any(axis=1)
        words = primitives.concat([words, serial[None]])
    while len(words) > 1:
        bits = max(int(words.max()).bit_length(), 1)
        per_word = min(_WORD_BITS // bits, len(words))
        if per_word == 1:
            raise ValueError(f"unique can tell 2**32 slices apart, not {count}; split the array")
        padding = hnp.zeros((-len(words) % per_word, count), np.uint64)
        groups = primitives.concat([words, padding]).reshape(-1, per_word, count)
        shifts = hnp.arange(per_word, dtype=np.uint64)[::-1, None] * bits
        words = (groups << shifts).sum(axis=1)
        words = _ranks(words) if len(words) > 1 else words
    return words[0]


@implements(np.unique)
def unique(
    ar: ArrayLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Result:
    x = as_any_array(ar)
    wanted = (bool(return_index), bool(return_inverse), bool(return_counts))
    axis = None if axis is None else normalize_axis_index(axis, x.ndim)
    if axis is None or x.ndim == 1:
        parts = _distinct(x, *wanted)
        if equal_nan and x.dtype.kind in "fc":
            parts = _merge_nans(*parts)
    else:
        slices = primitives.moveaxis(as_array(x), axis, 0)
        rows = slices.reshape(len(slices), x.size // max(len(slices), 1))
        _, firsts, *rest = _distinct(_row_codes(rows), True, *wanted[1:])
        parts = [primitives.take(x, firsts, axis=axis), firsts if return_index else None, *rest]
    return tuple(part for part in parts if part is not None) if any(wanted) else parts[0]


@implements(np.unique_all)
def unique_all(x: ArrayLike) -> Result:
    return _AllResult(*unique(x, True, True, True, equal_nan=False))


@implements(np.unique_counts)
def unique_counts(x: ArrayLike) -> Result:
    return _CountsResult(*unique(x, return_counts=True, equal_nan=False))


@implements(np.unique_inverse)
def unique_inverse(x: ArrayLike) -> Result:
    return _InverseResult(*unique(x, return_inverse=True, equal_nan=False))


@implements(np.unique_values)
def unique_values(x: ArrayLike) -> Result:
    return unique(x, equal_nan=False)


def _isin_by_table(x: ndarray, tests: ndarray, invert: bool) -> Result:
    """Return None if the range of the integers `tests` is too wide."""
    least, greatest = extremes(tests)
    span = greatest - least + 1
    if span > _TABLE_BYTES * (x.size + tests.size):
        return None
    # All that is out of range is clipped to one more entry.
    table = hnp.full(span + 1, invert)
    primitives.put(table, _distances(tests, least), not invert, mode="clip")
    return primitives.take(table, _distances(x, least).reshape(-1), mode="clip").reshape(x.shape)


@implements(np.isin)
def isin(
    element: ArrayLike,
    test_elements: ArrayLike,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: Literal["sort", "table"] | None = None,
) -> Result:
    x, tests = as_array(element), as_array(test_elements).reshape(-1)
    # `kind` chooses among NumPy's algorithms, so it is only checked.
    if kind is not None:
        np.isin(np.zeros(1, x.dtype), np.zeros(1, tests.dtype), kind=kind)
    invert = bool(invert)
    is_large = x.size >= (_MANY_ON_HOST if x.sycl_device.has_aspect_host else _MANY_ELSEWHERE)
    if x.ndim and 0 < tests.size <= (_FEW_VALUES if is_large else 2):
        found = functools.reduce(operator.or_, (x == tests[i, ...] for i in range(tests.size)))
        return ~found if invert else found
    are_integers = np.promote_types(x.dtype, tests.dtype).kind in "iu"
    may_use_table = are_integers and tests.size and is_large
    if may_use_table and (found := _isin_by_table(x, tests, invert)) is not None:
        return found
    return primitives.isin(x, tests, invert=invert)


if hasattr(np, "in1d"):
    __all__ += ["in1d"]

    @implements(np.in1d)
    def in1d(
        ar1: ArrayLike,
        ar2: ArrayLike,
        assume_unique: bool = False,
        invert: bool = False,
        *,
        kind: Literal["sort", "table"] | None = None,
    ) -> Result:
        found = isin(as_array(ar1).reshape(-1), as_array(ar2), assume_unique, invert, kind=kind)
        warn("`in1d` is deprecated. Use `np.isin` instead.", DeprecationWarning)
        return found


def _as_sets(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool) -> list[ndarray]:
    arrays = [as_any_array(ar1), as_any_array(ar2)]
    return [x.reshape(-1) if assume_unique else unique(x) for x in arrays]


@implements(np.intersect1d)
def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Result:
    if not return_indices:
        both = primitives.sort(primitives.concat(_as_sets(ar1, ar2, assume_unique)))
        return both[:-1][both[:-1] == both[1:]]
    x, y = as_any_array(ar1), as_any_array(ar2)
    (x, x_firsts), (y, y_firsts) = unique(x, True), unique(y, True)
    joined = primitives.concat([x, y])
    # The sort is stable, so of two equal neighbours the first comes from x.
    order = primitives.argsort(joined)
    both = primitives.take(joined, order)
    (pairs,) = primitives.nonzero(both[:-1] == both[1:])
    return both[pairs], x_firsts[order[pairs]], y_firsts[order[pairs + 1] - x.size]


@implements(np.union1d)
def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Result:
    return unique(primitives.concat([as_array(ar1), as_array(ar2)], axis=None))


@implements(np.setdiff1d)
def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Result:
    x, others = as_any_array(ar1), as_array(ar2)
    x = x.reshape(-1) if assume_unique else unique(x)
    return x[isin(x, others, invert=True)]


@implements(np.setxor1d)
def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Result:
    values, _, _, counts = _distinct(
        primitives.concat(_as_sets(ar1, ar2, assume_unique)), False, False, True
    )
    return values[counts == 1]
