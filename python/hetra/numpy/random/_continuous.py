"""The distributions of real numbers that come from a formula or from rejection sampling."""

import dataclasses
import math

import hetra.numpy as hnp
from hetra.numpy.random._distribution import distribution, is_not_negative, is_positive, is_scale
from hetra.numpy.random._draw import Draw, Values, select


def _has_scale(location: Values, scale: Values) -> Values:
    return is_scale(scale)


@distribution()
def random(draw: Draw) -> Values:
    return draw.fraction()


@distribution(lambda low, high: is_not_negative(high - low))
def uniform(draw: Draw, low: Values, high: Values) -> Values:
    return draw.between(low, high)


# RandomState takes the bounds in either order.
legacy_uniform = dataclasses.replace(uniform, domain=lambda low, high: abs(high - low) < math.inf)


@distribution()
def standard_normal(draw: Draw) -> Values:
    return draw.normal()


@distribution(_has_scale)
def normal(draw: Draw, loc: Values, scale: Values) -> Values:
    return draw.normal(loc, scale)


@distribution(_has_scale)
def lognormal(draw: Draw, mean: Values, sigma: Values) -> Values:
    return hnp.exp(draw.normal(mean, sigma))


@distribution()
def standard_exponential(draw: Draw) -> Values:
    return draw.exponential()


@distribution(is_scale)
def exponential(draw: Draw, scale: Values) -> Values:
    return hnp.log(draw.uniform()) * -scale


@distribution()
def standard_cauchy(draw: Draw) -> Values:
    return hnp.tan(draw.between(-math.pi / 2, math.pi / 2))


@distribution(_has_scale)
def laplace(draw: Draw, loc: Values, scale: Values) -> Values:
    u = draw.uniform()
    return loc + scale * hnp.copysign(hnp.log(2 * hnp.minimum(u, 1 - u)), u - 0.5)


@distribution(_has_scale)
def gumbel(draw: Draw, loc: Values, scale: Values) -> Values:
    return loc - scale * hnp.log(draw.exponential())


@distribution(_has_scale)
def logistic(draw: Draw, loc: Values, scale: Values) -> Values:
    u = draw.uniform()
    return loc + scale * hnp.log(u / (1 - u))


@distribution(is_scale)
def rayleigh(draw: Draw, scale: Values) -> Values:
    return scale * hnp.sqrt(-2 * hnp.log(draw.uniform()))


@distribution(is_positive)
def pareto(draw: Draw, a: Values) -> Values:
    return hnp.expm1(hnp.log(draw.uniform()) / -a)


@distribution(is_positive)
def power(draw: Draw, a: Values) -> Values:
    return hnp.exp(hnp.log(draw.uniform()) / a)


@distribution(is_not_negative)
def weibull(draw: Draw, a: Values) -> Values:
    return hnp.exp(hnp.log(draw.exponential()) / select(a == 0, math.inf, a)) * (a != 0)


@distribution(lambda left, mode, right: (left <= mode) & (mode <= right) & (left < right))
def triangular(draw: Draw, left: Values, mode: Values, right: Values) -> Values:
    u, width = draw.fraction(), right - left
    peak = (mode - left) / width
    rising = left + width * hnp.sqrt(u * peak)
    return hnp.where(u < peak, rising, right - width * hnp.sqrt((1 - u) * (1 - peak)))


@distribution(lambda mean, scale: is_positive(mean) & is_positive(scale))
def wald(draw: Draw, mean: Values, scale: Values) -> Values:
    """Michael, Schucany and Haas's method, with the two roots in a form that does not cancel."""
    w = hnp.square(draw.normal()) * (mean / (2 * scale))
    ratio = 1 + w + hnp.sqrt(w) * hnp.sqrt(w + 2)
    return mean * hnp.where(draw.uniform() * (1 + ratio) < 1, ratio, 1 / ratio)


def _propose_angle(draw: Draw, kappa: Values) -> tuple[Values, Values]:
    """Best and Fisher's wrapped Cauchy envelope, in half angles so that any kappa is accurate."""
    least = 0.5 + 0.25 / (hnp.hypot(kappa, 0.5) + kappa)
    tangent = standard_cauchy(draw) * hnp.sqrt(least / 2 / (least / 2 + kappa))
    square = tangent * tangent
    c = least + kappa * (2 * square / (1 + square))
    return 2 * hnp.arctan(tangent), draw.uniform() <= c * hnp.exp(1 - c)


@distribution(lambda mu, kappa: is_not_negative(kappa), waits=True)
def vonmises(draw: Draw, mu: Values, kappa: Values) -> Values:
    angle = mu + draw.until_accepted(_propose_angle, kappa)
    return angle - math.tau * hnp.rint(angle / math.tau)
