"""The distributions of counts. They are computed in float64, and given as int64."""

import dataclasses
import math

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base.arguments import is_on_device
from hetra.numpy.random._distribution import distribution, is_not_negative
from hetra.numpy.random._draw import Draw, Values, select
from hetra.numpy.random._masses import can_tabulate, from_table, from_zero, log_poisson
from hetra.numpy.random._stream import require

_LARGEST = 2**63 - 1
# Ten standard deviations below what int64 holds.
LARGEST_MEAN = _LARGEST - 10 * math.sqrt(_LARGEST)
# Generator's limit on the number of items of one kind in an urn.
LARGEST_URN = 10**9 - 1
# The envelopes of transformed rejection hold from this mean up.
_LEAST_FOR_REJECTION = 10


def _require_float64(draw: Draw) -> None:
    """float32 would skip counts above 2 ** 24, so NumPy draws for a device that has no more."""
    require(draw.dtype == np.float64)


def _as_counts(x: Values) -> Values:
    return hnp.where(x < 2.0**63, x.astype(np.int64), _LARGEST)


def _transformed(draw: Draw, a: Values, b: Values, centre: Values) -> tuple[Values, Values]:
    """Return Hörmann's candidates, and for each a uniform height under his envelope's density."""
    u = draw.uniform() - 0.5
    margin = 0.5 - abs(u)
    slope = a / margin
    return hnp.floor((2 * slope + b) * u + centre), draw.uniform() / (slope / margin + b)


def _poisson_ratio(k: Values, lam: Values) -> Values:
    return lam / (k + 1)


def _propose_poisson(draw: Draw, lam: Values) -> tuple[Values, Values]:
    """Hörmann's PTRS."""
    b = 0.931 + 2.53 * hnp.sqrt(lam)
    k, height = _transformed(draw, 0.02483 * b - 0.059, b, lam + 0.43)
    height *= 1.1239 + 1.1328 / (b - 3.4)
    return k, (k >= 0) & (hnp.log(height) <= log_poisson(k, lam))


def _small_poisson(draw: Draw, lam: Values) -> Values:
    return from_zero(draw, hnp.exp(-lam), _poisson_ratio, lam)


def _large_poisson(draw: Draw, lam: Values) -> Values:
    return _as_counts(draw.until_accepted(_propose_poisson, lam))


@distribution(lambda lam: (lam >= 0) & (lam <= LARGEST_MEAN), waits=True)
def poisson(draw: Draw, lam: Values) -> Values:
    _require_float64(draw)
    if can_tabulate(lam):
        return from_table(draw, lam, math.inf, _poisson_ratio, lam)
    return draw.either(lam < _LEAST_FOR_REJECTION, _small_poisson, _large_poisson, lam)


def _binomial_ratio(k: Values, n: Values, odds: Values) -> Values:
    return (n - k) * odds / (k + 1)


def _log_binomial(k: Values, n: Values, p: Values) -> Values:
    return log_poisson(k, n * p) + log_poisson(n - k, n * (1 - p))


def _propose_binomial(draw: Draw, n: Values, p: Values, peak: Values) -> tuple[Values, Values]:
    """Hörmann's BTRS."""
    deviation = hnp.sqrt(n * p * (1 - p))
    b = 1.15 + 2.53 * deviation
    k, height = _transformed(draw, 0.0248 * b + 0.01 * p - 0.0873, b, n * p + 0.5)
    height *= (2.83 + 5.1 / b) * deviation
    return k, (k >= 0) & (k <= n) & (hnp.log(height) <= _log_binomial(k, n, p) - peak)


def _small_binomial(draw: Draw, n: Values, p: Values) -> Values:
    counts = from_zero(draw, hnp.exp(n * hnp.log1p(-p)), _binomial_ratio, n, p / (1 - p))
    # The probabilities may sum to just under 1.
    return hnp.minimum(counts, n).astype(np.int64)


def _large_binomial(draw: Draw, n: Values, p: Values) -> Values:
    peak = _log_binomial(hnp.floor((n + 1) * p), n, p)
    return draw.until_accepted(_propose_binomial, n, p, peak).astype(np.int64)


@distribution(lambda n, p: (n >= 0) & (p >= 0) & (p <= 1), integers=1, waits=True)
def binomial(draw: Draw, n: Values, p: Values) -> Values:
    _require_float64(draw)
    if not is_on_device(n) and n == 1:
        return (draw.fraction() < p).astype(np.int64)
    trials, rarer = n.astype(np.float64), hnp.minimum(p, 1 - p)
    mean = trials * rarer
    if can_tabulate(mean):
        counts = from_table(draw, mean, trials, _binomial_ratio, trials, rarer / (1 - rarer))
    else:
        is_small = mean < _LEAST_FOR_REJECTION
        counts = draw.either(is_small, _small_binomial, _large_binomial, trials, rarer)
    return select(p > 0.5, n - counts, counts)


