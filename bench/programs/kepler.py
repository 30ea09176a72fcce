"""A branch on a value: Newton's method on Kepler's equation, until every orbit has converged."""

import numpy as np


def inputs(n: int) -> tuple[np.ndarray, ...]:
    """Return the orbits' mean anomalies and eccentricities."""
    rng = np.random.default_rng(0)
    return rng.uniform(0, 2 * np.pi, n), rng.uniform(0, 0.9, n)


def run(mean: np.ndarray, eccentricity: np.ndarray) -> np.ndarray:
    """Return each body's distance from its sun, in semi-major axes."""
    angle = np.full_like(mean, np.pi)
    while True:
        miss = angle - eccentricity * np.sin(angle) - mean
        distance = 1 - eccentricity * np.cos(angle)
        if np.abs(miss).max() < 1e-12:
            return distance
        angle -= miss / distance
