"""Race hetra against the installed peers on the same device, checking each answer first."""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import hetra
from libraries import Library, hetra_on, peers_of
from rows import Row, rows

SMALL_BATCH = 1000
TURNS = 3
SECONDS_PER_TURN = 0.1
# Long enough for another library's idle threads to stop spinning.
PAUSE = 0.05


def random_array(rng: np.random.Generator, shape: tuple[int, ...], dtype: str) -> np.ndarray:
    """Return floats in [0, 1), or integers over the type's whole range."""
    if np.dtype(dtype).kind == "f":
        return rng.random(shape, dtype=dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype=dtype)


def samples(call: Callable[[], Any], wait: Callable[[], None], batch: int) -> list[float]:
    """Return times per call in microseconds, with the result allocated and waited for."""
    times: list[float] = []
    end = time.perf_counter() + SECONDS_PER_TURN
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(batch):
            call()
        wait()
        times.append((time.perf_counter() - start) / batch * 1e6)
    return times[1:]


def answer(library: Library, call: Callable[[], Any]) -> np.ndarray:
    """Return the call's result as a NumPy array."""
    result = call()
    return np.asarray(result if isinstance(result, float) else library.download(result))


def race(row: Row, libraries: list[Library]) -> dict[str, float]:
    """Return each library's median time. They take turns, so that drift hits all alike."""
    rng = np.random.default_rng(0)
    data = [random_array(rng, *spec) for spec in row.inputs]
    calls = [row.make_call(library, *map(library.upload, data)) for library in libraries]
    ours = answer(libraries[0], calls[0])
    for library, call in zip(libraries[1:], calls[1:], strict=True):
        theirs = answer(library, call)
        agree = np.array_equal(ours, theirs) or np.allclose(ours, theirs, rtol=1e-4, atol=0)
        if ours.shape != theirs.shape or not agree:
            raise SystemExit(f"{row.name}: hetra and {library.name} disagree")

    times: dict[str, list[float]] = {library.name: [] for library in libraries}
    for _ in range(TURNS):
        for library, call in zip(libraries, calls, strict=True):
            time.sleep(PAUSE)
            times[library.name] += samples(call, library.wait, SMALL_BATCH if row.small else 1)
    return {name: statistics.median(values) for name, values in times.items()}


def race_on(device: hetra.SyclDevice, n: int | None, only: str) -> dict[str, Any]:
    """Print a table of the rows on one device, and return its figures."""
    n = n or (2**24 if device.is_cpu else 2**28)
    libraries = [hetra_on(device), *peers_of(device)]
    versions = {library.name: library.version for library in libraries}
    print(f"\n{device.filter_string}, {device.name}, {device.max_compute_units} compute units")
    print(f"n = {n:,}; median microseconds;", ", ".join(f"{k} {v}" for k, v in versions.items()))
    print(f"{'':<24}", *(f"{name:>10}" for name in versions), f"{'x best':>8}")

    results = {}
    ratios: dict[str, list[float]] = {"small": [], "large": []}
    for row in rows(n):
        if only not in row.name:
            continue
        times = results[row.name] = race(row, libraries)
        ours, *theirs = times.values()
        ratio = min(theirs, default=ours) / ours
        ratios["small" if row.small else "large"].append(ratio)
        cells = (f"{t:>10,.{2 if row.small else 0}f}" for t in times.values())
        print(f"{row.name:<24}", *cells, f"{ratio:>8.2f}" if theirs else "", flush=True)
    for size, values in ratios.items():
        if values and len(libraries) > 1:
            mean = statistics.geometric_mean(values)
            print(
                f"{size} rows: geometric mean {mean:.2f}x the best peer, worst {min(values):.2f}x"
            )
    return {"name": device.name, "n": n, "versions": versions, "microseconds": results}


def main() -> None:
    """Run the race on the devices asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", action="append", help="default: the host and the CUDA GPU")
    parser.add_argument("-n", type=int, help="elements; default: 2**24 on a CPU, 2**28 on a GPU")
    parser.add_argument("--only", default="", help="run the rows whose names have this text")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    arguments = parser.parse_args()

    devices = [hetra.SyclDevice(name) for name in arguments.device or ["host"]]
    if not arguments.device:
        devices += hetra.get_devices("cuda")[:1]
    report = {d.filter_string: race_on(d, arguments.n, arguments.only) for d in devices}
    if arguments.json:
        arguments.json.write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
