"""The functions that work on each element, but are not ufuncs."""

import functools
import math
import operator
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import (
    as_any_array,
    as_array,
    deliver,
    is_host_number,
    is_on_device,
)
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.primitives import primitives
from hetra.numpy._base.types import StaysInNumPy, element_type
from hetra.numpy._base.typing import NO_VALUE, ArrayLike, DType, Result
from hetra.numpy._base.warnings import warn

__all__ = [
    "angle",
    "around",
    "clip",
    "fix",
    "imag",
    "iscomplex",
    "isneginf",
    "isposinf",
    "isreal",
    "nan_to_num",
    "real",
    "real_if_close",
    "round",
    "sinc",
]

_LARGEST = {code: float(np.finfo(code).max) for code in "efd"}
_FIX_IS_DEPRECATED = np.lib.NumpyVersion(np.__version__) >= "2.5.0"


def as_operand(obj: ArrayLike, *others: Any) -> ndarray:
    """Return the first argument as an array. As with a ufunc, mere numbers are left to NumPy."""
    if type(obj) is ndarray:
        return obj
    if is_host_number(obj) and all(x is None or is_host_number(x) for x in others):
        raise StaysInNumPy
    return as_any_array(obj)


def _like(x: ndarray, result: ndarray) -> Result:
    """Return the result in the class of `x`."""
    return result if type(x) is ndarray else x.__array_wrap__(result)


# Bounds and rounding


def _given_bounds(positional: tuple[Any, Any], named: tuple[Any, Any]) -> list[Any]:
    missing = [
        name for name, x in zip(("a_min", "a_max"), positional, strict=True) if x is NO_VALUE
    ]
    if len(missing) == 1:
        raise TypeError(f"clip() missing 1 required positional argument: {missing[0]!r}")
    if missing:
        return [None if x is NO_VALUE else x for x in named]
    if any(x is not NO_VALUE for x in named):
        raise ValueError(
            "clip() takes its bounds as `min` and `max` or as `a_min` and `a_max`, not both"
        )
    return list(positional)


@implements(np.clip)
def clip(
    a: ArrayLike,
    a_min: ArrayLike = NO_VALUE,
    a_max: ArrayLike = NO_VALUE,
    out: Any = None,
    *,
    min: ArrayLike = NO_VALUE,
    max: ArrayLike = NO_VALUE,
    **kwargs: Any,
) -> Result:
    bounds = _given_bounds((a_min, a_max), (min, max))
    x = as_operand(a, *bounds, out)
    is_plain = type(x) is ndarray and x.dtype.kind == "f" and out is None and not kwargs
    if is_plain and {type(bound) for bound in bounds} <= {int, float}:
        return deliver(primitives.clip(x, *bounds))
    low, high = (
        b if b is None or type(b) in (int, float, complex) else as_any_array(b) for b in bounds
    )
    if x.dtype.kind in "iu":  # A bound beyond the type's range holds nothing back.
        limits = np.iinfo(x.dtype)
        low = None if type(low) is int and low <= limits.min else low
        high = None if type(high) is int and high >= limits.max else high
    if low is None:
        return (
            hnp.positive(x, out=out, **kwargs)
            if high is None
            else hnp.minimum(x, high, out=out, **kwargs)
        )
    if high is None:
        return hnp.maximum(x, low, out=out, **kwargs)

    dtype = element_type(np.result_type(*(getattr(v, "dtype", v) for v in (x, low, high))))
    has_subclass = any(is_on_device(v) and type(v) is not ndarray for v in (x, low, high))
    if kwargs or has_subclass:
        return hnp.minimum(hnp.maximum(as_any_array(x, dtype), low), high, out=out, **kwargs)
    low, high = (as_array(b, dtype) if is_on_device(b) else dtype.type(b) for b in (low, high))
    if out is x and x.dtype == dtype:
        _core.clip(x, low, high, x, "K")
        return x
    clipped = primitives.clip(as_array(x, dtype), low, high)
    return deliver(clipped) if out is None else hnp.positive(clipped, out=out)


@functools.lru_cache(256)
def _power_of_ten(exponent: int, dtype: DType) -> Any:
    with np.errstate(over="ignore"):
        return dtype.type(float(f"1e{exponent}"))


def _rounded(x: ndarray, decimals: int) -> ndarray:
    # The factor, or a number times that, may be too large for the type. The number then has no
    # digits to lose, or none to keep.
    dtype = x.dtype if x.dtype.kind == "f" else element_type(float)
    factor = _power_of_ten(abs(decimals), dtype)
    if decimals > 0:
        rounded = hnp.rint(x * factor) / factor
    else:
        whole = hnp.rint(x / factor)
        rounded = whole * (factor if np.isfinite(factor) else 0)
    if x.dtype.kind == "f":
        rounded = hnp.where(hnp.isfinite(rounded), rounded, x)
    return as_array(rounded, x.dtype)


