"""NumPy's protocols: its functions run hetra's on the array's device, or refuse."""

import functools
import math
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

import hetra.tensor as ht
from hetra._core import usm_ndarray
from hetra.tensor import _numpy_arithmetic, _numpy_functions  # noqa: F401 (they fill the table)
from hetra.tensor._numpy_table import FUNCTIONS, Function, cast, holds_any, refuse

_RADIANS = math.pi / 180
_FAMILIAR = frozenset({usm_ndarray, np.ndarray, *np.ScalarType})


def _in_loop_types(ufunc: np.ufunc, inputs: tuple[Any, ...], dtype: Any = None) -> tuple[Any, ...]:
    """Convert the inputs to the types in which NumPy would compute, or raise its error."""
    given = [type(x) if type(x) in (int, float, complex) else _type_of(x) for x in inputs]
    wanted = None if dtype is None else np.dtype(dtype)
    types = ufunc.resolve_dtypes((*given, None), signature=(None,) * len(inputs) + (wanted,))
    convert = cast if dtype is None else functools.partial(ht.astype, copy=False)
    return tuple(
        convert(x, its) if isinstance(x, usm_ndarray) else np.asarray(x, its)
        for x, its in zip(inputs, types, strict=False)
    )


def _type_of(x: Any) -> np.dtype[Any]:
    return x.dtype if isinstance(x, usm_ndarray) else np.asarray(x).dtype


def _as_numpy_types(ufunc: np.ufunc, ours: Function) -> Function:
    return lambda x, **keywords: ours(*_in_loop_types(ufunc, (x,)), **keywords)


def _prefer_numbers(pick: Callable[..., usm_ndarray]) -> Callable[..., usm_ndarray]:
    def function(x1: Any, x2: Any, out: usm_ndarray | None = None) -> usm_ndarray:
        either = pick(x1, x2)
        x1, x2 = (ht.full_like(either, x) for x in (x1, x2))
        return ht.where(ht.isnan(x1), x2, ht.where(ht.isnan(x2), x1, either), out=out)

    return function


def _reciprocal(x: usm_ndarray, **keywords: Any) -> usm_ndarray:
    if x.dtype.kind in "fc":
        return ht.reciprocal(x, **keywords)
    return ht.where(abs(x) == 1, x, 0, **keywords)


def _power(x1: Any, x2: Any, **keywords: Any) -> usm_ndarray:
    if _type_of(x1).kind in "biu" and _type_of(x2).kind == "i":
        is_negative = holds_any(x2 < 0) if isinstance(x2, usm_ndarray) else np.less(x2, 0).any()
        if is_negative and ht.result_type(x1, x2).kind != "f":
            raise ValueError("Integers to negative integer powers are not allowed; use floats")
    return ht.pow(x1, x2, **keywords)


@ht.fuse
def _floored_at_infinity(quotient: usm_ndarray, x1: Any, x2: Any) -> usm_ndarray:
    """The standard gives `x1 / x2` for an infinite operand, and NumPy what its `divmod` does."""
    x1, x2 = (ht.full_like(quotient, x) for x in (x1, x2))
    below_zero = ht.isinf(x2) & (x1 * x2 < 0)
    return ht.where(ht.isinf(x1) & (x2 != 0), math.nan, ht.where(below_zero, -1, quotient))


def _floor_divide(x1: Any, x2: Any, **keywords: Any) -> usm_ndarray:
    if "f" not in (_type_of(x1).kind, _type_of(x2).kind):
        return ht.floor_divide(x1, x2, **keywords)
    return ht.positive(_floored_at_infinity(ht.floor_divide(x1, x2), x1, x2), **keywords)


# NumPy has the standard's names for nearly all of these.
_UFUNCS: dict[np.ufunc, Function] = {
    ufunc: getattr(ht, name)
    for name in dir(ht)
    if isinstance(ufunc := getattr(np, name, None), np.ufunc)
} | {
    np.floor_divide: _floor_divide,
    np.fmax: _prefer_numbers(ht.maximum),
    np.fmin: _prefer_numbers(ht.minimum),
    np.power: _power,
}
_UFUNCS |= {
    ufunc: _as_numpy_types(ufunc, ours)
    for ufunc, ours in dict[np.ufunc, Function](
        [
            (np.deg2rad, lambda x, **keywords: ht.multiply(x, _RADIANS, **keywords)),
            (np.fabs, ht.abs),
            (np.rad2deg, lambda x, **keywords: ht.divide(x, _RADIANS, **keywords)),
            (np.reciprocal, _reciprocal),
            (np.rint, ht.round),
        ]
    ).items()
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
            inputs = _in_loop_types(ufunc, inputs, dtype)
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
