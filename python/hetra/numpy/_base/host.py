"""Calls that NumPy makes on the host, with the arrays taken there and brought back."""

import collections
import dataclasses
import os
import time
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

import hetra.tensor as ht
from hetra._core import usm_ndarray
from hetra._errors import FallbackError, FallbackWarning
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array, convert, is_on_device
from hetra.numpy._base.placement import is_strict
from hetra.numpy._base.types import is_held
from hetra.numpy._base.typing import NumPyArray
from hetra.numpy._base.warnings import warn


@dataclasses.dataclass
class Tally:
    """How often a function fell back, and how long that took."""

    calls: int = 0
    seconds: float = 0


fallbacks: collections.defaultdict[str, Tally] = collections.defaultdict(Tally)
_warned_of: set[str] = set()


def to_host(obj: Any) -> Any:
    """Return `obj` with NumPy's arrays and scalars for hetra's, in lists and tuples too.

    They are views where the host can read the memory.
    """
    if isinstance(obj, usm_ndarray):
        return np.asarray(obj) if obj._host_can_read else ht.asnumpy(obj)
    if is_on_device(obj):
        data = obj.__array__()
        return data[()] if isinstance(obj, np.generic) else data
    if type(obj) in (list, tuple) and native.holds_arrays(obj):
        return type(obj)(map(to_host, obj))
    return obj


def from_host(obj: Any) -> Any:
    """Return `obj` with NumPy's plain numeric arrays copied to the current device."""
    if type(obj) is np.ndarray:
        return as_array(obj) if is_held(obj.dtype) else obj
    if type(obj) in (list, tuple):
        return type(obj)(map(from_host, obj))
    if isinstance(obj, tuple) and hasattr(obj, "_make"):
        return obj._make(map(from_host, obj))
    return obj


def share_or_copy(data: NumPyArray) -> Any:
    """Return a view of a buffer's array on the host, and a copy on another device.

    A buffer that can change, such as memory that processes share, stays NumPy's array instead of
    being copied, so that no write is lost.
    """
    is_host = native.current_device().sycl_device.has_aspect_host
    has_whole_strides = not any(stride % max(data.itemsize, 1) for stride in data.strides)
    if is_host and is_held(data.dtype) and data.flags.aligned and has_whole_strides:
        return convert(data, copy=False)
    return data if data.flags.writeable else from_host(data)


def refuse(name: str) -> NoReturn:
    """Raise the error for what NumPy would have to do on a copy of a usm_ndarray."""
    raise TypeError(
        f"hetra has no {name} for these arguments, and does not copy a usm_ndarray to the host "
        "unasked; pass hetra.tensor.asnumpy(x)"
    )


def call_numpy(
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    *,
    writes: bool = False,
) -> Any:
    """Call NumPy's function. With `writes`, it changes its first argument."""
    if is_strict.get() and native.holds_arrays((args, *kwargs.values())):
        refuse(getattr(function, "__name__", "such function"))
    keywords = {name: to_host(kwargs[name]) for name in kwargs if name not in ("device", "like")}
    positional = [to_host(argument) for argument in args]
    result = function(*positional, **keywords)

    # An argument that comes back, such as `out`, is the caller's own object, and may have changed.
    pairs = [*zip(args, positional, strict=True), *((kwargs[k], v) for k, v in keywords.items())]
    if isinstance(outs := kwargs.get("out"), tuple):
        pairs += zip(outs, keywords["out"], strict=True)

    def restore(value: Any) -> Any:
        for ours, theirs in pairs:
            if value is theirs and isinstance(value, np.ndarray):
                if ours is not theirs and value.flags.owndata and ours.flags["W"]:
                    ours[...] = value
                return ours
        return from_host(value)

    if writes:
        restore(pairs[0][1])
    return tuple(map(restore, result)) if type(result) is tuple else restore(result)


def fall_back(name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Have NumPy do numeric work that has no device version, as HETRA_FALLBACK allows."""
    if is_strict.get():
        refuse(name)
    policy = os.environ.get("HETRA_FALLBACK") or "warn"
    if policy not in ("warn", "error", "ignore"):
        raise ValueError(f"HETRA_FALLBACK must be warn, error or ignore, not {policy!r}")
    if policy == "error":
        raise FallbackError(
            f"{name} has no device version, and HETRA_FALLBACK=error keeps NumPy from running it; "
            "unset that, or call NumPy's own function on numpy.asarray(x)"
        )
    device = native.current_device().sycl_device
    if policy == "warn" and not device.is_cpu and name not in _warned_of:
        _warned_of.add(name)
        warn(f"{name} has no device version, so NumPy runs it on a copy", FallbackWarning)
    start = time.perf_counter()
    try:
        return call_numpy(function, args, kwargs)
    finally:
        fallbacks[name].calls += 1
        fallbacks[name].seconds += time.perf_counter() - start
