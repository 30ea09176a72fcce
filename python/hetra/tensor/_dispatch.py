"""NumPy's protocols for usm_ndarray: `hetra.numpy` computes, under this namespace's strict terms.

Results are usm_ndarrays, with no axes too, and no array is copied to or from the host unasked.
"""

import inspect
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra._core import usm_ndarray
from hetra._errors import ExecutionPlacementError
from hetra.numpy import _inspection
from hetra.numpy._base import native
from hetra.numpy._base.dispatch import FUNCTIONS, Owner, owner_of
from hetra.numpy._base.host import refuse
from hetra.numpy._base.placement import beside, is_strict
from hetra.numpy._base.types import is_held
from hetra.numpy._ufuncs.ufunc import counterpart_of

# The parameters that say what to do, and hold no data. They may be NumPy's arrays.
_SETTINGS = frozenset(
    [
        "axes",
        "axis",
        "bins",
        "constant_values",
        "destination",
        "dims",
        "fill_value",
        "indices",
        "kth",
        "pad_width",
        "q",
        "range",
        "repeats",
        "reps",
        "s",
        "shape",
        "shift",
        "source",
        "varargs",
        "window_shape",
    ]
)
_READING_NO_ELEMENT = frozenset(getattr(np, name) for name in _inspection.__all__)


class _HostDataError(ExecutionPlacementError, TypeError):
    """NumPy's array is on no queue, and is not a usm_ndarray."""

    def __init__(self) -> None:
        super().__init__(
            "Execution placement can not be unambiguously inferred: a numpy.ndarray is not a "
            "usm_ndarray; copy it with asarray(data, device=x.device), or use hetra.numpy"
        )


def _holds_host_data(obj: Any) -> bool:
    if isinstance(obj, list | tuple):
        return any(map(_holds_host_data, obj))
    return isinstance(obj, np.ndarray) and obj.ndim > 0


def _map_arrays(convert: Callable[[Any], Any], obj: Any) -> Any:
    if not isinstance(obj, list | tuple):
        return convert(obj)
    items = (_map_arrays(convert, item) for item in obj)
    return getattr(obj, "_make", type(obj))(items)


def _serve(x: usm_ndarray, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Call a function of `hetra.numpy`, with usm_ndarrays going in and coming out."""
    originals: dict[int, tuple[hnp.ndarray, usm_ndarray]] = {}

    def lent(obj: Any) -> Any:
        if not isinstance(obj, usm_ndarray):
            return obj
        twin = native.make_object(hnp.ndarray, obj, None)
        originals[id(twin)] = twin, obj
        return twin

    def returned(obj: Any) -> Any:
        if id(obj) in originals:
            return originals[id(obj)][1]
        if not isinstance(obj, native.ArrayBase):
            if not isinstance(obj, np.generic) or not is_held(obj.dtype):
                return obj
            obj = hnp.asarray(obj)
        return obj._tensor

    def run() -> Any:
        keywords = {name: _map_arrays(lent, value) for name, value in kwargs.items()}
        return _map_arrays(returned, function(*_map_arrays(lent, args), **keywords))

    token = is_strict.set(True)
    try:
        return beside((x, args, *kwargs.values()), run)
    finally:
        is_strict.reset(token)


def call_ufunc(x: usm_ndarray, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
    """Answer `__array_ufunc__`."""
    outs = kwargs.get("out", ())
    others = {type(one) for one in (*inputs, *outs) if not isinstance(one, np.ndarray)}
    if owner_of(others, "__array_ufunc__") is not Owner.HETRA:
        return NotImplemented
    data = inputs[::2] if method in ("at", "reduceat") else inputs
    if _holds_host_data((data, outs, kwargs.get("where"))):
        raise _HostDataError
    if (ours := counterpart_of(ufunc)) is None:
        refuse(ufunc.__name__)
    return _serve(x, ours if method == "__call__" else getattr(ours, method), inputs, kwargs)


def call_function(
    x: usm_ndarray,
    function: Callable[..., Any],
    types: Collection[type],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    """Answer `__array_function__`. For a function that makes an array, `x` is its `like`."""
    if owner_of(types, "__array_function__") is Owner.OVERRIDE:
        return NotImplemented
    if function not in FUNCTIONS:
        refuse(f"{function.__module__}.{function.__name__}")
    given = (args, *kwargs.values())
    if (
        _holds_host_data(given)
        and native.holds_arrays(given)
        and function not in _READING_NO_ELEMENT
    ):
        named = inspect.signature(FUNCTIONS[function]).bind(*args, **kwargs).arguments
        if any(_holds_host_data(named[name]) for name in named.keys() - _SETTINGS):
            raise _HostDataError
    return _serve(x, FUNCTIONS[function], args, kwargs)
