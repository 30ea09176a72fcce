"""NumPy's older polynomials, which are vectors of coefficients with the highest power first."""

import operator
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_any_array, as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.types import StaysInNumPy
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._base.warnings import warn

__all__ = [
    "poly",
    "polyadd",
    "polyder",
    "polydiv",
    "polyfit",
    "polyint",
    "polymul",
    "polysub",
    "polyval",
    "roots",
]


def _coefficients(p: ArrayLike) -> ndarray:
    """A poly1d asks for a result of its class, which only NumPy's function gives."""
    if isinstance(p, np.poly1d):
        raise StaysInNumPy
    x = as_array(p)
    return x if x.ndim else x[None]


def _inexact(x: ndarray) -> ndarray:
    return x if x.dtype.kind in "fc" else as_array(x, float)


def _from_first(wanted: ndarray, p: ndarray) -> ndarray:
    """Drop the coefficients before the first that is wanted, but keep at least one."""
    kept = hnp.flatnonzero(wanted)
    return p[int(kept[0]) if kept.size else -1 :]


@implements(np.polyval)
def polyval(p: ArrayLike, x: ArrayLike) -> Result:
    if isinstance(x, np.poly1d):
        raise StaysInNumPy
    coefficients, points = as_array(p), as_any_array(x)
    if coefficients.ndim == 0:
        raise TypeError("iteration over a 0-d array: pass the coefficients as a sequence")
    values = hnp.zeros_like(points)
    for i in range(len(coefficients)):
        values = values * points + coefficients[i, ...]
    return values


def _aligned(a1: ArrayLike, a2: ArrayLike) -> list[ndarray]:
    pair = [_coefficients(a1), _coefficients(a2)]
    length = max(map(len, pair))
    return [
        p if len(p) == length else hnp.concatenate([hnp.zeros(length - len(p), p.dtype), p])
        for p in pair
    ]


@implements(np.polyadd)
def polyadd(a1: ArrayLike, a2: ArrayLike) -> Result:
    return operator.add(*_aligned(a1, a2))


@implements(np.polysub)
def polysub(a1: ArrayLike, a2: ArrayLike) -> Result:
    return operator.sub(*_aligned(a1, a2))


@implements(np.polymul)
def polymul(a1: ArrayLike, a2: ArrayLike) -> Result:
    pair = [_coefficients(a1), _coefficients(a2)]
    if any(p.ndim > 1 for p in pair):
        raise ValueError(f"Polynomial must be 1d only, but got {pair[0].shape} and {pair[1].shape}")
    left, right = (_from_first(p, p) if p.size else hnp.zeros(1, p.dtype) for p in pair)
    return hnp.convolve(left, right)


@implements(np.polydiv)
def polydiv(u: ArrayLike, v: ArrayLike) -> Result:
    dividend, divisor = _inexact(_coefficients(u)), _inexact(_coefficients(v))
    dtype = (dividend[0] + divisor[0]).dtype
    steps = len(dividend) - len(divisor) + 1
    quotient, rest = hnp.zeros(max(steps, 1), dtype), dividend.astype(dtype)
    scale = 1 / divisor[:1]
    for i in range(steps):
        quotient[i : i + 1] = scale * rest[i : i + 1]
        rest[i : i + len(divisor)] -= quotient[i : i + 1] * divisor
    return quotient, _from_first(~hnp.isclose(rest, 0), rest)


def _checked_order(m: Any, what: str, inverse: str) -> int:
    if (order := int(m)) < 0:
        raise ValueError(f"Order of {what} must be positive (see {inverse}), not {m}")
    return order


@implements(np.polyder)
def polyder(p: ArrayLike, m: int = 1) -> Result:
    result = _coefficients(p)
    for _ in range(_checked_order(m, "derivative", "polyint")):
        result = result[:-1] * hnp.arange(len(result) - 1, 0, -1)
    return result


@implements(np.polyint)
def polyint(p: ArrayLike, m: int = 1, k: ArrayLike = None) -> Result:
    result, order = _coefficients(p), _checked_order(m, "integral", "polyder")
    constants = hnp.zeros(order) if k is None else _coefficients(k)
    if len(constants) == 1:
        constants = hnp.broadcast_to(constants, (order,))
    if len(constants) < order:
        raise ValueError(f"k must be a scalar or have {order} constants, not {len(constants)}")
    for i in range(order):
        result = hnp.concatenate([result / hnp.arange(len(result), 0, -1), constants[i : i + 1]])
    return result


