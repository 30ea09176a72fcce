"""A stencil through slices: ripples on a drum whose skin varies in stiffness."""

import math

import numpy as np


def inputs(n: int) -> tuple[np.ndarray, ...]:
    """Return a bump at rest, and the stiffness of each inner point."""
    side = math.isqrt(n)
    profile = np.exp(-(np.linspace(-4, 4, side) ** 2))
    bump = np.outer(profile, profile)
    return bump, bump.copy(), np.random.default_rng(0).uniform(0.1, 0.3, (side - 2, side - 2))


def run(now: np.ndarray, before: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
    """Return the height after some leapfrog steps."""
    for _ in range(30):
        centre = now[1:-1, 1:-1]
        bend = now[:-2, 1:-1] + now[2:, 1:-1] + now[1:-1, :-2] + now[1:-1, 2:] - 4 * centre
        before[1:-1, 1:-1] = 2 * centre - before[1:-1, 1:-1] + stiffness * bend
        now, before = before, now
    return now
