"""NumPy's API on any device: `import hetra.numpy as np`."""

from typing import Any

import numpy as _numpy

from hetra._errors import FallbackError as FallbackError
from hetra._errors import FallbackWarning as FallbackWarning
from hetra.numpy import emath as emath
from hetra.numpy import fft as fft
from hetra.numpy import lib as lib
from hetra.numpy import linalg as linalg
from hetra.numpy import random as random
from hetra.numpy._array import methods as _methods
from hetra.numpy._array.flatiter import flatiter as flatiter
from hetra.numpy._array.ndarray import ndarray as ndarray
from hetra.numpy._array.scalar import DeviceScalar as DeviceScalar
from hetra.numpy._base import numpys_own as _numpys_own
from hetra.numpy._creation.conversion import *
from hetra.numpy._creation.filled import *
from hetra.numpy._creation.grids import *
from hetra.numpy._creation.index_tricks import *
from hetra.numpy._creation.matrices import *
from hetra.numpy._creation.ranges import *
from hetra.numpy._creation.windows import *
from hetra.numpy._inspection import *
from hetra.numpy._manipulation.bits import *
from hetra.numpy._manipulation.block import *
from hetra.numpy._manipulation.copying import *
from hetra.numpy._manipulation.editing import *
from hetra.numpy._manipulation.functional import *
from hetra.numpy._manipulation.joining import *
from hetra.numpy._manipulation.padding import *
from hetra.numpy._manipulation.rearranging import *
from hetra.numpy._manipulation.repeating import *
from hetra.numpy._manipulation.reshaping import *
from hetra.numpy._manipulation.splitting import *
from hetra.numpy._math.bessel import *
from hetra.numpy._math.calculus import *
from hetra.numpy._math.comparing import *
from hetra.numpy._math.convolution import *
from hetra.numpy._math.einsum import *
from hetra.numpy._math.elementwise import *
from hetra.numpy._math.polynomials import *
from hetra.numpy._math.products import *
from hetra.numpy._passed_through import *
from hetra.numpy._selection.choosing import *
from hetra.numpy._selection.sets import *
from hetra.numpy._selection.sorting import *
from hetra.numpy._selection.taking import *
from hetra.numpy._statistics.covariance import *
from hetra.numpy._statistics.histograms import *
from hetra.numpy._statistics.moments import *
from hetra.numpy._statistics.quantiles import *
from hetra.numpy._statistics.reductions import *
from hetra.numpy._statistics.scans import *
from hetra.numpy._ufuncs.gufuncs import *
from hetra.numpy._ufuncs.table import *
from hetra.numpy._ufuncs.ufunc import ufunc as ufunc

__all__ = list(_numpy.__all__)


def __getattr__(name: str) -> Any:
    return globals().setdefault(name, _numpys_own.look_up(name))


def __dir__() -> list[str]:
    return sorted({*__all__, "DeviceScalar", "FallbackError", "FallbackWarning"})


_methods.connect()
