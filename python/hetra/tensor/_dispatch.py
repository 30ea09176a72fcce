"""NumPy's protocols: its functions run hetra's on the array's device, or refuse."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

import hetra.tensor as ht
from hetra._core import usm_ndarray
from hetra.tensor._numpy_functions import FUNCTIONS, refuse

_RADIANS = np.pi / 180
_FAMILIAR = frozenset({usm_ndarray, np.ndarray, *np.ScalarType})


def _prefer_numbers(pick: Callable[..., usm_ndarray]) -> Callable[..., usm_ndarray]:
    def function(x1: Any, x2: Any, out: usm_ndarray | None = None) -> usm_ndarray:
        either = pick(x1, x2)
        x1, x2 = (ht.full_like(either, x) for x in (x1, x2))
        return ht.where(ht.isnan(x1), x2, ht.where(ht.isnan(x2), x1, either), out=out)

    return function


# NumPy has the standard's names for nearly all of these.
_UFUNCS: dict[np.ufunc, Callable[..., Any]] = {
    ufunc: getattr(ht, name)
    for name in dir(ht)
    if isinstance(ufunc := getattr(np, name, None), np.ufunc)
} | {
    np.deg2rad: lambda x, out=None: ht.multiply(x, _RADIANS, out=out),
    np.fabs: ht.abs,
    np.fmax: _prefer_numbers(ht.maximum),
    np.fmin: _prefer_numbers(ht.minimum),
    np.rad2deg: lambda x, out=None: ht.divide(x, _RADIANS, out=out),
    np.rint: ht.round,
}

_FOLDS: dict[tuple[np.ufunc, str], Callable[..., usm_ndarray]] = {
    (np.add, "accumulate"): ht.cumulative_sum,
    (np.add, "reduce"): ht.sum,
    (np.hypot, "reduce"): ht.reduce_hypot,
    (np.logaddexp, "accumulate"): ht.cumulative_logsumexp,
    (np.logaddexp, "reduce"): ht.logsumexp,
    (np.logical_and, "reduce"): ht.all,
    (np.logical_or, "reduce"): ht.any,
    (np.maximum, "reduce"): ht.max,
    (np.minimum, "reduce"): ht.min,
    (np.multiply, "accumulate"): ht.cumulative_prod,
    (np.multiply, "reduce"): ht.prod,
}


def _has_its_own(kind: type, protocol: str) -> bool:
    """Return whether a type answers the protocol itself, as the wrappers of Dask and xarray do."""
    method = getattr(kind, protocol, None)
    return method not in (None, getattr(np.ndarray, protocol), getattr(usm_ndarray, protocol))


def _converted(operand: Any, dtype: Any) -> Any:
    if isinstance(operand, usm_ndarray):
        return ht.astype(operand, dtype, casting="same_kind", copy=False)
    return np.asarray(operand, dtype)


def call_ufunc(_: usm_ndarray, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
    """Answer `__array_ufunc__`."""
    for operand in inputs + keywords.get("out", ()):
        if type(operand) not in _FAMILIAR and _has_its_own(type(operand), "__array_ufunc__"):
            return NotImplemented
    function = _UFUNCS.get(ufunc) if method == "__call__" else _FOLDS.get((ufunc, method))
    if function is None:
        refuse(ufunc.__name__ + ("" if method == "__call__" else f".{method}"))
    if method != "__call__":
        keywords.setdefault("axis", 0)
    elif not keywords:
        return function(*inputs)

    if "out" in keywords:
        (keywords["out"],) = keywords["out"]
    if (dtype := keywords.pop("dtype", None)) is not None:
        if method == "__call__":
            inputs = tuple(_converted(operand, dtype) for operand in inputs)
        else:
            keywords["dtype"] = dtype
    for name in keywords.keys() - {"axis", "dtype", "keepdims", "order", "out"}:
        refuse(f"{ufunc.__name__} with {name}=")
    return function(*inputs, **keywords)


def call_function(
    x: usm_ndarray,
    function: Callable[..., Any],
    types: Collection[type],
    arguments: tuple[Any, ...],
    keywords: dict[str, Any],
) -> Any:
    """Answer `__array_function__`. For a function that makes an array, `x` is its `like`."""
    for kind in types:
        if kind not in _FAMILIAR and _has_its_own(kind, "__array_function__"):
            return NotImplemented
    if function not in FUNCTIONS:
        refuse(f"{function.__module__}.{function.__name__}")
    return FUNCTIONS[function](x, *arguments, **keywords)
