"""Probabilities of counts, and sampling by inverting their running sum.

A `ratio(k, *parameters)` is the probability of `k + 1` over that of `k`.
"""

import math
from collections.abc import Callable

import numpy as np

import hetra.numpy as hnp
from hetra.numpy._base.arguments import as_array, is_on_device
from hetra.numpy._base.primitives import primitives
from hetra.numpy.random._draw import Draw, Values, positions_of

_LOG_ROOT_TAU = math.log(math.tau) / 2
# A uniform number cannot tell a smaller probability from zero.
_NEGLIGIBLE = 2.0**-64
_STEPS_IN_A_ROUND = 8
_LARGEST_TABULATED_MEAN = 1e4
_CELLS_FOR_A_SUM = 16
# Searching so few sums is quicker than a guide table, which waits for the device.
_SHORT_TABLE = 128


def _stirling_series(z: Values) -> Values:
    inverse_square = 1 / (z * z)
    return (1 / 12 - (1 / 360 - inverse_square / 1260) * inverse_square) / z


def _series_error(z: int) -> float:
    leading = (z - 0.5) * math.log(z) - z + _LOG_ROOT_TAU
    return float(math.lgamma(z) - leading - _stirling_series(z))


# What Stirling's series for log(k!) lacks, by k. The last entry stands for all larger k.
_SERIES_ERRORS = np.array([*map(_series_error, range(1, 40)), 0.0])


def log_poisson(k: Values, mean: Values) -> Values:
    """Return the logarithm of the Poisson probability of `k`, for `k` that is not negative.

    It is written in `k - mean`, since `k * log(mean)` and `log(k!)` cancel when they are large. A
    binomial or hypergeometric probability is proportional to a product of these.
    """
    z = k + 1
    excess = z - mean
    row = hnp.minimum(hnp.maximum(k, 0), len(_SERIES_ERRORS) - 1).astype(np.int64)
    if is_on_device(row):
        error = primitives.take(as_array(_SERIES_ERRORS), row.reshape(-1)).reshape(row.shape)
    else:
        error = _SERIES_ERRORS[row]
    tail = _stirling_series(z) + error + _LOG_ROOT_TAU
    return excess - k * hnp.log1p(excess / mean) - hnp.log(z) / 2 - tail


def _invert(draw: Draw, sums: Values) -> Values:
    """Return, for each uniform number, how many of these running sums up to 1 it reaches."""
    u = draw.fraction().reshape(-1)
    cells = _CELLS_FOR_A_SUM << len(sums).bit_length()
    if len(sums) <= _SHORT_TABLE or cells > u.size // 4:
        return primitives.searchsorted(sums, u, side="right").reshape(draw.shape)
    # Chen and Asau's guide table has the answer for each equal cell that no sum falls within.
    at_edges = primitives.searchsorted(sums, hnp.arange(cells + 1) / cells, side="right")
    guide = hnp.where(at_edges[:-1] == at_edges[1:], at_edges[1:], -1)
    found = primitives.take(guide, (u * cells).astype(np.int64))
    pending = positions_of(found < 0)
    found[pending] = primitives.searchsorted(sums, primitives.take(u, pending), side="right")
    return found.reshape(draw.shape)


def from_weights(draw: Draw, weights: Values) -> Values:
    """Return indices into a vector, with probabilities in proportion to its elements."""
    # A parallel running sum may round differently on each side of a zero, so those are left out.
    possible = positions_of(weights > 0)
    sums = primitives.cumulative_sum(primitives.take(weights, possible))
    found = _invert(draw, sums / sums[-1])
    if len(possible) == len(weights):
        return found
    return primitives.take(possible, found.reshape(-1)).reshape(draw.shape)


def can_tabulate(mean: Values) -> bool:
    """Return whether all elements have one distribution, which a short table covers."""
    return not is_on_device(mean) and bool(mean <= _LARGEST_TABULATED_MEAN)


def from_table(
    draw: Draw, mean: float, last: float, ratio: Callable[..., Values], *parameters: float
) -> Values:
    """Sample counts from 0 to `last`, whose tails are no heavier than a Poisson distribution's."""
    reach = 10 * math.sqrt(mean) + 30
    first = max(int(mean - reach), 0)
    counts = np.arange(first, min(int(mean + reach), last), dtype=np.float64)
    logs = np.cumulative_sum(np.log(ratio(counts, *parameters)), include_initial=True)
    sums = np.cumsum(np.exp(logs - logs.max()))
    found = _invert(draw, as_array(sums / sums[-1]))
    return found + first if first else found


def from_zero(
    draw: Draw, mass: Values, ratio: Callable[..., Values], *parameters: Values
) -> Values:
    """Sample small counts, by taking the probabilities of 0, 1, 2... from a uniform number.

    `mass` is the probability of 0. After each round, only the elements with some left go on.
    """

    def count(start: int, left: Values, mass: Values, *parameters: Values) -> Values:
        steps = hnp.zeros(left.shape, np.uint8)
        for k in range(start, start + _STEPS_IN_A_ROUND):
            left -= mass
            steps += left > 0
            mass = mass * ratio(k, *parameters)
        counts = steps.astype(np.int64).reshape(-1)
        pending = positions_of((left > 0) & (mass > _NEGLIGIBLE))
        if pending.size:
            rest = draw.resized(*left.shape).at(pending, left, mass, *parameters)
            counts[pending] = _STEPS_IN_A_ROUND + count(start + _STEPS_IN_A_ROUND, *rest)
        return counts.reshape(left.shape)

    return count(0, draw.uniform(), mass, *parameters)
