"""Matrix-vector iteration: where a random walk on a weighted graph spends its time."""

import math

import numpy as np


def inputs(n: int) -> tuple[np.ndarray]:
    """Return the weights of the links."""
    side = math.isqrt(n)
    return (np.random.default_rng(0).random((side, side)) ** 8,)


def run(links: np.ndarray) -> np.ndarray:
    """Return each node's share of the time."""
    outgoing = links.sum(axis=0)
    share = np.full(len(links), 1 / len(links))
    for _ in range(100):
        share = 0.85 * (links @ (share / outgoing)) + 0.15 / len(links)
        share /= share.sum()
    return share
