"""Arrays whose operations run where their data is: dpctl's `tensor`, and the Array API standard.

This namespace is stricter than `hetra.numpy`, so that nothing is copied unasked:

- An argument that is an array must be a `usm_ndarray`. Make one of a list or of NumPy's array
  with `asarray`.
- The arrays of one call must be on one queue, where the work runs and the result stays.
- A result with no axes is an array too. `item`, `float` and `bool` wait for its value.

A negative axis counts from the end. A device's widest real type is float64, or float32 if it lacks
that.
"""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from numpy import dtype as dtype

from hetra._core import Device as Device
from hetra._core import usm_ndarray as usm_ndarray
from hetra._core.elementwise import *
from hetra.tensor import _signatures as _signatures
from hetra.tensor import fft as fft
from hetra.tensor import lib as lib
from hetra.tensor import linalg as linalg
from hetra.tensor import random as random
from hetra.tensor._creation import *
from hetra.tensor._data_types import *
from hetra.tensor._dlpack import *
from hetra.tensor._elementwise import *
from hetra.tensor._extras import *
from hetra.tensor._files import *
from hetra.tensor._fuse import *
from hetra.tensor._indexing import *
from hetra.tensor._inspection import *
from hetra.tensor._manipulation import *
from hetra.tensor._nan import *
from hetra.tensor._numpy import *
from hetra.tensor._printing import *
from hetra.tensor._products import *
from hetra.tensor._searching import *
from hetra.tensor._sets import *
from hetra.tensor._sorting import *
from hetra.tensor._statistics import *

newaxis = None
