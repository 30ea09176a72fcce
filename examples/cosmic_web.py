"""Grow the cosmic web from small ripples, with a particle-mesh simulation of gravity.

This is plain NumPy. `python -m hetra run examples/cosmic_web.py` runs it on the best device.
"""

import argparse
import itertools
from collections.abc import Iterator

import numpy as np

CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))


class Mesh:
    """A periodic cube of cells with sides of length one."""

    def __init__(self, side: int) -> None:
        self.side = side
        self.shape = (side,) * 3
        full, half = np.fft.fftfreq(side), np.fft.rfftfreq(side)
        self.k = 2 * np.pi * np.stack(np.meshgrid(full, full, half, indexing="ij"))
        self.k_squared = (self.k**2).sum(axis=0)
        self.k_squared[0, 0, 0] = np.inf

    def neighbours(self, positions: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield each of the eight cells around the particles, and their shares of the mass."""
        below = np.floor(positions).astype(int)
        within = positions - below
        for corner in CORNERS:
            cells = np.ravel_multi_index((below + corner).T, self.shape, mode="wrap")
            yield cells, np.where(corner, within, 1 - within).prod(axis=1)

    def overdensity(self, positions: np.ndarray) -> np.ndarray:
        """Return how far the density of each cell is above the mean, as a fraction of that."""
        mass = np.zeros(self.side**3)
        for cells, shares in self.neighbours(positions):
            np.add.at(mass, cells, shares)
        return (mass / mass.mean() - 1).reshape(self.shape)

    def pull(self, spectrum: np.ndarray) -> np.ndarray:
        """Solve Poisson's equation, and return the pull in each cell as a row of three."""
        gradient = 1j * np.sin(self.k) * spectrum / self.k_squared
        return np.fft.irfftn(gradient, self.shape, axes=(1, 2, 3)).reshape(3, -1).T

    def gravity(self, positions: np.ndarray) -> np.ndarray:
        """Return the pull on each particle."""
        field = self.pull(np.fft.rfftn(self.overdensity(positions)))
        return sum(field[cells] * shares[:, None] for cells, shares in self.neighbours(positions))


def simulate(mesh: Mesh, steps: int, rng: np.random.Generator) -> np.ndarray:
    """Return the particles' positions once the universe has grown tenfold."""
    ripples = np.fft.rfftn(rng.standard_normal(mesh.shape)) * mesh.k_squared**-0.5
    shift = mesh.pull(ripples)
    shift *= 1.5 / shift.std()
    scales, step = np.linspace(0.1, 1, steps + 1, retstep=True)
    lattice = np.mgrid[: mesh.side, : mesh.side, : mesh.side].reshape(3, -1).T
    positions, momenta = lattice + 0.5 + scales[0] * shift, scales[0] ** 1.5 * shift
    for scale in scales[:-1]:
        momenta += 1.5 * step / np.sqrt(scale) * mesh.gravity(positions)
        positions += step / (scale + step / 2) ** 1.5 * momenta
        positions %= mesh.side
    return positions


def main() -> None:
    """Run the simulation, and describe the structure that has formed."""
    parser = argparse.ArgumentParser(description="Simulate the growth of cosmic structure.")
    parser.add_argument("--side", type=int, default=64, help="cells along each side of the cube")
    parser.add_argument("--steps", type=int, default=20)
    arguments = parser.parse_args()

    mesh = Mesh(arguments.side)
    contrast = mesh.overdensity(simulate(mesh, arguments.steps, np.random.default_rng(1)))
    void, typical, cluster = np.percentile(contrast + 1, [5, 50, 99.9])
    print(f"density over the mean: voids {void:.3f}, median {typical:.3f}, clusters {cluster:.1f}")

    k = np.sqrt(mesh.k_squared).flatten()[1:]
    power = np.abs(np.fft.rfftn(contrast)).flatten()[1:] ** 2 / contrast.size
    modes, edges = np.histogram(k, np.geomspace(0.99 * k.min(), 3, 6))
    totals, _ = np.histogram(k, edges, weights=power)
    for low, high, mean in zip(edges[:-1], edges[1:], totals / modes, strict=True):
        print(f"power from k = {low:.2f} to {high:.2f}: {mean:.3f}")


if __name__ == "__main__":
    main()
