"""NumPy's own functions and ufuncs, called on hetra's arrays, run those of this namespace."""

import sys
from collections.abc import Callable, Collection
from typing import Any

from hetra.numpy._base import native
from hetra.numpy._base.callers import wants_numpys_arrays
from hetra.numpy._base.dispatch import FUNCTIONS, Owner, owner_of
from hetra.numpy._base.host import call_numpy, to_host
from hetra.numpy._base.placement import beside
from hetra.numpy._ufuncs.ufunc import counterpart_of


def array_function(
    self: Any,
    func: Callable[..., Any],
    types: Collection[type],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    """Answer `__array_function__`. For a function that makes an array, `self` is its `like`."""
    others = [kind for kind in types if not issubclass(kind, native.ArrayBase)]
    owner = owner_of(others, "__array_function__")
    if owner is Owner.OVERRIDE:
        return NotImplemented

    if owner is Owner.HETRA and func in FUNCTIONS:
        result = beside(self, FUNCTIONS[func]._undispatched, *args, **kwargs)
    else:
        result = beside(self, call_numpy, func, args, kwargs)
    return to_host(result) if wants_numpys_arrays(sys._getframe().f_back) else result


def array_ufunc(self: Any, ufunc: Any, method: str, /, *inputs: Any, **kwargs: Any) -> Any:
    """Answer `__array_ufunc__`."""
    operands = (*inputs, *kwargs.get("out", ()), kwargs.get("where"))
    if owner_of({type(x) for x in operands}, "__array_ufunc__") is Owner.OVERRIDE:
        return NotImplemented
    if (ours := counterpart_of(ufunc)) is not None:
        return (ours if method == "__call__" else getattr(ours, method))(*inputs, **kwargs)
    # Another library's ufunc is a call of that library, which works on the host.
    return beside(self, call_numpy, getattr(ufunc, method), inputs, kwargs, writes=method == "at")
