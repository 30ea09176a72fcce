"""The table of what stands for each of NumPy's functions, and what its entries share."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

import hetra.tensor as ht
from hetra._core import usm_ndarray

Function = Callable[..., Any]

# For each of NumPy's functions, one that takes the array that was asked, and then its arguments.
FUNCTIONS: dict[Function, Function] = {}


def refuse(what: str) -> NoReturn:
    """Raise the error for something that NumPy would have to do on the host."""
    raise TypeError(
        f"hetra has no {what}, and does not copy an array to the host unasked; "
        "pass hetra.tensor.asnumpy(x)"
    )


def stands_for(*theirs: Function) -> Callable[[Function], Function]:
    """Enter a function that has NumPy's parameters."""

    def enter(ours: Function) -> Function:
        for function in theirs:
            FUNCTIONS[function] = lambda _, /, *arguments, **keywords: ours(*arguments, **keywords)
        return ours

    return enter


@functools.cache
def _parameters(theirs: Function, ours: Function) -> tuple[dict[str, Any], list[str], set[str]]:
    """Return NumPy's defaults, its names for what we take by position only, and our keywords."""
    defaults = {name: one.default for name, one in inspect.signature(theirs).parameters.items()}
    own = inspect.signature(ours).parameters
    count = sum(one.kind == one.POSITIONAL_ONLY for one in own.values())
    return defaults, list(defaults)[:count], set(list(own)[count:])


def _call_by_name(theirs: Function, ours: Function, _: object, /, *args: Any, **given: Any) -> Any:
    """Call `ours` with arguments that NumPy has found to suit `theirs`."""
    defaults, positional, keywords = _parameters(theirs, ours)
    given.update(zip(defaults, args, strict=False))
    leading = [given.pop(name) for name in positional]
    given = {name: value for name, value in given.items() if value is not defaults.get(name)}
    for name in given.keys() - keywords:
        refuse(f"{theirs.__name__} with {name}=")
    return ours(*leading, **given)


def by_name(*theirs: Function) -> Callable[[Function], Function]:
    """Enter a function that takes its arrays by position, and some of NumPy's other arguments."""

    def enter(ours: Function) -> Function:
        for function in theirs:
            FUNCTIONS[function] = functools.partial(_call_by_name, function, ours)
        return ours

    return enter


def as_arrays(*values: Any) -> list[Any]:
    """Put numbers and lists on the device of the array among them.

    Outside its ufuncs, NumPy gives a Python number a type of its own: int64 or float64.
    """
    like = next(value for value in values if isinstance(value, usm_ndarray))
    return [
        ht.asarray(value, device=like.device, usm_type=like.usm_type)
        if isinstance(value, int | float | complex | list | tuple | range)
        else value
        for value in values
    ]


def cast(x: usm_ndarray, dtype: np.dtype[Any]) -> usm_ndarray:
    """Return `x` in a type that NumPy chose, or in the narrower one that its device has."""
    narrower = {} if x.sycl_device.has_aspect_fp64 else {"d": "f", "D": "F"}
    return ht.astype(x, narrower.get(dtype.char, dtype), copy=False)


def holds_any(mask: usm_ndarray) -> bool:
    """Return whether an element is true. Unlike `bool`, this may be asked in a fused function."""
    found = ht.any(mask)[None]
    return found[found].size != 0
