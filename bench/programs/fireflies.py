"""Many time steps on small arrays: oscillators that pull each other into step."""

import numpy as np


def inputs(n: int) -> tuple[np.ndarray, ...]:
    """Return the phases and natural rates of 500 oscillators, whatever `n` is."""
    rng = np.random.default_rng(0)
    return rng.uniform(0, 2 * np.pi, 500), rng.normal(1, 0.2, 500)


def run(phase: np.ndarray, rate: np.ndarray) -> np.ndarray:
    """Return the phases at the end."""
    for _ in range(1000):
        x, y = np.cos(phase), np.sin(phase)
        phase = phase + 0.02 * (rate + 1.5 * (y.mean() * x - x.mean() * y))
    return phase
