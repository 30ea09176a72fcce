"""Functions that give complex numbers where a real result does not exist.

The type of a result depends on the values, so these functions wait for the device.
"""

# ruff: noqa: D103 (each function gets NumPy's docstring)

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.dispatch import implements
from hetra.numpy._base.typing import ArrayLike, Result
from hetra.numpy._math.elementwise import as_operand

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _as_complex(x: ndarray) -> ndarray:
    return as_array(x, np.complex64 if x.dtype.char in "bBhHf" else np.complex128)


def _complex_if_negative(obj: ArrayLike) -> ndarray:
    x = as_array(obj)
    return _as_complex(x) if x.dtype.kind in "if" and hnp.any(x < 0) else x


def _complex_if_beyond_one(obj: ArrayLike) -> ndarray:
    x = as_array(obj)
    return _as_complex(x) if x.dtype.kind in "iuf" and hnp.any((x > 1) | (x < -1)) else x


@implements(np.emath.sqrt)
def sqrt(x: ArrayLike) -> Result:
    return hnp.sqrt(_complex_if_negative(as_operand(x)))


@implements(np.emath.log)
def log(x: ArrayLike) -> Result:
    return hnp.log(_complex_if_negative(as_operand(x)))


@implements(np.emath.log2)
def log2(x: ArrayLike) -> Result:
    return hnp.log2(_complex_if_negative(as_operand(x)))


@implements(np.emath.log10)
def log10(x: ArrayLike) -> Result:
    return hnp.log10(_complex_if_negative(as_operand(x)))


@implements(np.emath.logn)
def logn(n: ArrayLike, x: ArrayLike) -> Result:
    return log(as_operand(x, n)) / log(n)


@implements(np.emath.power)
def power(x: ArrayLike, p: ArrayLike) -> Result:
    base, exponent = _complex_if_negative(as_operand(x, p)), as_array(p)
    if exponent.dtype.kind == "i" and hnp.any(exponent < 0):
        exponent = as_array(exponent, float)
    return hnp.power(base, exponent)


@implements(np.emath.arccos)
def arccos(x: ArrayLike) -> Result:
    return hnp.arccos(_complex_if_beyond_one(as_operand(x)))


@implements(np.emath.arcsin)
def arcsin(x: ArrayLike) -> Result:
    return hnp.arcsin(_complex_if_beyond_one(as_operand(x)))


@implements(np.emath.arctanh)
def arctanh(x: ArrayLike) -> Result:
    return hnp.arctanh(_complex_if_beyond_one(as_operand(x)))