def _hypergeometric_ratio(k: Values, good: Values, bad: Values, sample: Values) -> Values:
    return (good - k) * (sample - k) / ((k + 1) * (bad - sample + k + 1))


def _log_hypergeometric(k: Values, good: Values, bad: Values, sample: Values) -> Values:
    # The four cells of the table of good or bad, and taken or left. Any positive means serve if
    # they are in proportion, and those near the cells' own keep the terms small.
    taken = (sample + 0.5) / (good + bad + 1)
    return (
        log_poisson(k, (good + 0.5) * taken)
        + log_poisson(good - k, (good + 0.5) * (1 - taken))
        + log_poisson(sample - k, (bad + 0.5) * taken)
        + log_poisson(bad - sample + k, (bad + 0.5) * (1 - taken))
    )


def _propose_hypergeometric(
    draw: Draw, good: Values, bad: Values, sample: Values, mean: Values, peak: Values
) -> tuple[Values, Values]:
    """Stadlober's ratio of uniforms."""
    total = good + bad
    variance = mean * bad * (total - sample) / hnp.maximum(total * (total - 1), 1)
    half_width = hnp.sqrt(2 / math.e * (variance + 0.5)) + (1.5 - math.sqrt(3 / math.e))
    u = draw.uniform()
    k = hnp.floor(mean + 0.5 + draw.between(-half_width, half_width) / u)
    is_under = 2 * hnp.log(u) <= _log_hypergeometric(k, good, bad, sample) - peak
    return k, (k >= 0) & (k <= hnp.minimum(good, sample)) & is_under


def _is_urn(ngood: Values, nbad: Values, nsample: Values) -> Values:
    return (ngood >= 0) & (nbad >= 0) & (nsample >= 0) & (nsample <= ngood + nbad)


def _is_small_urn(ngood: Values, nbad: Values, nsample: Values) -> Values:
    return _is_urn(ngood, nbad, nsample) & (ngood <= LARGEST_URN) & (nbad <= LARGEST_URN)


@distribution(_is_small_urn, integers=3, waits=True)
def hypergeometric(draw: Draw, ngood: Values, nbad: Values, nsample: Values) -> Values:
    _require_float64(draw)
    # By symmetry, count the rarer kind in the smaller of the sample and the rest.
    nleft = ngood + nbad - nsample
    smaller = hnp.minimum(nsample, nleft)
    urn = hnp.minimum(ngood, nbad), hnp.maximum(ngood, nbad), smaller
    good, bad, sample = (count.astype(np.float64) for count in urn)
    mean = sample * good / hnp.maximum(good + bad, 1)
    if can_tabulate(mean):
        counts = from_table(draw, mean, min(good, sample), _hypergeometric_ratio, good, bad, sample)
    else:
        mode = hnp.floor((sample + 1) * (good + 1) / (good + bad + 2))
        peak = _log_hypergeometric(mode, good, bad, sample)
        counts = draw.until_accepted(_propose_hypergeometric, good, bad, sample, mean, peak)
        counts = counts.astype(np.int64)
    counts = select(ngood > nbad, smaller - counts, counts)
    return select(nsample > nleft, ngood - counts, counts)


# RandomState takes a larger urn, but no empty sample.
legacy_hypergeometric = dataclasses.replace(
    hypergeometric, domain=lambda *urn: _is_urn(*urn) & (urn[2] > 0)
)


def _trials_to_success(draw: Draw, log_failure: Values) -> Values:
    _require_float64(draw)
    return _as_counts(hnp.floor(hnp.log(draw.uniform()) / log_failure) + 1)


@distribution(lambda p: (p > 0) & (p <= 1))
def geometric(draw: Draw, p: Values) -> Values:
    return _trials_to_success(draw, hnp.log1p(-p))


@distribution(lambda p: is_not_negative(p) & (p < 1))
def logseries(draw: Draw, p: Values) -> Values:
    """Kemp's mixture of geometric distributions."""
    return _trials_to_success(draw, hnp.log1p(-hnp.exp(draw.uniform() * hnp.log1p(-p))))


def _propose_zipf(draw: Draw, exponent: Values) -> tuple[Values, Values]:
    """Devroye's method, with his Pareto envelope cut off where int64 ends."""
    covered = hnp.expm1(-exponent * math.log(_LARGEST))
    k = hnp.floor(hnp.exp(hnp.log1p(draw.uniform() * covered) / -exponent))
    envelope = k * hnp.expm1(-exponent * hnp.log1p(1 / k))
    return k, draw.uniform() * envelope >= hnp.expm1(-exponent * math.log(2))


@distribution(lambda a: (a > 1) & (a < np.inf), waits=True)
def zipf(draw: Draw, a: Values) -> Values:
    _require_float64(draw)
    return _as_counts(draw.until_accepted(_propose_zipf, a - 1))
