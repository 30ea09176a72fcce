"""Take the census on a device, and print it with the worst cells first."""

import argparse
import collections
import re
import statistics
import sys
from collections.abc import Callable
from typing import Any

import hetra
from census.cells import Cell, all_cells
from census.measure import Outcome, measure
from libraries import census_libraries
from scaling import Table, print_times, times_by_threads

# Elements in a cached and in a large cell.
CPU_SIZES = 2**16, 2**22
GPU_SIZES = 2**20, 2**24


def _print_cells(outcomes: list[Outcome], names: list[str]) -> None:
    print(f"{'x best':>7}", *(f"{name:>11}" for name in names))
    for outcome in sorted(outcomes, key=lambda one: (one.ratio is None, one.ratio)):
        times = (outcome.times.get(name) for name in names)
        ratio = f"{outcome.ratio:>7.2f}" if outcome.ratio else " " * 7
        print(ratio, *(f"{t:>11,.1f}" if t else " " * 11 for t in times), "", outcome.cell.name)


def _print_summary(outcomes: list[Outcome], group_of: Callable[[Cell], str]) -> None:
    groups = collections.defaultdict(list)
    for outcome in outcomes:
        if outcome.ratio:
            groups[group_of(outcome.cell)].append(outcome.ratio)
    for name, ratios in sorted(groups.items()):
        figures = statistics.geometric_mean(ratios), statistics.median(ratios), min(ratios)
        short = sum(ratio < 0.8 for ratio in ratios)
        print(f"{name:<16}{len(ratios):>6}", *(f"{x:>7.2f}" for x in figures), f"{short:>10}")


def _scaling(large: int, only: str, cores: int) -> Table:
    """Print the large cells that are slower on all cores than on two, and return all times."""
    options = ["--census", f"-n{large}", f"--only=^(?=.* large$).*(?:{only})"]
    table = times_by_threads(options, [2, cores])
    slower = {name: times for name, times in table.items() if times[cores] > times[2]}
    print(f"\n{len(slower)} of {len(table)} large cells are slower on {cores} threads than on two")
    print_times(slower, [2, cores])
    return table


def take_census(device: hetra.SyclDevice, arguments: argparse.Namespace) -> dict[str, Any]:
    """Print the cells that were asked for, and return their figures."""
    cached, large = CPU_SIZES if device.is_cpu else GPU_SIZES
    large = arguments.n or large
    cached = min(cached, large)
    libraries = census_libraries(device, arguments.alone)
    versions = {library.name: library.version for library in libraries}
    print(f"\n{device.filter_string}, {device.name}, {device.max_compute_units} compute units")
    print(f"cached = {cached:,}, large = {large:,}; median microseconds;", end=" ")
    print(", ".join(f"{name} {version}" for name, version in versions.items()))

    cells = [cell for cell in all_cells(cached, large) if re.search(arguments.only, cell.name)]
    outcomes = []
    for outcome in measure(cells, libraries):
        outcomes.append(outcome)
        if sys.stderr.isatty():
            print(f"{len(outcomes):,} of {len(cells):,} cells", end="\r", file=sys.stderr)

    _print_cells(outcomes, list(versions))
    print(f"\n{'x best peer':<16}{'cells':>6}{'mean':>8}{'median':>8}{'worst':>8}{'under 0.8':>11}")
    for group_of in (lambda cell: cell.chapter, lambda cell: cell.size, lambda cell: "all"):
        _print_summary(outcomes, group_of)
    faults = {one.cell.name: one.fault for one in outcomes if one.fault}
    for name, fault in faults.items():
        print(f"WRONG: {name}: {fault}")
    figures = {
        one.cell.name: {"group": one.cell.chapter, "times": one.times, "ratio": one.ratio}
        for one in outcomes
    }
    report = {"name": device.name, "n": large, "versions": versions, "rows": figures}
    if arguments.threads and device.backend == hetra.backend_type.host:
        report["threads"] = _scaling(large, arguments.only, device.max_compute_units)
    return report | {"is_census": True, "faults": faults}
