"""The special functions that work on each element: rows of ops.def, and compositions of those."""

import math
from typing import TYPE_CHECKING

import hetra.numpy as hnp
from hetra.numpy._array.ndarray import ndarray
from hetra.numpy._base.typing import Result
from hetra.numpy._math.bessel import unscaled
from hetra.numpy._ufuncs.ufunc import ufunc
from hetra.special._ufunc import composed, define

# The error function and the normal distribution

erf = define("erf", 1, "Return the error function.")
erfc = define("erfc", 1, "Return `1 - erf(x)`, accurate also for large x.")
erfcx = define("erfcx", 1, "Return `exp(x**2) * erfc(x)`, without needless overflow.")
erfinv = define("erfinv", 1, "Return the inverse of `erf`.")
erfcinv = define("erfcinv", 1, "Return the inverse of `erfc`.")
ndtr = define("ndtr", 1, "Return the chance that a standard normal variable is below x.")


@composed
def log_ndtr(x: ndarray) -> Result:
    """Return `log(ndtr(x))`, accurate also in both tails."""
    lower = hnp.log(erfcx(x * -math.sqrt(0.5)) / 2) - x / 2 * x
    return hnp.where(x < 0, lower, hnp.log1p(-ndtr(-x)))


@composed
def ndtri(p: ndarray) -> Result:
    """Return the inverse of `ndtr`: the standard normal quantile."""
    return erfcinv(2 * p) * -math.sqrt(2)


# The gamma function and its relatives

gamma = define("gamma", 1, "Return the gamma function, which is `(x - 1)!` for whole x.")
gammaln = define("gammaln", 1, "Return `log(abs(gamma(x)))`, without needless overflow.")
psi = digamma = define("psi", 1, "Return digamma, the derivative of `gammaln`.", "digamma")
beta = define("beta", 2, "Return `gamma(a) * gamma(b) / gamma(a + b)`.")
betaln = define("betaln", 2, "Return `log(abs(beta(a, b)))`.")
gammainc = define("gammainc", 2, "Return the regularised lower incomplete gamma function.")
gammaincc = define("gammaincc", 2, "Return `1 - gammainc(a, x)`, also where tiny.")


def _is_negative_integer(x: ndarray) -> Result:
    return (x < 0) & (x == hnp.floor(x))


@composed
def rgamma(x: ndarray) -> Result:
    """Return `1 / gamma(x)`, which is 0 at the poles."""
    # Beside zero it rounds to x, while gamma may overflow.
    return hnp.where(_is_negative_integer(x), 0, hnp.where(abs(x) < 1e-20, x, 1 / gamma(x)))


@composed
def gammasgn(x: ndarray) -> Result:
    """Return the sign of `gamma(x)`, or NaN where that is NaN."""
    is_even = hnp.floor(x) == 2 * hnp.floor(x / 2)
    sign = hnp.where((x < 0) & is_even, 1, hnp.copysign(1, x))
    return hnp.where(_is_negative_integer(x) | hnp.isnan(x), math.nan, sign)


# Odds and entropy


@composed
def expit(x: ndarray) -> Result:
    """Return the logistic sigmoid, `1 / (1 + exp(-x))`."""
    return 1 / (1 + hnp.exp(-x))


@composed
def logit(p: ndarray) -> Result:
    """Return the inverse of `expit`, `log(p / (1 - p))`, accurate also near one half."""
    rest = 1 - p
    return hnp.where(p < 0.25, hnp.log(p / rest), hnp.log1p((2 * p - 1) / rest))


@composed
def log_expit(x: ndarray) -> Result:
    """Return `log(expit(x))`, accurate also in both tails."""
    return -(hnp.log1p(hnp.exp(-abs(x))) - hnp.minimum(x, 0))


@composed
def xlogy(x: ndarray, y: ndarray) -> Result:
    """Return `x * log(y)`, or 0 where x is 0 and y is not NaN."""
    return hnp.where((x == 0) & ~hnp.isnan(y), 0, x * hnp.log(y))


@composed
def xlog1py(x: ndarray, y: ndarray) -> Result:
    """Return `x * log1p(y)`, or 0 where x is 0 and y is not NaN."""
    return hnp.where((x == 0) & ~hnp.isnan(y), 0, x * hnp.log1p(y))


@composed
def entr(x: ndarray) -> Result:
    """Return `-x * log(x)`, which is 0 at 0, and minus infinity for negative x."""
    return hnp.where(x < 0, -math.inf, hnp.where(x == 0, 0, -x * hnp.log(x)))


@composed
def rel_entr(x: ndarray, y: ndarray) -> Result:
    """Return `x * log(x / y)`, which is 0 where x is 0, and infinite for a negative x or y."""
    least, difference = hnp.minimum(x, y), x - y
    excess = abs(difference) / least
    accurate = hnp.copysign(hnp.log1p(excess), difference)
    value = x * hnp.where(hnp.isfinite(excess), accurate, hnp.log(x) - hnp.log(y))
    return hnp.where((x == 0) & (y >= 0), 0, hnp.where(least <= 0, math.inf, value))


# Bessel functions

j0 = define("j0", 1, "Return the Bessel function of the first kind and order 0.")
j1 = define("j1", 1, "Return the Bessel function of the first kind and order 1.")
y0 = define("y0", 1, "Return the Bessel function of the second kind and order 0.")
y1 = define("y1", 1, "Return the Bessel function of the second kind and order 1.")
i0e = define("i0e", 1, "Return `exp(-abs(x)) * i0(x)`, without overflow.")
i1e = define("i1e", 1, "Return `exp(-abs(x)) * i1(x)`, without overflow.")
k0e = define("k0e", 1, "Return `exp(x) * k0(x)`, without underflow.")
k1e = define("k1e", 1, "Return `exp(x) * k1(x)`, without underflow.")


@composed
def i0(x: ndarray) -> Result:
    """Return the modified Bessel function of the first kind and order 0."""
    return unscaled("i0e", x)


@composed
def i1(x: ndarray) -> Result:
    """Return the modified Bessel function of the first kind and order 1."""
    return unscaled("i1e", x)


@composed
def k0(x: ndarray) -> Result:
    """Return the modified Bessel function of the second kind and order 0."""
    return k0e(x) * hnp.exp(-x)


@composed
def k1(x: ndarray) -> Result:
    """Return the modified Bessel function of the second kind and order 1."""
    return k1e(x) * hnp.exp(-x)


if not TYPE_CHECKING:  # mypy exports just what is defined here anyway.
    __all__ = [name for name, value in vars().copy().items() if type(value) is ufunc]
