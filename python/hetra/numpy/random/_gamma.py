"""The gamma distribution, and those that are made from it."""

import hetra.numpy as hnp
from hetra.numpy.random._discrete import LARGEST_MEAN, poisson
from hetra.numpy.random._distribution import distribution, is_not_negative, is_positive, is_scale
from hetra.numpy.random._draw import Draw, Values, everywhere, select

# Below this shape, even the logarithm of a gamma number may be beyond float32.
SMALLEST_SHAPE = 1e-36


def _propose_gamma(draw: Draw, d: Values) -> tuple[Values, Values]:
    """Marsaglia and Tsang's method, for a shape `d + 1/3` of at least 1.

    Their bound is expanded in `t`, since its terms would cancel for a large shape. It is NaN where
    the candidate is negative, which rejects that.
    """
    t = draw.normal(0.0, 1 / (3 * hnp.sqrt(d)))
    bound = hnp.log1p(t) - t + t * t * (0.5 - t / 3)
    root = 1 + t
    return d * (root * root * root), hnp.log(draw.uniform()) / 3 < d * bound


def _boosted(draw: Draw, shape: Values) -> tuple[Values, Values | None]:
    """Return `g` and `e` such that `g * exp(e)` has this shape. None stands for an `e` of zero."""
    is_small = shape < 1
    boosted = draw.until_accepted(_propose_gamma, select(is_small, shape + 1, shape) - 1 / 3)
    if everywhere(~is_small):
        return boosted, None
    return boosted, select(is_small, hnp.log(draw.uniform()) / shape, 0)


def log_of_gamma(draw: Draw, shape: Values) -> Values:
    """Return the logarithms of gamma numbers, which for a small shape would underflow."""
    boosted, exponent = _boosted(draw, shape)
    return hnp.log(boosted) if exponent is None else hnp.log(boosted) + exponent


@distribution(is_not_negative, waits=True)
def standard_gamma(draw: Draw, shape: Values) -> Values:
    boosted, exponent = _boosted(draw, shape)
    return boosted if exponent is None else boosted * hnp.exp(exponent)


@distribution(lambda shape, scale: is_not_negative(shape) & is_scale(scale), waits=True)
def gamma(draw: Draw, shape: Values, scale: Values) -> Values:
    return standard_gamma(draw, shape) * scale


def _is_beta(a: Values, b: Values) -> Values:
    return is_positive(a) & is_positive(b) & (hnp.maximum(a, b) > SMALLEST_SHAPE)


@distribution(_is_beta, waits=True)
def beta(draw: Draw, a: Values, b: Values) -> Values:
    if everywhere((a >= 1) | (b >= 1)):
        part = standard_gamma(draw, a)
        return part / (part + standard_gamma(draw, b))
    # Both gamma numbers may underflow.
    log_odds = log_of_gamma(draw, a) - log_of_gamma(draw, b)
    lesser = hnp.exp(-abs(log_odds))
    return hnp.where(log_odds < 0, lesser, 1) / (1 + lesser)


@distribution(is_positive, waits=True)
def chisquare(draw: Draw, df: Values) -> Values:
    return 2 * standard_gamma(draw, df / 2)


@distribution(lambda dfnum, dfden: is_positive(dfnum) & is_positive(dfden), waits=True)
def f(draw: Draw, dfnum: Values, dfden: Values) -> Values:
    return hnp.exp(log_of_gamma(draw, dfnum / 2) - log_of_gamma(draw, dfden / 2)) * (dfden / dfnum)


@distribution(is_positive, waits=True)
def standard_t(draw: Draw, df: Values) -> Values:
    return draw.normal() * hnp.sqrt(df / 2 / standard_gamma(draw, df / 2))


def _with_shifted_normal(draw: Draw, df: Values, nonc: Values) -> Values:
    return chisquare(draw, df - 1) + hnp.square(draw.normal(hnp.sqrt(nonc)))


def _poisson_mixture(draw: Draw, df: Values, nonc: Values) -> Values:
    return chisquare(draw, df + 2.0 * poisson(draw, nonc / 2))


def _is_noncentral(df: Values, nonc: Values) -> Values:
    return is_positive(df) & is_not_negative(nonc) & ((df > 1) | (nonc < LARGEST_MEAN))


@distribution(_is_noncentral, waits=True)
def noncentral_chisquare(draw: Draw, df: Values, nonc: Values) -> Values:
    return draw.either(df > 1, _with_shifted_normal, _poisson_mixture, df, nonc)


@distribution(
    lambda dfnum, dfden, nonc: _is_noncentral(dfnum, nonc) & is_positive(dfden), waits=True
)
def noncentral_f(draw: Draw, dfnum: Values, dfden: Values, nonc: Values) -> Values:
    return noncentral_chisquare(draw, dfnum, nonc) / chisquare(draw, dfden) * (dfden / dfnum)


def _is_negative_binomial(n: Values, p: Values) -> Values:
    fits = (1 - p) / p * (n + 10 * hnp.sqrt(n)) < LARGEST_MEAN
    return is_positive(n) & (p > 0) & (p <= 1) & fits


@distribution(_is_negative_binomial, waits=True)
def negative_binomial(draw: Draw, n: Values, p: Values) -> Values:
    return poisson(draw, gamma(draw, n, (1 - p) / p))