@implements(np.round, np.around)
def round(a: ArrayLike, decimals: int = 0, out: Any = None) -> Result:
    x, decimals = as_operand(a, out), operator.index(decimals)
    kind = x.dtype.kind
    if kind in "iu" and decimals >= 0:
        return deliver(x.copy("K"), out)
    if decimals == 0:
        return hnp.rint(x, out=out)
    if kind == "b":
        raise TypeError("bools have no decimals to round; convert them with astype")
    if kind == "c":
        result = hnp.empty_like(x)
        result.real, result.imag = _rounded(x.real, decimals), _rounded(x.imag, decimals)
    else:
        result = _like(x, _rounded(x, decimals))
    return deliver(result, out)


around = round


@implements(np.fix)
def fix(x: ArrayLike, out: Any = None) -> Result:
    operand = as_operand(x, out)
    if _FIX_IS_DEPRECATED:
        warn("numpy.fix is deprecated. Use numpy.trunc instead", DeprecationWarning)
    return hnp.trunc(operand, out=out)


# The parts of complex numbers


@implements(np.real)
def real(val: ArrayLike) -> Result:
    return val.real if isinstance(val, np.generic) else as_operand(val).real


@implements(np.imag)
def imag(val: ArrayLike) -> Result:
    return val.imag if isinstance(val, np.generic) else as_operand(val).imag


@implements(np.angle)
def angle(z: ArrayLike, deg: bool = False) -> Result:
    x = as_operand(z)
    is_plain = type(x) is ndarray and x.dtype.kind == "c"
    radians = (
        deliver(native.apply("angle", x))
        if is_plain
        else hnp.arctan2(x.imag if x.dtype.kind == "c" else 0, x.real)
    )
    return radians * (180 / math.pi) if deg else radians


@implements(np.iscomplex)
def iscomplex(x: ArrayLike) -> Result:
    return as_operand(x).imag != 0


@implements(np.isreal)
def isreal(x: ArrayLike) -> Result:
    return as_operand(x).imag == 0


@implements(np.real_if_close)
def real_if_close(a: ArrayLike, tol: float = 100) -> ndarray:
    x = as_any_array(a)
    if x.dtype.kind != "c":
        return x
    bound = np.finfo(x.dtype).eps * tol if tol > 1 else tol
    return x.real if hnp.all(abs(x.imag) < bound) else x


# Infinities and NaN


def _equals_infinity(obj: ArrayLike, infinity: float, out: Any) -> Result:
    x = as_operand(obj, out)
    if x.dtype.kind == "c":
        raise TypeError(
            f"This operation is not supported for {x.dtype} values because it would be ambiguous."
        )
    return hnp.equal(x, infinity, out=out)


@implements(np.isposinf)
def isposinf(x: ArrayLike, out: Any = None) -> Result:
    return _equals_infinity(x, math.inf, out)


@implements(np.isneginf)
def isneginf(x: ArrayLike, out: Any = None) -> Result:
    return _equals_infinity(x, -math.inf, out)


def _replacement(value: ArrayLike, x: ndarray) -> Any:
    """Return what is to stand for some elements of `x`, in its type."""
    if type(value) in (int, float):
        # NumPy warns of a number that the type cannot hold.
        return value if abs(value) <= _LARGEST["e"] else x.dtype.type(value)
    return hnp.broadcast_to(as_array(value), x.shape).astype(x.dtype, casting="same_kind")


def _finite(x: ndarray, nan: ArrayLike, posinf: ArrayLike, neginf: ArrayLike) -> ndarray:
    largest = _LARGEST[x.dtype.char]
    result = hnp.clip(x, -largest, largest)
    for value, is_replaced in ((posinf, isposinf), (neginf, isneginf), (nan, hnp.isnan)):
        if value is not None:
            result = hnp.where(is_replaced(x), _replacement(value, x), result)
    return as_array(result)


@implements(np.nan_to_num)
def nan_to_num(
    x: ArrayLike,
    copy: bool | None = True,
    nan: ArrayLike = 0.0,
    posinf: ArrayLike = None,
    neginf: ArrayLike = None,
) -> Result:
    if not copy and not is_on_device(x):  # It changes NumPy's own array.
        raise StaysInNumPy
    operand = as_operand(x, nan, posinf, neginf)
    if operand.dtype.kind not in "fc":
        return deliver(operand.copy("K") if copy else operand)
    if operand.dtype.kind == "f" and copy:
        return deliver(_like(operand, _finite(operand, nan, posinf, neginf)))
    result = hnp.empty_like(operand) if copy else operand
    for part in ("real", "imag") if operand.dtype.kind == "c" else ("real",):
        getattr(result, part)[...] = _finite(getattr(operand, part), nan, posinf, neginf)
    return deliver(result)


@implements(np.sinc)
def sinc(x: ArrayLike) -> Result:
    angles = math.pi * as_operand(x)
    return deliver(hnp.where(angles == 0, 1, hnp.sin(angles) / angles))
