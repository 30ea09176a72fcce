"""Masks: balls fall, and lose some speed each time that they hit the floor."""

import numpy as np


def inputs(n: int) -> tuple[np.ndarray, ...]:
    """Return the balls' heights and velocities."""
    rng = np.random.default_rng(0)
    return rng.uniform(0, 2, n), rng.uniform(-3, 3, n)


def run(height: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    """Return how often each ball has bounced."""
    bounces = np.zeros(len(height), dtype=np.int32)
    for _ in range(20):
        velocity -= 0.5
        height += velocity / 16
        landed = height < 0
        height[landed] = 0
        velocity[landed] *= -0.75
        bounces += landed
        velocity[landed & (velocity < 0.5)] = 0
    return bounces
