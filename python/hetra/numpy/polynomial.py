"""`numpy.polynomial`, which is NumPy's own but for the functions that evaluate a series.

Those take any array but NumPy's for a single point, and so would pair the points with the columns
of a table of coefficients instead of evaluating each column at each point.
"""

import functools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import numpy.polynomial as _theirs

from hetra.numpy._host import call_numpy
from hetra.numpy._placement import beside

__all__ = list(_theirs.__all__)


def _evaluator(theirs: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(theirs)
    def evaluate(*args: Any, **kwargs: Any) -> Any:
        # One series needs only operators, which keep the points on their device.
        if theirs.__name__.endswith("val") and len(args) > 1 and np.ndim(args[1]) <= 1:
            return theirs(*args, **kwargs)
        return beside([*args, *kwargs.values()], call_numpy, theirs, args, kwargs)

    return evaluate


def _series_module(name: str) -> ModuleType:
    theirs = getattr(_theirs, name)
    ours = ModuleType(f"{__name__}.{name}", theirs.__doc__)
    vars(ours).update({key: getattr(theirs, key) for key in ("__all__", *theirs.__all__)})
    vars(ours)["__getattr__"] = functools.partial(getattr, theirs)
    for key in theirs.__all__:
        if "val" in key or "grid" in key:
            vars(ours)[key] = evaluate = _evaluator(getattr(theirs, key))
            evaluate.__module__ = ours.__name__
    return sys.modules.setdefault(ours.__name__, ours)


chebyshev = _series_module("chebyshev")
hermite = _series_module("hermite")
hermite_e = _series_module("hermite_e")
laguerre = _series_module("laguerre")
legendre = _series_module("legendre")
polynomial = _series_module("polynomial")


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_theirs, name)


def __dir__() -> list[str]:
    return __all__
