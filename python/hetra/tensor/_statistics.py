"""Reductions and scans.

`axis` is an axis, a tuple of axes, or None for all. `keepdims` keeps each reduced axis with length
one. `out` receives the result, whose shape and type it must have.
"""

from hetra import _core
from hetra._core import usm_ndarray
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


def sum(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the sum of the elements converted to `dtype`; by default integers widen to 64 bits."""
    return _core.sum(x, axis, keepdims, out, dtype)


def prod(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the product, with the same types as `sum`."""
    return _core.prod(x, axis, keepdims, out, dtype)


def min(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the least element, or NaN if there is a NaN."""
    return _core.min(x, axis, keepdims, out)


def max(
    x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False, out: usm_ndarray | None = None
) -> usm_ndarray:
    """Return the greatest element, or NaN if there is a NaN."""
    return _core.max(x, axis, keepdims, out)


def mean(x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False) -> usm_ndarray:
    """Return the arithmetic mean. Integers give the default floating-point type."""
    return _core.mean(x, axis, keepdims, None)


def var(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> usm_ndarray:
    """Return the sum of squared deviations from the mean, over `n - correction`.

    `ddof` is NumPy's name for `correction`, and takes its place if given.
    """
    return _core.var(x, axis, keepdims, None, correction if ddof is None else ddof)


def std(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float | None = None,
) -> usm_ndarray:
    """Return the standard deviation: the square root of `var`."""
    return _core.std(x, axis, keepdims, None, correction if ddof is None else ddof)


def all(x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False) -> usm_ndarray:
    """Return whether every element is non-zero."""
    return _core.all(x, axis, keepdims, None)


def any(x: usm_ndarray, /, *, axis: Axes = None, keepdims: bool = False) -> usm_ndarray:
    """Return whether some element is non-zero."""
    return _core.any(x, axis, keepdims, None)


def logsumexp(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return `log(sum(exp(x)))`, without needless overflow."""
    return _core.logsumexp(x, axis, keepdims, out, dtype)


def reduce_hypot(
    x: usm_ndarray,
    /,
    *,
    axis: Axes = None,
    dtype: DTypeLike = None,
    keepdims: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return `sqrt(sum(x * x))`, without needless overflow."""
    return _core.reduce_hypot(x, axis, keepdims, out, dtype)


def cumulative_sum(
    x: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    include_initial: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the running sums along an axis. `include_initial` puts a 0 first."""
    return _core.cumulative_sum(x, axis, dtype, include_initial, out)


def cumulative_prod(
    x: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    include_initial: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the running products along an axis. `include_initial` puts a 1 first."""
    return _core.cumulative_prod(x, axis, dtype, include_initial, out)


def cumulative_logsumexp(
    x: usm_ndarray,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike = None,
    include_initial: bool = False,
    out: usm_ndarray | None = None,
) -> usm_ndarray:
    """Return the running `logsumexp` along an axis. `include_initial` puts -inf first."""
    return _core.cumulative_logsumexp(x, axis, dtype, include_initial, out)


def diff(
    x: usm_ndarray,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> usm_ndarray:
    """Return the differences of neighbours, `n` times over, after joining the ends on."""
    return _core.diff(x, axis, n, prepend, append)
