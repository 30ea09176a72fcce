"""Allowances for the libraries that know only NumPy's arrays.

They cannot be told of another class, so the frame that is asking decides.
"""

import sys
from types import FrameType

import numpy as np

# These ask `isinstance(x, numpy.ndarray)` only to tell an array from one value, and go wrong on a
# no: `legval` pairs the points with its columns, and `table.iloc[mask]` takes the mask for
# positions. Elsewhere a yes would let the array reach compiled code unconverted.
_ONLY_ASKING = ("numpy.polynomial.", "numpy.testing.", "pandas.core.common.is_bool_indexer")

# These hand what NumPy's functions return to compiled code.
_COMPILED = ("matplotlib.", "pandas.", "scipy.", "sklearn.")


def _name_of(frame: FrameType | None) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}" if frame else ""


def apparent_class(x: object) -> type:
    """The getter of `__class__`, which `isinstance` asks when the true class does not match."""
    return np.ndarray if _name_of(sys._getframe().f_back).startswith(_ONLY_ASKING) else type(x)


def wants_numpys_arrays(frame: FrameType | None) -> bool:
    """Return whether the code of this frame needs NumPy's own arrays from NumPy's functions."""
    return _name_of(frame).startswith(_COMPILED)
