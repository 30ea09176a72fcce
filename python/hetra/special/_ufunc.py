"""The ufuncs of `hetra.special`, and those that answer for SciPy's."""

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base.arguments import is_host_number
from hetra.numpy._base.host import fall_back
from hetra.numpy._base.typing import DType, Result
from hetra.numpy._ufuncs.ufunc import UFUNCS, Kernel, ufunc
from hetra.special._docs import docstring_of

_REAL_KINDS = "buif"
_KERNELS: dict[str, Kernel] = {}


class _Reference:
    """Takes the place of SciPy's ufunc: it resolves types, and gets what no device takes."""

    nout, ntypes, identity, signature = 1, 2, None, None

    def __init__(self, name: str, nin: int, doc: str) -> None:
        self.__name__, self.__doc__ = name, doc
        self.nin, self.nargs = nin, nin + 1
        self.types = [f"{code * nin}->{code}" for code in "fd"]

    def resolve_dtypes(self, dtypes: tuple[Any, ...], /, **options: Any) -> tuple[DType, ...]:
        """Return the types of one of NumPy's ufuncs of real numbers, but never float16."""
        if any(x is not None and np.dtype(x).kind == "c" for x in dtypes[: self.nin]):
            raise TypeError(
                f"hetra.special.{self.__name__} takes real numbers, not complex ones; "
                "scipy.special has complex versions of some functions"
            )
        resolve: Callable[..., Any] = (np.cbrt if self.nin == 1 else np.hypot).resolve_dtypes
        try:
            types: tuple[DType, ...] = resolve(dtypes, **options)
            if types[0] == np.float16:
                types = resolve(dtypes, **options | {"signature": (np.dtype("f"),) * self.nargs})
        except TypeError as error:
            raise TypeError(
                f"{self.__name__} computes in float32 or float64, and the casting rule allows "
                "neither for these inputs, `out` and `dtype`"
            ) from error
        return types

    def __call__(self, *args: Any, **kwargs: Any) -> Result:
        if not all(map(is_host_number, args)):
            return self._call_scipy("__call__", *args, **kwargs)
        dtype = np.result_type(*args)
        return UFUNCS[self](*(hnp.asarray(x, dtype, device="host") for x in args), **kwargs)

    def __getattr__(self, name: str) -> Callable[..., Result]:
        if name not in ("reduce", "accumulate", "outer", "at", "reduceat"):
            raise AttributeError(name)
        return functools.partial(self._call_scipy, name)

    def _call_scipy(self, method: str, /, *args: Any, **kwargs: Any) -> Result:
        try:
            special = importlib.import_module("scipy.special")
        except ImportError:
            raise TypeError(
                f"hetra.special.{self.__name__} takes plain arrays of real numbers, and leaves "
                "others to SciPy, which is not installed; pass hetra.numpy.asarray(x, float)"
            ) from None
        return getattr(getattr(special, self.__name__), method)(*args, **kwargs)


def define(name: str, nin: int, summary: str, kernel: Kernel | None = None) -> ufunc:
    """Return a ufunc of `hetra.special`. Its kernel is by default the row of ops.def so named."""
    _KERNELS[name] = kernel = kernel or name
    ours = ufunc(_Reference(name, nin, docstring_of(name, summary)), {_REAL_KINDS: kernel})
    ours.__module__ = "hetra.special"
    return ours


def composed(kernel: Callable[..., Any]) -> ufunc:
    """Make a ufunc with a function's name, whose docstring is the summary."""
    return define(kernel.__name__, kernel.__code__.co_argcount, kernel.__doc__ or "", kernel)


def adopt(theirs: Any) -> ufunc | None:
    """Return a ufunc that answers for this one from now on, if it is SciPy's and has a kernel."""
    name = getattr(theirs, "__name__", "")
    is_scipys: bool = getattr(sys.modules["scipy.special"], name, None) is theirs
    if name not in _KERNELS or not is_scipys:
        return None
    on_host = functools.partial(fall_back, f"scipy.special.{name} of complex numbers", theirs)
    return ufunc(theirs, {_REAL_KINDS: _KERNELS[name], "c": on_host})
