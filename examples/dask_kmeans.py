"""Run k-means on a Dask cluster, over more points than one worker has memory for.

    python examples/dask_kmeans.py --kill

The points are chunks of hetra's arrays, each on its worker's device. With --kill a worker dies
halfway, and Dask makes its chunks again.
"""

import argparse
import logging
import os
import signal

import dask.array as da
import numpy
from distributed import Client, wait

import hetra.dask
import hetra.numpy as np

FEATURES = 16
CHUNK_ROWS = 2**17
CHUNK_BYTES = CHUNK_ROWS * FEATURES * 4
# The points lie in clouds of radius 1 around these.
TRUE_CENTRES = 10 * numpy.eye(4, FEATURES, dtype="f4")


def make_chunk(block_id: tuple[int, int]) -> np.ndarray:
    """Return the same points for the same chunk, on whichever worker asks."""
    random = np.random.default_rng(block_id[0])
    clouds = random.integers(0, len(TRUE_CENTRES), size=CHUNK_ROWS)
    noise = 2 * random.random((CHUNK_ROWS, FEATURES), dtype="f4") - 1
    return np.asarray(TRUE_CENTRES)[clouds] + noise


def tally(points: np.ndarray, centres: numpy.ndarray) -> np.ndarray:
    """Return for each centre the sum of the points nearest to it, and then their number."""
    here = np.asarray(centres, device=points.device)
    nearest = np.argmin((here * here).sum(axis=1) - 2 * (points @ here.T), axis=1)
    members = (nearest == np.arange(len(here), device=points.device)[:, None]).astype("f4")
    return np.hstack([members @ points, members.sum(axis=1, keepdims=True)])[None]


def improve(points: da.Array, centres: numpy.ndarray) -> numpy.ndarray:
    """Return the centres after one round of Lloyd's algorithm."""
    shape = (1, len(centres), FEATURES + 1)
    tallies = points.map_blocks(tally, centres, new_axis=1, chunks=shape, meta=points._meta[None])
    totals = numpy.asarray(tallies.sum(axis=0).compute())
    return totals[:, :-1] / totals[:, -1:]


def main() -> None:
    """Start a cluster on this machine, and find the centres."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", help="a filter string; by default the best device")
    parser.add_argument("--workers", type=int, default=3)
    parser.add_argument("--memory", type=int, default=2048, help="each worker's limit in MiB")
    parser.add_argument("--chunks", type=int, default=288, help="how many chunks of 8 MiB")
    parser.add_argument("--kill", action="store_true", help="kill a worker after the first round")
    arguments = parser.parse_args()

    with Client(
        n_workers=arguments.workers,
        threads_per_worker=1,
        memory_limit=arguments.memory * 2**20,
        dashboard_address=None,
        silence_logs=logging.ERROR,
    ) as client:
        client.register_plugin(hetra.dask.DevicePlugin(arguments.device))
        chunks = ((CHUNK_ROWS,) * arguments.chunks, (FEATURES,))
        meta = np.empty((0, 0), dtype="f4", device=arguments.device)
        points = da.map_blocks(make_chunk, chunks=chunks, meta=meta).persist()
        wait(points)
        print(f"{points.nbytes >> 20} MiB of points on workers of {arguments.memory} MiB each")

        centres = TRUE_CENTRES / 10 + 3
        for done in range(3):
            if done == 1 and arguments.kill:
                address, process = client.run(os.getpid).popitem()
                print(f"killing a worker that holds {len(client.has_what()[address])} chunks")
                os.kill(process, signal.SIGKILL)
            centres = improve(points, centres)
            print(
                f"round {done + 1}: {abs(centres - TRUE_CENTRES).max():.4f} from the true centres"
            )


if __name__ == "__main__":
    main()
