"""A loop over single elements: the curvatures of a cubic spline through even knots."""

import numpy as np


def inputs(n: int) -> tuple[np.ndarray]:
    """Return the values at 2,000 knots, whatever `n` is."""
    return (np.random.default_rng(0).normal(size=2000),)


def run(y: np.ndarray) -> np.ndarray:
    """Return the second derivative at each knot, by a sweep in each direction."""
    factor, curvature = np.zeros(len(y)), np.zeros(len(y))
    for i in range(1, len(y) - 1):
        factor[i] = 1 / (4 - factor[i - 1])
        curvature[i] = (6 * (y[i - 1] - 2 * y[i] + y[i + 1]) - curvature[i - 1]) * factor[i]
    for i in range(len(y) - 2, 0, -1):
        curvature[i] -= factor[i] * curvature[i + 1]
    return curvature
