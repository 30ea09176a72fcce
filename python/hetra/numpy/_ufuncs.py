"""NumPy's ufuncs, each from a row of ops.def or a composition of others."""

import math
from typing import TYPE_CHECKING

import numpy as np

from hetra.numpy._native import apply
from hetra.numpy._ndarray import ndarray
from hetra.numpy._primitives import primitives
from hetra.numpy._ufunc import ufunc


def _integer_power(x1: ndarray, x2: ndarray) -> ndarray:
    if x2.dtype.kind == "i" and primitives.any(x2 < 0):
        raise ValueError("Integers to negative integer powers are not allowed; use floats")
    return apply("pow", x1, x2)


def _integer_reciprocal(x: ndarray) -> ndarray:
    return x * (absolute(x) == 1)


def _floored_quotient(x1: ndarray, x2: ndarray) -> ndarray:
    quotient = primitives.where(isinf(x2) & (x1 * x2 < 0), -1, apply("floor_divide", x1, x2))
    result: ndarray = primitives.where(isinf(x1) & (x2 != 0), math.nan, quotient)
    return result


# Arithmetic
add = ufunc(np.add, "add")
subtract = ufunc(np.subtract, "subtract")
multiply = ufunc(np.multiply, "multiply")
divide = true_divide = ufunc(np.divide, "divide")
floor_divide = ufunc(np.floor_divide, {"iu": "floor_divide", "f": _floored_quotient})
remainder = mod = ufunc(np.remainder, "remainder")
divmod = ufunc(np.divmod, lambda x1, x2: (x1 // x2, x1 % x2))
power = pow = ufunc(np.power, "pow", checked={"i": _integer_power})
negative = ufunc(np.negative, "negative")
positive = ufunc(np.positive, "positive")
absolute = abs = ufunc(np.absolute, "abs")
fabs = ufunc(np.fabs, {"f": "abs"})
minimum = ufunc(np.minimum, "minimum")
maximum = ufunc(np.maximum, "maximum")
square = ufunc(np.square, "square")
reciprocal = ufunc(np.reciprocal, {"fc": "reciprocal", "iu": _integer_reciprocal})
hypot = ufunc(np.hypot, "hypot")
conjugate = conj = ufunc(np.conjugate, "conj")

# Rounding, signs and neighbours
floor = ufunc(np.floor, "floor")
ceil = ufunc(np.ceil, "ceil")
trunc = ufunc(np.trunc, "trunc")
rint = ufunc(np.rint, {"fc": "round"})
sign = ufunc(np.sign, "sign")
signbit = ufunc(np.signbit, "signbit")
copysign = ufunc(np.copysign, "copysign")
nextafter = ufunc(np.nextafter, "nextafter")

# Roots, exponentials and trigonometry
sqrt = ufunc(np.sqrt, "sqrt")
cbrt = ufunc(np.cbrt, "cbrt")
exp = ufunc(np.exp, "exp")
exp2 = ufunc(np.exp2, "exp2")
expm1 = ufunc(np.expm1, "expm1")
log = ufunc(np.log, "log")
log2 = ufunc(np.log2, "log2")
log10 = ufunc(np.log10, "log10")
log1p = ufunc(np.log1p, "log1p")
logaddexp = ufunc(np.logaddexp, "logaddexp")
sin = ufunc(np.sin, "sin")
cos = ufunc(np.cos, "cos")
tan = ufunc(np.tan, "tan")
arcsin = asin = ufunc(np.arcsin, "asin")
arccos = acos = ufunc(np.arccos, "acos")
arctan = atan = ufunc(np.arctan, "atan")
arctan2 = atan2 = ufunc(np.arctan2, "atan2")
sinh = ufunc(np.sinh, "sinh")
cosh = ufunc(np.cosh, "cosh")
tanh = ufunc(np.tanh, "tanh")
arcsinh = asinh = ufunc(np.arcsinh, "asinh")
arccosh = acosh = ufunc(np.arccosh, "acosh")
arctanh = atanh = ufunc(np.arctanh, "atanh")
deg2rad = ufunc(np.deg2rad, lambda x: x * (math.pi / 180))
radians = ufunc(np.radians, deg2rad)
rad2deg = ufunc(np.rad2deg, lambda x: x * (180 / math.pi))
degrees = ufunc(np.degrees, rad2deg)

# Comparisons
equal = ufunc(np.equal, "equal")
not_equal = ufunc(np.not_equal, "not_equal")
less = ufunc(np.less, "less")
less_equal = ufunc(np.less_equal, "less_equal")
greater = ufunc(np.greater, "greater")
greater_equal = ufunc(np.greater_equal, "greater_equal")
isnan = ufunc(np.isnan, "isnan")
isinf = ufunc(np.isinf, "isinf")
isfinite = ufunc(np.isfinite, "isfinite")

# Truth and bits
logical_and = ufunc(np.logical_and, "logical_and")
logical_or = ufunc(np.logical_or, "logical_or")
logical_xor = ufunc(np.logical_xor, "logical_xor")
logical_not = ufunc(np.logical_not, "logical_not")
bitwise_and = ufunc(np.bitwise_and, "bitwise_and")
bitwise_or = ufunc(np.bitwise_or, "bitwise_or")
bitwise_xor = ufunc(np.bitwise_xor, "bitwise_xor")
invert = bitwise_invert = bitwise_not = ufunc(np.invert, "bitwise_invert")
left_shift = bitwise_left_shift = ufunc(np.left_shift, "bitwise_left_shift")
right_shift = bitwise_right_shift = ufunc(np.right_shift, "bitwise_right_shift")

if not TYPE_CHECKING:  # mypy exports just what is defined here anyway.
    __all__ = [name for name, value in vars().copy().items() if type(value) is ufunc]
