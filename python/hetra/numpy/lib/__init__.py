"""`numpy.lib`. What does no numeric work, such as `format` and `mixins`, is NumPy's own."""

import importlib
import sys
from types import ModuleType
from typing import Any

import numpy.lib as _theirs

from hetra.numpy import emath as scimath  # noqa: F401
from hetra.numpy.lib import stride_tricks as stride_tricks

__all__ = list(_theirs.__all__)


def __getattr__(name: str) -> Any:
    if name == "recfunctions":  # NumPy does not import it unasked.
        return importlib.import_module("numpy.lib.recfunctions")
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_theirs, name)


def __dir__() -> list[str]:
    return __all__


# An import such as `from hetra.numpy.lib.format import read_array` asks no `__getattr__`.
sys.modules.update(
    (f"{__name__}.{name}", module)
    for name in {*__all__, "format"}  # Older releases do not list it.
    if isinstance(module := getattr(sys.modules[__name__], name), ModuleType)
)
