"""The edges of a histogram's bins, from a number, a range or an estimator.

Edges are NumPy's arrays here: they are few beside the data, and decide how that is binned.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.host import to_host
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import StaysInNumPy, is_numeric
from hetra.numpy._base.typing import NumPyArray
from hetra.numpy._base.warnings import warn
from hetra.numpy._statistics.binning import count_in_bins

# A Python number or one of NumPy's. Which it is decides the type of the edges.
Number = Any
Limits = tuple[Number, Number]


def _extremes(x: ndarray) -> Limits:
    least, greatest = primitives.min(x), primitives.max(x)  # Both are pending, and share a pass.
    return x.dtype.type(least.item()), x.dtype.type(greatest.item())


def _distance(low: Number, high: Number) -> Number:
    """Return `high - low`, which for integers may be beyond their type."""
    are_integers = all(isinstance(one, int | np.integer) for one in (low, high))
    return int(high) - int(low) if are_integers else high - low


def outer_edges(x: ndarray, given: Any) -> Limits:
    """Return the first edge and the last, for a `range` argument."""
    if given is not None:
        low, high = map(to_host, given)
        if low > high:
            raise ValueError(f"max must be larger than min in range parameter [{low}, {high}]")
    else:
        low, high = _extremes(x) if x.size else (0, 1)
    if not (np.isfinite(low) and np.isfinite(high)):
        origin = "autodetected" if given is None else "supplied"
        raise ValueError(f"{origin} range of [{low}, {high}] is not finite")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _equal_bins(x: ndarray, limits: Limits, count: int) -> NumPyArray:
    dtype = np.result_type(*limits, x.dtype)
    if not is_numeric(dtype):
        raise StaysInNumPy
    edges = np.linspace(*limits, count + 1, dtype=dtype if dtype.kind in "fc" else float)
    if (edges[:-1] >= edges[1:]).any():
        raise ValueError(
            f"Too many bins for data range: {edges.dtype} cannot divide [{limits[0]}, {limits[1]}] "
            f"into {count}; ask for fewer, or for a wider range"
        )
    return edges


# Each estimator gives a bin's width, or zero for one bin, from the data that is within the limits.


def _spread(x: ndarray) -> Number:
    return _distance(*_extremes(x))


def _square_root(x: ndarray, limits: Limits) -> Number:
    return _spread(x) / np.sqrt(x.size)


def _sturges(x: ndarray, limits: Limits) -> Number:
    return _spread(x) / (np.log2(x.size) + 1)


def _rice(x: ndarray, limits: Limits) -> Number:
    return _spread(x) / (2 * x.size ** (1 / 3))


def _scott(x: ndarray, limits: Limits) -> Number:
    return (24 * math.sqrt(math.pi) / x.size) ** (1 / 3) * to_host(x.std())


def _freedman_diaconis(x: ndarray, limits: Limits) -> Number:
    lower, upper = to_host(hnp.percentile(x, [25, 75]))
    return 2 * (upper - lower) * x.size ** (-1 / 3)


def _doane(x: ndarray, limits: Limits) -> Number:
    n, deviation = x.size, to_host(x.std())
    if n <= 2 or not deviation > 0:
        return 0
    scores = (x - x.mean()) / deviation
    skewness = to_host((scores * scores * scores).mean())
    standard_error = np.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return _spread(x) / (1 + np.log2(n) + np.log2(1 + abs(skewness) / standard_error))


def _stone(x: ndarray, limits: Limits) -> Number:
    """Try each number of bins, for the least squared error by leave-one-out cross-validation."""
    n, spread = x.size, _spread(x)
    if spread == 0:
        return 0

    def risk(count: int) -> Number:
        shares = to_host(count_in_bins([x], [_equal_bins(x, limits, count)], None)) / n
        return (2 - (n + 1) * (shares @ shares)) / (spread / count)

    most = max(100, math.isqrt(n))
    best = min(range(1, most + 1), key=risk)
    if best == most:
        warn(f"The number of bins estimated may be suboptimal: {most} is the most that is tried")
    return spread / best


def _automatic(x: ndarray, limits: Limits) -> Number:
    """Take the narrower of two estimates, but no flood of bins if the quartiles are close."""
    robust = max(_freedman_diaconis(x, limits), _square_root(x, limits) / 2)
    return min(robust, _sturges(x, limits))


_ESTIMATORS: dict[str, Callable[[ndarray, Limits], Number]] = {
    "auto": _automatic,
    "doane": _doane,
    "fd": _freedman_diaconis,
    "rice": _rice,
    "scott": _scott,
    "sqrt": _square_root,
    "stone": _stone,
    "sturges": _sturges,
}


def _estimated_edges(x: ndarray, name: str, given: Any, is_weighted: bool) -> NumPyArray:
    if name not in _ESTIMATORS:
        raise ValueError(
            f"{name!r} is not a valid estimator for `bins`; use one of {', '.join(_ESTIMATORS)}"
        )
    if is_weighted:
        raise TypeError(
            "Automated estimation of the number of bins is not supported for weighted data; give "
            "a number of bins, or their edges"
        )
    low, high = limits = outer_edges(x, given)
    if given is not None:
        x = x[(x >= low) & (x <= high)]
    width = _ESTIMATORS[name](x, limits) if x.size else 0
    if width and x.dtype.kind in "iu":
        width = max(width, 1)
    count = math.ceil(_distance(low, high) / width) if width else 1
    return _equal_bins(x, limits, max(count, 1))


def given_edges(bins: Any, name: str) -> NumPyArray:
    """Return the edges that an argument lists. `name` is what an error calls it."""
    edges = np.asarray(to_host(as_array(bins)))
    if edges.ndim != 1:
        raise ValueError(f"`{name}` must be 1d, when an array: it must be a scalar or 1d array")
    if (edges[:-1] > edges[1:]).any():
        raise ValueError(f"`{name}` must increase monotonically, when an array; sort it")
    return edges


def bin_count(bins: Any, name: str) -> int:
    """Return the number of bins that an argument asks for."""
    if bins is not None and bins < 1:
        raise ValueError(f"`{name}` must be positive, when an integer, not {bins}")
    try:
        return operator.index(bins)
    except TypeError:
        raise TypeError(f"`{name}` must be an integer or an array, not {bins!r}") from None


def edges_for(x: ndarray, bins: Any, given: Any, is_weighted: bool) -> NumPyArray:
    """Return the edges for the vector `x`, and the `bins` and `range` of `histogram`."""
    if isinstance(bins, str):
        return _estimated_edges(x, bins, given, is_weighted)
    if not isinstance(bins, int) and hnp.ndim(bins) != 0:
        return given_edges(bins, "bins")
    count = bin_count(bins, "bins")
    return _equal_bins(x, outer_edges(x, given), count)
