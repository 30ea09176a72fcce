"""NumPy's API on any device: `import hetra.numpy as np`."""

from typing import Any

import numpy as _numpy

from hetra._errors import FallbackError as FallbackError
from hetra._errors import FallbackWarning as FallbackWarning
from hetra.numpy import _dispatch, _methods
from hetra.numpy import _folds as _folds
from hetra.numpy._conversion import *
from hetra.numpy._flatiter import flatiter as flatiter
from hetra.numpy._ndarray import ndarray as ndarray
from hetra.numpy._products import *
from hetra.numpy._reshaping import *
from hetra.numpy._scalar import DeviceScalar as DeviceScalar
from hetra.numpy._ufunc import ufunc as ufunc
from hetra.numpy._ufuncs import *

__all__ = list(_numpy.__all__)


def __getattr__(name: str) -> Any:
    """What has no version here is NumPy's, such as its types and a newer release's functions."""
    if name.startswith("_") and name not in _numpy.__all__ and name != "_NoValue":
        raise AttributeError(f"module 'hetra.numpy' has no attribute {name!r}")
    theirs = getattr(_numpy, name)
    if callable(theirs) and not isinstance(theirs, type | _numpy.ufunc):
        theirs = _dispatch.falls_back(theirs)
    return globals().setdefault(name, theirs)


_methods.connect()