@implements(np.poly)
def poly(seq_of_zeros: ArrayLike) -> Result:
    zeros = as_array(seq_of_zeros)
    if zeros.ndim == 2 and zeros.shape[0] == zeros.shape[1] != 0:
        zeros = hnp.linalg.eigvals(zeros)
    elif zeros.ndim > 1:
        raise ValueError(f"input must be 1d or non-empty square 2d array, not {zeros.shape}")
    if zeros.size == 0:
        return 1.0
    zeros = as_array(zeros, np.mintypecode(zeros.dtype.char)).reshape(-1)
    result = hnp.zeros(len(zeros) + 1, zeros.dtype)
    result[0] = 1
    for i in range(len(zeros)):
        result[1:] -= zeros[i, ...] * result[:-1]
    # Zeros that come in conjugate pairs give real coefficients.
    is_real = zeros.dtype.kind == "c" and hnp.array_equal(hnp.sort(zeros), hnp.sort(zeros.conj()))
    return result.real.copy() if is_real else result


@implements(np.roots)
def roots(p: ArrayLike) -> Result:
    given = hnp.atleast_1d(as_array(p))
    if given.ndim != 1:
        raise ValueError(f"Input must be a rank-1 array, not of shape {given.shape}")
    used = hnp.flatnonzero(given)
    if used.size == 0:
        return hnp.zeros(0)
    first, last = int(used[0]), int(used[-1])
    core = _inexact(given[first : last + 1])
    found = hnp.zeros(0)
    if first != last:
        companion = hnp.eye(last - first, k=-1, dtype=core.dtype)
        companion[0] = -core[1:] / core[0]
        found = hnp.linalg.eigvals(companion)
        if core.dtype.kind != "c" and not found.imag.any():
            found = found.real
    return hnp.concatenate([found, hnp.zeros(len(given) - 1 - last, found.dtype)])


def _check_samples(x: ndarray, y: ndarray, weights: ndarray | None) -> None:
    shapes = f"; x has shape {x.shape}, and y {y.shape}"
    if x.ndim != 1:
        raise TypeError("expected 1D vector for x" + shapes)
    if x.size == 0:
        raise TypeError("expected non-empty vector for x")
    if y.ndim not in (1, 2):
        raise TypeError("expected 1D or 2D array for y" + shapes)
    if len(x) != len(y):
        raise TypeError("expected x and y to have same length" + shapes)
    if weights is not None and weights.shape != x.shape:
        raise TypeError(f"expected a 1-d array for weights, of {x.shape}, not {weights.shape}")


@implements(np.polyfit)
def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike = None,
    cov: bool | str = False,
) -> Result:
    points, targets = _inexact(as_array(x)), _inexact(as_array(y))
    weights = None if w is None else _inexact(as_array(w))
    if deg < 0:
        raise ValueError(f"expected deg >= 0, not {deg}")
    _check_samples(points, targets, weights)
    terms = int(deg) + 1
    cutoff = len(points) * np.finfo(points.dtype).eps if rcond is None else rcond

    design = hnp.vander(points, terms)
    # Turns a vector into a column, if there are several sets of targets.
    column = (..., *(None,) * (targets.ndim - 1))
    if weights is not None:
        design, targets = design * weights[:, None], targets * weights[column]
    # Columns of equal length make the problem better conditioned.
    lengths = hnp.sqrt((design * design).sum(axis=0))
    design = design / lengths
    solution, residuals, rank, singular_values = hnp.linalg.lstsq(design, targets, cutoff)
    coefficients = solution / lengths[column]

    if full:
        return coefficients, residuals, rank, singular_values, cutoff
    if rank != terms:
        warn("Polyfit may be poorly conditioned", np.exceptions.RankWarning)
    if not cov:
        return coefficients
    covariance = (hnp.linalg.inv(design.T @ design) / (lengths[:, None] * lengths))[column]
    if cov == "unscaled":
        return coefficients, covariance
    if len(points) <= terms:
        raise ValueError(
            "the number of data points must exceed order to scale the covariance matrix; "
            "pass cov='unscaled'"
        )
    return coefficients, covariance * (residuals / (len(points) - terms))
