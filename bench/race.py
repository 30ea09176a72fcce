"""Race hetra against the installed peers on the same device, checking each answer first."""

import argparse
import functools
import json
import os
import re
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import hetra
from census.report import take_census
from chart import draw
from libraries import Library, hetra_numpy_on, hetra_on, numpy_peer_of, peers_of
from program_race import SHIPPED, Program, race_program
from rows import Maker, Row, add, floats, rows
from scaling import print_times, times_by_threads
from timing import Prepare, Times, Wait, take_turns, timed

SMALL_BATCH = 1000
# Of a longer answer, so many elements are compared.
CHECKED = 1 << 22
# JAX allocates on threads of its own, whose arenas would map each large block afresh.
KEEP_PAGES = {
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": "8000000000",
    "MALLOC_ARENA_MAX": "1",
}


def answer(library: Library, result: Any) -> np.ndarray:
    """Return elements from all over a call's result, in a NumPy array."""
    if isinstance(result, tuple):
        return np.stack([answer(library, part) for part in result])
    if isinstance(result, float | np.ndarray | np.generic):
        library = hetra_on(hetra.SyclDevice("host"))
        result = library.upload(np.asarray(result))
    flat = result.reshape(-1)
    return library.download(flat[:: flat.shape[0] // CHECKED | 1])


def check(row: Row, name: str, ours: np.ndarray, theirs: np.ndarray) -> None:
    """Stop unless the two agree, to within the rounding of a plain float32 sum."""
    if row.name.startswith("unique"):
        theirs = np.sort(theirs)
    if ours.shape == theirs.shape and (
        np.array_equal(ours, theirs)
        or (ours.dtype.kind == "f" and np.abs(ours - theirs).max() <= 3e-4 * np.abs(ours).max())
    ):
        return
    raise SystemExit(f"{row.name}: hetra and {name} disagree")


@functools.lru_cache(maxsize=6)
def made(make: Maker, seed: int) -> np.ndarray:
    """Return an input, which neighbouring rows often share."""
    return make(np.random.default_rng(seed))


def race_row(row: Row, libraries: list[Library]) -> tuple[Times, float]:
    """Return each library's median time, and hetra's first, having compared their answers."""
    data = [made(make, seed) for seed, make in enumerate(row.inputs)]
    first, ours = 0.0, np.empty(0)
    entrants: dict[str, tuple[Prepare, Wait]] = {}
    for library in libraries:
        if not (call := library.prepare(row, data)):
            continue
        result, microseconds = timed(call, library.wait)
        if entrants:
            check(row, library.name, ours, answer(library, result))
        else:
            first, ours = microseconds, answer(library, result)
        entrants[library.name] = (lambda call=call: call), library.wait
        del result
    return take_turns(entrants, SMALL_BATCH if row.group == "small" else 1), first


def race_rows(
    chosen: Sequence[Row | Program],
    libraries: list[Library],
    race: Callable[[Any, list[Library]], tuple[Times, float]] = race_row,
) -> dict[str, Any]:
    """Print a table of the rows, and return its figures."""
    names = [library.name for library in libraries]
    peers = [name for name in names if not name.startswith("hetra")]
    print(f"{'':<24}", *(f"{name:>13}" for name in names), f"{'x best':>7} {'first, ms':>9}")
    results: dict[str, Any] = {}
    for row in chosen:
        times, first = race(row, libraries)
        ours = times["hetra"]
        ratio = min((times[name] for name in peers if name in times), default=ours) / ours
        results[row.name] = {"group": row.group, "times": times, "ratio": ratio, "first": first}
        digits = 2 if ours < 100 else 0
        cells = (f"{times[name]:>13,.{digits}f}" if name in times else " " * 13 for name in names)
        print(f"{row.name:<24}", *cells, f"{ratio:>7.2f} {first / 1000:>9.1f}", flush=True)
    for group in dict.fromkeys(row.group for row in chosen if peers):
        ratios = {name: one["ratio"] for name, one in results.items() if one["group"] == group}
        worst = min(ratios, key=ratios.__getitem__)
        print(
            f"{group} rows, x the best peer: geometric mean "
            f"{statistics.geometric_mean(ratios.values()):.2f}, median "
            f"{statistics.median(ratios.values()):.2f}, worst {ratios[worst]:.2f} ({worst})"
        )
    return results


def sweep_rows() -> list[Row]:
    """Return `a + b` at each power of ten."""
    sizes = [10**power for power in range(1, 9)]
    return [
        Row(f"a + b of {n:,}", "small" if n <= 10**4 else "large", (floats(n),) * 2, add, "a + b")
        for n in sizes
    ]


def race_on(device: hetra.SyclDevice, arguments: argparse.Namespace) -> dict[str, Any]:
    """Run what was asked for on one device, and return the figures."""
    if arguments.census:
        return take_census(device, arguments)
    if arguments.programs is None:
        n = arguments.n or (2**24 if device.is_cpu else 2**28)
        libraries = [hetra_on(device), *([] if arguments.alone else peers_of(device))]
        entries, race = rows(n), race_row
    else:
        n = arguments.n or (2**20 if device.is_cpu else 2**24)
        libraries = [*hetra_numpy_on(device), *([] if arguments.alone else numpy_peer_of(device))]
        paths = arguments.programs or sorted(SHIPPED.glob("*.py"))
        entries, race = [Program(path, n) for path in paths], race_program
    versions = {library.name: library.version for library in libraries}
    print(f"\n{device.filter_string}, {device.name}, {device.max_compute_units} compute units")
    print(f"n = {n:,}; median microseconds;", ", ".join(f"{k} {v}" for k, v in versions.items()))
    chosen = [row for row in entries if re.search(arguments.only, f"{row.group} {row.name}")]
    report = {
        "name": device.name,
        "n": n,
        "versions": versions,
        "rows": race_rows(chosen, libraries, race),
    }
    if arguments.sweep:
        report["sweep"] = race_rows(sweep_rows(), libraries)
    if arguments.threads and device.backend == hetra.backend_type.host:
        counts = [2**power for power in range(device.max_compute_units.bit_length())]
        report["threads"] = times_by_threads([f"-n{n}", f"--only={arguments.only}"], counts)
        print_times(report["threads"], counts)
    return report


def keep_pages() -> None:
    """Start again with glibc reusing freed memory, as hetra's pool does.

    Otherwise a peer gets fresh pages for each large result, and is timed on the page faults.
    """
    if any(name not in os.environ for name in KEEP_PAGES):
        os.execve(sys.executable, sys.orig_argv, KEEP_PAGES | os.environ)


def main() -> None:
    """Run the race on the devices asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", action="append", help="default: the host and the CUDA GPU")
    parser.add_argument(
        "--programs",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="race whole NumPy programs instead; default: those in bench/programs",
    )
    parser.add_argument(
        "--census", action="store_true", help="race every numeric function of hetra.numpy instead"
    )
    parser.add_argument(
        "-n",
        type=int,
        help="elements; default: 2**24 on a CPU, 2**28 on a GPU, less for programs and the census",
    )
    parser.add_argument(
        "--only", default="", help="a pattern for the rows' groups or names, or the cells'"
    )
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--sweep", action="store_true", help="add a + b from 10 to 10**8 elements")
    parser.add_argument(
        "--threads",
        action="store_true",
        help="add the host on 1, 2, 4 ... threads (for the census, on two and on all)",
    )
    parser.add_argument("--json", type=Path, help="write the figures to this file")
    parser.add_argument("--chart", type=Path, help="draw the ratios in this SVG file")
    arguments = parser.parse_args()
    if arguments.programs is not None and (
        arguments.sweep or arguments.threads or arguments.census
    ):
        parser.error("--sweep, --threads and --census are for single calls; leave out --programs")
    if arguments.census and arguments.sweep:
        parser.error("the census has sizes of its own; leave out --sweep")
    for path in arguments.programs or []:
        if not path.is_file():
            parser.error(f"{path} is not a file; name a program such as {SHIPPED / 'wave.py'}")
    keep_pages()

    devices = [hetra.SyclDevice(name) for name in arguments.device or ["host"]]
    if not arguments.device:
        devices += hetra.get_devices("cuda")[:1]
    report = {device.filter_string: race_on(device, arguments) for device in devices}
    if arguments.json:
        arguments.json.write_text(json.dumps(report, indent=2) + "\n")
    if any(race.get("faults") for race in report.values()):
        raise SystemExit("hetra gave wrong answers; see the lines that start with WRONG")
    if arguments.chart:
        draw(list(report.values()), arguments.chart)


if __name__ == "__main__":
    main()
