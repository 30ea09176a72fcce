"""NumPy's API on any device: `import hetra.numpy as np`."""

from typing import Any

import numpy as _numpy

from hetra._errors import FallbackError as FallbackError
from hetra._errors import FallbackWarning as FallbackWarning
from hetra.numpy import _folds as _folds
from hetra.numpy import _host as _host
from hetra.numpy import _inspection as _inspection
from hetra.numpy import _methods, _numpys_own
from hetra.numpy import _scatter as _scatter
from hetra.numpy import emath as emath
from hetra.numpy import fft as fft
from hetra.numpy import lib as lib
from hetra.numpy import linalg as linalg
from hetra.numpy import random as random
from hetra.numpy._bessel import *
from hetra.numpy._bits import *
from hetra.numpy._block import *
from hetra.numpy._calculus import *
from hetra.numpy._choosing import *
from hetra.numpy._comparing import *
from hetra.numpy._conversion import *
from hetra.numpy._convolution import *
from hetra.numpy._copying import *
from hetra.numpy._covariance import *
from hetra.numpy._creation import *
from hetra.numpy._editing import *
from hetra.numpy._einsum import *
from hetra.numpy._elementwise import *
from hetra.numpy._flatiter import flatiter as flatiter
from hetra.numpy._functional import *
from hetra.numpy._grids import *
from hetra.numpy._gufuncs import *
from hetra.numpy._histograms import *
from hetra.numpy._index_tricks import *
from hetra.numpy._inspection import *
from hetra.numpy._joining import *
from hetra.numpy._matrices import *
from hetra.numpy._moments import *
from hetra.numpy._ndarray import ndarray as ndarray
from hetra.numpy._padding import *
from hetra.numpy._passed_through import *
from hetra.numpy._polynomials import *
from hetra.numpy._products import *
from hetra.numpy._quantiles import *
from hetra.numpy._ranges import *
from hetra.numpy._rearranging import *
from hetra.numpy._reductions import *
from hetra.numpy._repeating import *
from hetra.numpy._reshaping import *
from hetra.numpy._scalar import DeviceScalar as DeviceScalar
from hetra.numpy._scans import *
from hetra.numpy._sets import *
from hetra.numpy._sorting import *
from hetra.numpy._splitting import *
from hetra.numpy._taking import *
from hetra.numpy._ufunc import ufunc as ufunc
from hetra.numpy._ufuncs import *
from hetra.numpy._windows import *

__all__ = list(_numpy.__all__)


def __getattr__(name: str) -> Any:
    return globals().setdefault(name, _numpys_own.look_up(name))


def __dir__() -> list[str]:
    return sorted({*__all__, "DeviceScalar", "FallbackError", "FallbackWarning"})


_methods.connect()
