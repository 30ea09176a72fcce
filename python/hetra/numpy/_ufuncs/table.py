"""NumPy's ufuncs, each from a row of ops.def or a composition of others."""

import math
from typing import TYPE_CHECKING

import numpy as np

from hetra import _core
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base import native
from hetra.numpy._base.arguments import as_array
from hetra.numpy._base.native import apply
from hetra.numpy._base.primitives import primitives
from hetra.numpy._ufuncs.ufunc import Kernel, ufunc


def _integer_power(x1: ndarray, x2: ndarray) -> ndarray:
    if x2.dtype.kind == "i" and primitives.any(x2 < 0):
        raise ValueError("Integers to negative integer powers are not allowed; use floats")
    return apply("pow", x1, x2)


def _integer_reciprocal(x: ndarray) -> ndarray:
    return x * (apply("abs", x) == 1)


def _where(condition: ndarray, x1: ndarray | complex, x2: ndarray | complex) -> ndarray:
    chosen: ndarray = native.adopted(_core.where(condition, x1, x2, None, "K"), None)
    return chosen


def _widened(x: ndarray) -> ndarray:
    """Float16 is computed in float32, so that the result is rounded once."""
    return as_array(x, np.float32) if x.dtype.char == "e" else x


def _scaling(numerator: float, denominator: float) -> Kernel:
    """The factor is a quotient in the array's precision, so that pi in that is just 180 degrees."""
    single, double = (float(real(numerator) / real(denominator)) for real in (np.float32, float))
    return lambda x: x * double if x.dtype.char == "d" else _widened(x) * single


def _lcm(x1: ndarray, x2: ndarray) -> ndarray:
    return apply("abs", x1) // apply("gcd", x1, x2) * apply("abs", x2)


def _logaddexp2(x1: ndarray, x2: ndarray) -> ndarray:
    x1, x2 = _widened(x1), _widened(x2)
    excess = log1p(exp2(-absolute(x1 - x2))) * math.log2(math.e)
    return _where(x1 == x2, x1 + 1, maximum(x1, x2) + excess)


def _complex_sign(z: ndarray) -> ndarray:
    """A number with one infinite part points along that axis."""
    is_wide, is_tall = isinf(z.real), isinf(z.imag)
    vertical = _where(z.imag > 0, z.dtype.type(1j), z.dtype.type(complex(0, -1)))
    direction = _where(is_wide, sign(z.real), vertical)
    return _where(is_wide ^ is_tall, direction, apply("sign", z))


def _modf(x: ndarray) -> tuple[ndarray, ndarray]:
    whole = trunc(x)
    return copysign(_where(isinf(x), 0, x - whole), x), whole


def _frexp(x: ndarray) -> tuple[ndarray, ndarray]:
    exponent = apply("binary_exponent", x)
    return apply("ldexp", x, -exponent), exponent


def _spacing(x: ndarray) -> ndarray:
    """NumPy steps away from zero, but upwards in float16."""
    if x.dtype == np.float16:
        return _where(isinf(x), math.nan, nextafter(x, math.inf) - x)
    size = apply("abs", x)
    gap: ndarray = (size.view(f"u{x.itemsize}") + 1).view(x.dtype) - size
    return _where(x < 0, -gap, gap)


# Arithmetic
add = ufunc(np.add, "add")
subtract = ufunc(np.subtract, "subtract")
multiply = ufunc(np.multiply, "multiply")
divide = true_divide = ufunc(np.divide, "divide")
floor_divide = ufunc(np.floor_divide, {"iu": "floor_divide", "f": "floored_quotient"})
remainder = mod = ufunc(np.remainder, "remainder")
fmod = ufunc(np.fmod, "fmod")
divmod = ufunc(np.divmod, lambda x1, x2: (x1 // x2, x1 % x2))
power = pow = ufunc(np.power, "pow", checked={"i": _integer_power})
float_power = ufunc(np.float_power, lambda x1, x2: apply("pow", x1, x2))
gcd = ufunc(np.gcd, {"iu": "gcd"})
lcm = ufunc(np.lcm, _lcm)
negative = ufunc(np.negative, "negative")
positive = ufunc(np.positive, {"iufc": "positive", "b": lambda x: x.copy()})
absolute = abs = ufunc(np.absolute, "abs")
fabs = ufunc(np.fabs, {"f": "abs"})
minimum = ufunc(np.minimum, "minimum")
maximum = ufunc(np.maximum, "maximum")
fmin = ufunc(np.fmin, "fmin")
fmax = ufunc(np.fmax, "fmax")
square = ufunc(np.square, "square")
reciprocal = ufunc(np.reciprocal, {"fc": "reciprocal", "iu": _integer_reciprocal})
hypot = ufunc(np.hypot, "hypot")
conjugate = conj = ufunc(np.conjugate, "conj")

# Rounding, signs and neighbours
floor = ufunc(np.floor, "floor")
ceil = ufunc(np.ceil, "ceil")
trunc = ufunc(np.trunc, "trunc")
rint = ufunc(np.rint, {"fc": "round"})
modf = ufunc(np.modf, _modf)
sign = ufunc(np.sign, {"iuf": "sign", "c": _complex_sign})
heaviside = ufunc(np.heaviside, lambda x1, x2: _where(x1 == 0, x2, maximum(sign(x1), 0)))
signbit = ufunc(np.signbit, "signbit")
copysign = ufunc(np.copysign, "copysign")
nextafter = ufunc(np.nextafter, "nextafter")
spacing = ufunc(np.spacing, _spacing)
frexp = ufunc(np.frexp, _frexp)
ldexp = ufunc(np.ldexp, lambda x1, x2: apply("ldexp", x1, as_array(x2, x1.dtype)))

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
logaddexp2 = ufunc(np.logaddexp2, _logaddexp2)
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
deg2rad = ufunc(np.deg2rad, _scaling(math.pi, 180))
radians = ufunc(np.radians, _scaling(math.pi, 180))
rad2deg = ufunc(np.rad2deg, _scaling(180, math.pi))
degrees = ufunc(np.degrees, _scaling(180, math.pi))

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
bitwise_count = ufunc(np.bitwise_count, lambda x: apply("bitwise_count", x))

if not TYPE_CHECKING:  # mypy exports just what is defined here anyway.
    __all__ = [name for name, value in vars().copy().items() if type(value) is ufunc]
