"""Solve Laplace's equation on a square by Jacobi's method, with a band of rows on each MPI rank.

    mpiexec -n 2 python examples/mpi_jacobi.py

The ranks send each other the edges of their arrays as they are, so the host must be able to read
them: on a GPU they are in shared memory.
"""

import argparse
import math

from mpi4py import MPI

import hetra
import hetra.numpy as np


def exact(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return a harmonic function, which gives the boundary and the answer."""
    return rows * rows - columns * columns + rows * columns


def average(u: np.ndarray) -> np.ndarray:
    """Return the mean of each inner point's four neighbours."""
    return (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4


def exchange_halos(world: MPI.Comm, u: np.ndarray) -> None:
    """Fill the first and the last row from the neighbours, where there are any."""
    above = world.rank - 1 if world.rank > 0 else MPI.PROC_NULL
    below = world.rank + 1 if world.rank < world.size - 1 else MPI.PROC_NULL
    world.Sendrecv(u[1], above, recvbuf=u[-1], source=below)
    world.Sendrecv(u[-2], below, recvbuf=u[0], source=above)


def solve(
    world: MPI.Comm, size: int, tolerance: float, device: hetra.SyclDevice
) -> tuple[int, float]:
    """Return the sweeps that it took, and the largest error that is left on any rank."""
    first, last = (size * rank // world.size for rank in (world.rank, world.rank + 1))
    usm_type = "device" if device.is_cpu else "shared"
    points = np.asarray(
        hetra.tensor.linspace(0, 1, size + 2, dtype="f4", device=device, usm_type=usm_type)
    )
    answer = exact(points[first : last + 2, None], points)
    u = answer.copy()
    u[1:-1, 1:-1] = 0

    sweeps, change = 0, math.inf
    while change > tolerance:
        exchange_halos(world, u)
        inner = average(u)
        sweeps += 1
        if sweeps % 50 == 0:
            change = world.allreduce(float(np.max(abs(inner - u[1:-1, 1:-1]))), MPI.MAX)
        u[1:-1, 1:-1] = inner
    return sweeps, world.allreduce(float(np.max(abs(u - answer)[1:-1])), MPI.MAX)


def main() -> None:
    """Solve, and report on the first rank."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", help="a filter string; by default the best device")
    parser.add_argument("--size", type=int, default=64, help="inner points along each side")
    arguments = parser.parse_args()
    world = MPI.COMM_WORLD
    if arguments.size < world.size:
        parser.error(f"--size must be at least {world.size}, a row for each rank")
    device = hetra.SyclDevice(arguments.device)
    sweeps, error = solve(world, arguments.size, 1e-6, device)
    if world.rank == 0:
        print(f"{world.size} ranks on {device.filter_string}: {sweeps} sweeps, error {error:.1e}")


if __name__ == "__main__":
    main()
