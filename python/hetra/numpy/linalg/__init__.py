"""Linear algebra on stacks of matrices, as `numpy.linalg` has it."""

import numpy as _numpy
from numpy.linalg import LinAlgError as LinAlgError

from hetra.numpy.linalg._decompositions import *
from hetra.numpy.linalg._eigenvalues import *
from hetra.numpy.linalg._norms import *
from hetra.numpy.linalg._products import *
from hetra.numpy.linalg._solving import *

__all__ = list(_numpy.linalg.__all__)
