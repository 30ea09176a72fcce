"""Shrinking slices with dot products: how far a signal strays from itself at each lag."""

import numpy as np


def inputs(n: int) -> tuple[np.ndarray, int]:
    """Return a random walk, and the number of lags."""
    walk = np.random.default_rng(0).normal(size=n // 16).cumsum()
    return walk, min(1000, len(walk))


def run(signal: np.ndarray, lags: int) -> np.ndarray:
    """Return half the mean squared difference at each lag."""
    spread = np.zeros(lags)
    for lag in range(1, lags):
        gaps = signal[lag:] - signal[:-lag]
        spread[lag] = np.dot(gaps, gaps) / (2 * len(gaps))
    return spread
