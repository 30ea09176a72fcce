"""The few functions of other libraries to which an ndarray passes for NumPy's.

Each asks `isinstance(x, numpy.ndarray)` only to tell an array from one value, and then converts it.
Everywhere else the answer must be no, since a library that hears yes hands the object to compiled
code unconverted.
"""

import sys

import numpy as np

_CALLERS = {
    "assert_almost_equal": "numpy.testing.",
    "assert_equal": "numpy.testing.",
    "is_bool_indexer": "pandas.",  # `table[mask]`
}


def apparent_class(x: object) -> type:
    """The getter of `__class__`, which `isinstance` asks when the true class does not match."""
    caller = sys._getframe().f_back
    package = _CALLERS.get(caller.f_code.co_name) if caller else None
    if caller and package and caller.f_globals.get("__name__", "").startswith(package):
        return np.ndarray
    return type(x)
