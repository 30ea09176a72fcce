"""Questions about an array's shape, type and memory, which read no element."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from hetra import _core
from hetra.numpy._base.arguments import is_on_device, stand_in, unwrapped
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import ArrayLike

__all__ = [
    "can_cast",
    "common_type",
    "iscomplexobj",
    "isrealobj",
    "may_share_memory",
    "ndim",
    "result_type",
    "shape",
    "shares_memory",
    "size",
]


def _stand_ins(obj: Any) -> Any:
    if type(obj) in (list, tuple):
        return [_stand_ins(item) for item in obj]
    # One that tells its shape, as a lazy array does, is not asked for its elements.
    return stand_in(obj if hasattr(obj, "shape") else unwrapped(obj))


def _type_of(obj: Any) -> Any:
    return obj.dtype if is_on_device(obj) else obj


def _ask_numpy(theirs: Callable[..., Any], replace: Callable[[Any], Any]) -> Callable[..., Any]:
    """Return NumPy's function, given `replace(x)` for each argument."""

    def ask(*args: Any, **kwargs: Any) -> Any:
        return theirs(*map(replace, args), **{name: replace(kwargs[name]) for name in kwargs})

    ask.__wrapped__ = theirs  # type: ignore[attr-defined]
    return implements(theirs)(ask)


def _at_its_address(obj: Any) -> Any:
    """Return a NumPy array that lies where `obj` does. Its elements must not be read."""
    if not is_on_device(obj):
        return obj
    address = _core.address_for_comparing(obj)
    layout = {"shape": obj.shape, "strides": obj.strides, "typestr": obj.dtype.str}
    interface = {"version": 3, "data": (address or 1, True), **layout}
    return np.asarray(SimpleNamespace(__array_interface__=interface))


can_cast = _ask_numpy(np.can_cast, _type_of)
result_type = _ask_numpy(np.result_type, _type_of)
common_type = _ask_numpy(np.common_type, stand_in)
iscomplexobj = _ask_numpy(np.iscomplexobj, _stand_ins)
isrealobj = _ask_numpy(np.isrealobj, _stand_ins)
may_share_memory = _ask_numpy(np.may_share_memory, _at_its_address)
shares_memory = _ask_numpy(np.shares_memory, _at_its_address)


@implements(np.shape)
def shape(a: ArrayLike) -> tuple[int, ...]:
    return tuple(a.shape) if is_on_device(a) else np.shape(_stand_ins(a))


@implements(np.ndim)
def ndim(a: ArrayLike) -> int:
    return int(a.ndim) if is_on_device(a) else np.ndim(_stand_ins(a))


@implements(np.size)
def size(a: ArrayLike, axis: Any = None) -> int:
    return int(a.size) if axis is None and is_on_device(a) else np.size(_stand_ins(a), axis)
