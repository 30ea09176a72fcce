"""Boundary rows and columns: dye drifts down a river, between an inlet and two banks."""

import math

import numpy as np


def inputs(n: int) -> tuple[np.ndarray, ...]:
    """Return the dye, and the speed and the inflow across a small grid."""
    side = math.isqrt(n) // 4
    across = np.linspace(-1, 1, side)
    dye = np.random.default_rng(0).random((side, side))
    return dye, 0.4 * (1 - across**2), np.exp(-20 * across**2)


def run(dye: np.ndarray, speed: np.ndarray, inflow: np.ndarray) -> None:
    """Move the dye in place."""
    for step in range(300):
        dye[1:] -= speed * (dye[1:] - dye[:-1])
        dye[:, 1:-1] += 0.1 * (dye[:, :-2] - 2 * dye[:, 1:-1] + dye[:, 2:])
        dye[0] = inflow * (1 + math.sin(step / 10))
        dye[-1] = dye[-2]
        dye[:, 0] = dye[:, 1]
        dye[:, -1] = 0.9 * dye[:, -2]
