"""Time Python threads that each compute on arrays of their own, on the host.

Run it on a free-threaded Python. It prints the steps that all threads together take in a second.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import hetra
import hetra.numpy as hnp

SECONDS = 0.5


def private_queue() -> hetra.SyclQueue:
    """Return a queue that shares neither pending work nor a memory pool with another."""
    host = hetra.SyclDevice("host")
    return hetra.SyclQueue(hetra.SyclContext([host]), host)


MAKERS: dict[str, Callable[[int], Any]] = {
    "NumPy": np.ones,
    "hetra, one queue": lambda size: hnp.ones(size, device="host"),
    "hetra, a context each": lambda size: hnp.ones(size, device=private_queue()),
}


def steps_per_second(make: Callable[[int], Any], size: int) -> float:
    """Return one thread's rate."""
    x, steps, start = make(size), 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        if (x * 2 + x).sum() != 3 * size:
            raise SystemExit("the sum is wrong")
        steps += 1
    return steps / elapsed


def main() -> None:
    """Print a row for each size and library."""
    argparse.ArgumentParser(description=__doc__).parse_args()
    counts = sorted({1, 4, len(os.sched_getaffinity(0))})
    print(
        f"Python {sys.version.split()[0]}{sys.abiflags}; thousands of steps with {counts} threads"
    )
    for size in (100, 20_000):
        for name, make in MAKERS.items():
            rates = []
            for count in counts:
                with ThreadPoolExecutor(count) as pool:
                    rates.append(sum(pool.map(steps_per_second, [make] * count, [size] * count)))
            print(f"{size:>6} {name:22}", *(f"{rate / 1000:8.0f}" for rate in rates))


if __name__ == "__main__":
    main()
