"""Arrays as sets. Values come sorted; every NaN differs from every other, and -0.0 equals 0.0."""

from typing import NamedTuple

from hetra import _core
from hetra._core import usm_ndarray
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


def unique_values(x: usm_ndarray, /) -> usm_ndarray:
    """Return the distinct elements."""
    return _core.unique(x, False, False, False)[0]


def unique_counts(x: usm_ndarray, /) -> UniqueCountsResult:
    """Return the distinct elements, and how often each occurs."""
    return UniqueCountsResult(*_core.unique(x, False, False, True))


def unique_inverse(x: usm_ndarray, /) -> UniqueInverseResult:
    """Return the distinct elements, and each element's position among them."""
    return UniqueInverseResult(*_core.unique(x, False, True, False))


def unique_all(x: usm_ndarray, /) -> UniqueAllResult:
    """Return the distinct elements with their first positions, inverse and counts."""
    return UniqueAllResult(*_core.unique(x, True, True, True))


def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> usm_ndarray:
    """Return whether each element of `x1` equals some element of `x2`, or with `invert` none."""
    return _core.isin(x1, x2, invert)
