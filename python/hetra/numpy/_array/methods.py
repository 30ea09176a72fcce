"""Ties the classes to the functions, once both exist."""

import functools
from collections.abc import Callable
from typing import Any

import hetra.numpy as hnp
from hetra.numpy._array.common import ArrayLikeMethods
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._array.scalar import DeviceScalar
from hetra.numpy._base import native, protocols
from hetra.numpy._base.delegation import delegate_functions
from hetra.numpy._base.dispatch import METHODS, Method

# The class's own methods whose plainest calls have a shortcut.
_SHORTENED = ("astype", "clip", "flatten", "transpose")


def _with_shortcut(name: str, general: Callable[..., Any], owner: str = "ndarray.") -> Any:
    return Method(name, general, owner + name)


def _method_for(function: Any) -> Any:
    @functools.wraps(function, updated=())
    def general(self: ArrayLikeMethods, /, *args: Any, **kwargs: Any) -> Any:
        return self._run(function, self, *args, **kwargs)

    return _with_shortcut(function.__name__, general, "")


def connect() -> None:
    """Give the arrays their remaining methods and their operators."""
    methods = {name: _method_for(getattr(hnp, name)) for name in METHODS}
    methods |= {name: _with_shortcut(name, getattr(ArrayLikeMethods, name)) for name in _SHORTENED}
    methods |= {
        "__array_ufunc__": _with_shortcut("__array_ufunc__", protocols.array_ufunc),
        "copy": _with_shortcut("copy", ArrayLikeMethods._copy),
        "reshape": _with_shortcut("reshape", ArrayLikeMethods._reshape),
    }
    for name, function in methods.items():
        setattr(ArrayLikeMethods, name, native.as_method(function))
    ArrayLikeMethods.__array_function__ = protocols.array_function  # type: ignore[attr-defined]
    native.set_classes(ndarray, DeviceScalar)
    native.set_operators(hnp)
    delegate_functions(hnp)
