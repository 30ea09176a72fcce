"""Functions that compare whole arrays, or their elements within a tolerance."""

import cmath
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array, is_on_device
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._base.warnings import warn
from hetra.numpy._selection.choosing import as_operand

__all__ = ["allclose", "array_equal", "array_equiv", "isclose"]


@implements(np.isclose)
def isclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-5,
    atol: ArrayLike = 1e-8,
    equal_nan: bool = False,
) -> Result:
    x, y, relative, absolute = (
        as_any_array(obj) if is_on_device(obj) else as_operand(obj) for obj in (a, b, rtol, atol)
    )
    numbers: list[Any] = [given for given in (rtol, atol) if np.isscalar(given)]
    if not all(map(cmath.isfinite, numbers)) and np.geterr()["invalid"] != "ignore":
        warn(f"One of rtol or atol is not valid, atol: {atol}, rtol: {rtol}")
    # The difference of two integers could wrap around.
    if not is_on_device(y):
        y = y + 0.0 if isinstance(y, int) else y
    elif y.dtype.kind in "biu":
        y = as_any_array(y, float)
    with np.errstate(invalid="ignore"):
        close = (abs(x - y) <= absolute + relative * abs(y)) & hnp.isfinite(y) | (x == y)
    return close | (hnp.isnan(x) & hnp.isnan(y)) if equal_nan else close


@implements(np.allclose)
def allclose(
    a: ArrayLike,
    b: ArrayLike,
    rtol: ArrayLike = 1e-5,
    atol: ArrayLike = 1e-8,
    equal_nan: bool = False,
) -> bool:
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def _as_pair(a1: ArrayLike, a2: ArrayLike) -> tuple[ndarray, ndarray] | None:
    """Return None if one is no array, like a ragged list. Such a thing equals nothing."""
    try:
        return as_array(a1), as_array(a2)
    except ValueError:
        return None


@implements(np.array_equal)
def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    if (pair := _as_pair(a1, a2)) is None or pair[0].shape != pair[1].shape:
        return False
    x, y = pair
    same = x == y
    if equal_nan and x.dtype.kind in "fc" and y.dtype.kind in "fc":
        same = same | (hnp.isnan(x) & hnp.isnan(y))
    return bool(same.all())


@implements(np.array_equiv)
def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    if (pair := _as_pair(a1, a2)) is None:
        return False
    x, y = pair
    extents = zip(x.shape[::-1], y.shape[::-1], strict=False)
    return all(m == n or 1 in (m, n) for m, n in extents) and bool((x == y).all())
